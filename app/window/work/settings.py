"""Preferences and window state, kept beside the library."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from core.durable import replacing

FILE_NAME = "window.json"


@dataclass(slots=True)
class Settings:
    theme: str = "system"
    click_toggles: bool = True
    auto_advance: bool = False
    slide_seconds: int = 4
    thumbnail_height: int = 150
    inspector: bool = True
    geometry: str = ""
    profile: int = 0
    collection: int = 0
    photo: int = 0
    loupe: bool = False
    open_stacks: list[int] = field(default_factory=list)  # photo ids
    show: str = "All photos"
    order: str = "By time"
    unfinished_scans: list[int] = field(default_factory=list)  # collection ids
    told_faces_off: bool = False
    told_how_to_review: bool = False

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Whatever is missing or damaged takes its default."""
        try:
            saved = dict(json.loads((folder / FILE_NAME).read_bytes()))
        except (OSError, ValueError, TypeError):
            saved = {}
        defaults = asdict(cls())
        return cls(
            **{
                name: saved[name]
                for name in defaults
                if type(saved.get(name)) is type(defaults[name])
            }
        )

    def write(self, folder: Path) -> None:
        with replacing(folder / FILE_NAME) as file:
            file.write(json.dumps(asdict(self), indent=1).encode())

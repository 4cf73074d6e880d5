"""The plain values that describe photo files.

Paths here are `str`, as the operating system gives them: a rescan handles 100,000 of them, and
`Path` objects would cost more than the walk itself.
"""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from PIL import Image

from core.errors import KeepsakeError


class UnreadablePhotoError(KeepsakeError):
    """The message is the reason, without the path: "The file is empty"."""


class SourceFile(NamedTuple):
    path: str
    size: int
    mtime_ns: int


class Skipped(NamedTuple):
    path: str
    reason: str


class Listing(NamedTuple):
    """The files directly inside one folder, in name order."""

    folder: str
    files: list[SourceFile]
    skipped: list[Skipped]
    # False when the folder could not be listed, which says nothing about what is in it.
    complete: bool = True


class PhotoFiles(NamedTuple):
    """One photo: the file that is shown, and the RAW, video and sidecars that go with it."""

    primary: SourceFile
    companions: tuple[SourceFile, ...] = ()
    # Sidecars that describe this photo too but are another's companions: Google Takeout writes
    # one for both `a.jpg` and `a-edited.jpg`.
    borrowed: tuple[SourceFile, ...] = ()


@dataclass(frozen=True, slots=True)
class Metadata:
    taken: datetime | None = None  # the local wall clock, without a time zone
    utc_offset: int | None = None  # minutes east of UTC; None is unknown, not UTC
    lat: float | None = None
    lon: float | None = None
    camera: str | None = None
    lens: str | None = None
    exposure_time: float | None = None  # seconds
    aperture: float | None = None
    iso: int | None = None
    focal_length: float | None = None  # millimetres
    exposure_bias: float | None = None  # stops
    rating: int | None = None  # as written: -1 is a reject, 0 to 5 are stars
    pick: bool | None = None  # flagged as picked (True) or rejected (False)
    caption: str | None = None
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class LoadedPhoto:
    sha256: str  # of the primary file's bytes
    pixel_key: str  # of the picture alone, so it stays when another program rewrites the tags
    image: Image.Image  # RGB, sRGB, upright, at reduced size
    width: int  # of the full upright picture
    height: int
    metadata: Metadata
    # Companions still, but damaged, so that what they say is missing from `metadata`.
    unread_sidecars: tuple[Skipped, ...] = ()

    @property
    def picture_id(self) -> int:
        """63 bits of the pixel key, which SQLite holds as a positive integer."""
        return int.from_bytes(hashlib.sha256(self.pixel_key.encode()).digest()[:8]) >> 1

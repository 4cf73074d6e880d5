"""An archive's own record of what it holds. Its manifests, catalogue and gallery derive from it."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple, Self

from core.archive import layout
from core.archive.description import Choice, Description
from core.archive.files import inside, is_plain_relative, open_ordinary
from core.archive.records import Failure
from core.archive.staging import Staged
from core.errors import KeepsakeError
from core.store.photos import PhotoFile

# What reading JSON of the wrong shape raises.
MALFORMED = (AttributeError, LookupError, TypeError, ValueError)
_DESCRIBED = tuple(each.name for each in fields(Description))


class Role(StrEnum):
    ORIGINAL = "original"
    COMPANION = "companion"
    SIDECAR = "sidecar"  # written by Keepsake; an original's own sidecar is a companion
    PREVIEW = "preview"
    THUMBNAIL = "thumbnail"
    GUEST = "guest"  # someone else put it among the photos, where BagIt wants all listed


class Item(NamedTuple):
    role: Role
    path: str  # within the archive
    sha256: str
    size: int
    mtime_ns: int
    origin: str = ""  # the file it was copied from, or the one that a sidecar describes

    @classmethod
    def of(cls, role: Role, path: str, staged: Staged) -> Self:
        return cls(role, path, staged.sha256, staged.size, staged.mtime_ns, staged.origin)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        if not is_plain_relative(stored["path"]):
            raise ValueError("a path leads outside the archive")
        return cls(Role(stored["role"]), *(stored[name] for name in cls._fields[1:]))


@dataclass(frozen=True, slots=True)
class Entry:
    photo_id: int
    description: Description
    items: tuple[Item, ...]  # in the order they were added, so an original comes first
    place: str | None = None  # None until looked up
    aspect: float = 1.5  # of the preview

    def having(self, *roles: Role) -> list[Item]:
        return [item for item in self.items if item.role in roles]

    @property
    def original(self) -> Item:
        """The latest version."""
        return self.having(Role.ORIGINAL)[-1]

    def to_json(self) -> dict[str, Any]:
        return {
            "photo": f"{self.photo_id:016x}",
            **{name: getattr(self.description, name) for name in _DESCRIBED},
            "place": self.place,
            "aspect": self.aspect,
            "files": [item._asdict() for item in self.items],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        described = {name: stored[name] for name in _DESCRIBED}
        described |= {"choice": Choice(stored["choice"]), "keywords": tuple(stored["keywords"])}
        items = tuple(map(Item.from_json, stored["files"]))
        if items[0].role is not Role.ORIGINAL:
            raise ValueError("a photo has no original")
        return cls(
            int(stored["photo"], 16),
            Description(**described),
            items,
            stored["place"],
            float(stored["aspect"]),
        )


@dataclass(slots=True)
class Ledger:
    updated: str = ""  # an ISO date
    entries: dict[int, Entry] = field(default_factory=dict)
    guests: list[Item] = field(default_factory=list)
    documents: dict[str, str] = field(default_factory=dict)  # checksums, by path
    # By collection: what its latest export did not bring.
    gaps: dict[str, list[Failure]] = field(default_factory=dict)

    def items(self) -> Iterator[Item]:
        for entry in self.entries.values():
            yield from entry.items
        yield from self.guests

    def payload(self) -> list[Item]:
        return [item for item in self.items() if item.path.startswith(f"{layout.PAYLOAD}/")]

    def finder(self) -> Callable[[int, Sequence[PhotoFile]], Entry | None]:
        """Finds a photo's entry by its id, or by its bytes where another decoder gave the id."""
        by_checksum = {
            item.sha256: entry
            for entry in self.entries.values()
            for item in entry.having(Role.ORIGINAL)
        }

        def find(photo_id: int, copies: Sequence[PhotoFile]) -> Entry | None:
            found = (by_checksum.get(copy.sha256) for copy in copies)
            return self.entries.get(photo_id) or next(filter(None, found), None)

        return find

    def left_out(self) -> list[Failure]:
        return [failure for failures in self.gaps.values() for failure in failures]

    def note_gaps(self, gaps: dict[str, Any]) -> None:
        for title, failures in gaps.items():
            self.gaps[title] = [Failure(*failure) for failure in failures]
        self.gaps = {title: failures for title, failures in self.gaps.items() if failures}

    def to_bytes(self) -> bytes:
        """JSON Lines: a heading, a line for each photo, and the checksum of those lines."""
        heading = {
            "keepsake_archive": layout.FORMAT_VERSION,
            "updated": self.updated,
            "documents": self.documents,
            "guests": [item._asdict() for item in self.guests],
            "left_out": self.gaps,
        }
        body = json_line(heading) + b"".join(json_line(e.to_json()) for e in self.entries.values())
        return body + _seal_line(body)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        body = content[: -len(_seal_line(b""))]
        if not content.endswith(_seal_line(body)):
            raise ValueError("the checksum is wrong")
        lines = map(json.loads, BytesIO(body))
        heading: dict[str, Any] = next(lines, {})
        if heading["keepsake_archive"] > layout.FORMAT_VERSION:
            raise KeepsakeError("A later Keepsake made this archive. Update Keepsake to use it.")
        if not all(map(is_plain_relative, heading["documents"])):
            raise ValueError("a path leads outside the archive")
        ledger = cls(
            heading["updated"],
            {entry.photo_id: entry for entry in map(Entry.from_json, lines)},
            [Item.from_json(item) for item in heading["guests"]],
            dict(heading["documents"]),
        )
        ledger.note_gaps(heading["left_out"])
        return ledger


def read_ledger(root: Path) -> tuple[Ledger, bytes] | None:
    """The first copy that is whole, with its bytes."""
    for path in layout.LEDGERS:
        try:
            with open_ordinary(inside(root, path)) as file:
                content = file.read()
            return Ledger.from_bytes(content), content
        except (OSError, *MALFORMED):
            continue
    return None


def json_line(value: object) -> bytes:
    # In ASCII, so that the stray bytes of a file name survive as escapes.
    return json.dumps(value).encode() + b"\n"


def _seal_line(body: bytes) -> bytes:
    return json_line({"sha256": hashlib.sha256(body).hexdigest()})

"""What the analysis process answers for each photo."""

from dataclasses import dataclass

from core.photos.records import PhotoFiles
from core.store.findings import Finding


@dataclass(frozen=True, slots=True)
class Read:
    files: PhotoFiles
    finding: Finding
    thumbnail: bytes


@dataclass(frozen=True, slots=True)
class Unread:
    files: PhotoFiles
    reason: str
    lasting: bool  # the fault is in the file, so it is no use trying until the file changes


Outcome = Read | Unread

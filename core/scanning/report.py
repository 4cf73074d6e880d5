"""What a scan did."""

from dataclasses import dataclass

from core.photos.records import Skipped


@dataclass(frozen=True, slots=True)
class ScanReport:
    photos: int  # in the collection now, identical copies included
    analysed: int  # files read by this scan
    skipped: list[Skipped]
    changed: bool  # whether the collection differs from before
    offline: bool = False  # it could not be reached, and was left as it was

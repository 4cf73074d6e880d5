"""The plain values that exports take and give."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from core.wording import counted

DEFAULT_LONG_EDGE = 2048
LONG_EDGES = range(200, 16_001)


class Form(StrEnum):
    ARCHIVE = "archive"
    FOLDER = "folder"
    ZIP = "zip"
    SHARING = "sharing"


@dataclass(frozen=True, slots=True)
class Options:
    form: Form = Form.ARCHIVE
    # These two apply to sharing copies.
    long_edge: int = DEFAULT_LONG_EDGE
    with_location: bool = False


class Failure(NamedTuple):
    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class Summary:
    """What an export would do. Sizes are in bytes."""

    photos: int
    unreviewed: int  # suggestions that the user has neither changed nor confirmed
    size: int  # an estimate for sharing copies
    already_there: int  # photos; known ahead only for an archive
    needed: int  # with previews, and without what is already there
    free: int | None  # None where the disk does not say
    location: Path

    @property
    def fits(self) -> bool:
        return self.free is None or self.needed <= self.free


@dataclass(slots=True)
class ExportReport:
    location: Path
    copied: int = 0  # photos, whatever their number of files
    unchanged: int = 0
    failed: list[Failure] = field(default_factory=list)
    # Why the destination took no more. The photos that were still to come are in `failed`.
    stopped: str | None = None


@dataclass(slots=True)
class VerifyReport:
    """Paths are absolute."""

    location: Path
    checked: int = 0
    damaged: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    unfinished: bool = False
    repairable: bool = False  # whether `repair` has something to try
    repaired: list[str] = field(default_factory=list)
    # Neither of these is damage to what the archive holds.
    unlisted: list[str] = field(default_factory=list)
    left_out: list[Failure] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not (self.damaged or self.missing or self.unfinished)

    @property
    def verdict(self) -> str:
        if self.unfinished and self.repairable:
            return "An update or a repair of this archive was interrupted."
        if self.unfinished:
            return "The export was not finished. Export to the same place again to finish it."
        repaired = f"{counted(len(self.repaired), 'file')} repaired. " if self.repaired else ""
        if self.ok and self.left_out:
            gaps = counted(len(self.left_out), "keeper was", "keepers were")
            return f"{repaired}Its {counted(self.checked, 'file')} are intact, but {gaps} left out."
        if self.ok:
            return f"{repaired}All {counted(self.checked, 'file')} are intact."
        faults = len(self.damaged) + len(self.missing)
        return f"{repaired}{counted(faults, 'file is', 'files are')} damaged or missing."

    def findings(self) -> list[tuple[str, str]]:
        """A word or two, and the path they are about; the worst first."""
        groups = {
            "Damaged": self.damaged,
            "Missing": self.missing,
            "Repaired": self.repaired,
            "Never archived": [failure.path for failure in self.left_out],
            "Not part of the archive": self.unlisted,
        }
        return [(state, path) for state, paths in groups.items() for path in paths]


@dataclass(slots=True)
class PicksReport:
    written: int = 0  # sidecars
    unchanged: int = 0
    failed: list[Failure] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        if not (self.written or self.unchanged or self.failed):
            return "There is nothing to write yet: keep, reject, rate or tag some photos first."
        parts = [f"{counted(self.written, 'sidecar')} written"]
        parts += [f"{self.unchanged:,} already up to date"] if self.unchanged else []
        parts += [f"{len(self.failed):,} failed"] if self.failed else []
        return f"{', '.join(parts)}."

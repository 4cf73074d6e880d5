"""Counting what became of each photo, so that all are accounted for however an export ends."""

from collections.abc import Iterable
from pathlib import Path

from core.archive.records import ExportReport, Failure
from core.archive.selection import Keeper


class Tally:
    def __init__(self, location: Path, keepers: Iterable[Keeper]) -> None:
        self.report = ExportReport(location)
        self.failures: list[tuple[Keeper, Failure]] = []
        self._waiting = {keeper.photo_id: keeper for keeper in keepers}

    def copied(self, keeper: Keeper) -> None:
        del self._waiting[keeper.photo_id]
        self.report.copied += 1

    def unchanged(self, keeper: Keeper) -> None:
        del self._waiting[keeper.photo_id]
        self.report.unchanged += 1

    def failed(self, keeper: Keeper, failure: Failure) -> None:
        del self._waiting[keeper.photo_id]
        self.failures.append((keeper, failure))
        self.report.failed.append(failure)

    def stop(self, reason: str) -> None:
        """The destination takes no more."""
        self.report.stopped = reason
        paths = [keeper.copies[0].path for keeper in self._waiting.values()]
        self.report.failed += [
            Failure(path, reason) for path in paths or [str(self.report.location)]
        ]

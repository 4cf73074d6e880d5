"""Rolling copies of the decisions."""

import os
import shutil
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from core.durable import PARTIAL_SUFFIX, replacing, sync_folder
from core.store.database import Database

_NAME = "library-%Y%m%d-%H%M%S-%f.sqlite"
_RECENT_KEPT = 3
_DAYS_KEPT = 7


class Backups:
    """Keeps the last few copies, and the last of each of the last days of use.

    The caller holds the library's lock.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def newest_first(self) -> list[Path]:
        return sorted(self.folder.glob("library-*-*-*.sqlite"), reverse=True)

    def make(self, database: Database) -> None:
        self.folder.mkdir(exist_ok=True)
        partial = self.folder / f"library{PARTIAL_SUFFIX}"
        for leftover in self.folder.glob(f"{partial.name}*"):
            leftover.unlink()
        database.copy_to(partial)
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.replace(self.folder / datetime.now(UTC).strftime(_NAME))
        sync_folder(self.folder)
        self._thin()

    def restore_each(self, path: Path) -> Iterator[datetime]:
        """Put one backup after another at `path`, newest first, and yield when it was made."""
        for backup in self.newest_first():
            with backup.open("rb") as source, replacing(path) as target:
                shutil.copyfileobj(source, target)
            yield datetime.fromtimestamp(backup.stat().st_mtime)

    def _thin(self) -> None:
        backups = self.newest_first()
        last_of_day = {backup.name.split("-")[1]: backup for backup in reversed(backups)}
        kept = {*backups[:_RECENT_KEPT], *list(last_of_day.values())[-_DAYS_KEPT:]}
        for backup in backups:
            if backup not in kept:
                backup.unlink()

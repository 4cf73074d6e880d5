"""A library's three databases, opened together."""

import logging
from pathlib import Path

from filelock import FileLock

from core.errors import KeepsakeError
from core.store.backups import Backups
from core.store.collections import Collections
from core.store.database import Database
from core.store.findings import Findings
from core.store.opening import open_index, open_library, open_thumbnails
from core.store.photos import Photos
from core.store.profiles import Profiles
from core.store.revisions import Revisions
from core.store.thumbnails import Thumbnails

# The convention by which backup tools, and Keepsake's own scan, know to pass a folder by.
_CACHE_TAG = "Signature: 8a477f597d28d172789f06886806bc55\n"

log = logging.getLogger(__name__)


class Store:
    """Usable from any thread, and by several processes at once, once one has called `open`."""

    def __init__(self, folder: Path, cache: Path) -> None:
        self.folder = folder
        self.cache = cache  # anything here may be deleted at any time between runs
        self.database = Database(folder / "library.sqlite", durable=True)
        self._index = Database(folder / "index.sqlite", durable=False)
        self._thumbnails = Database(cache / "thumbnails.sqlite", durable=False)
        self._backups = Backups(folder / "backups")
        self._lock = FileLock(folder / "library.lock")
        self.profiles = Profiles(self.database)
        self.collections = Collections(self.database)
        self.revisions = Revisions(self.database)
        self.photos = Photos(self._index)
        self.findings = Findings(self.database, self._index)
        self.thumbnails = Thumbnails(self._thumbnails)

    def open(self) -> list[str]:
        """Create, upgrade or repair as needed. Returns what the user must be told."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with self._lock:
                notices = [open_library(self.database, self._backups), open_index(self._index)]
                self.cache.mkdir(parents=True, exist_ok=True)
                if not (tag := self.cache / "CACHEDIR.TAG").exists():
                    tag.write_text(_CACHE_TAG, encoding="ascii")
                open_thumbnails(self._thumbnails)
        except OSError as error:
            raise KeepsakeError(
                f"Keepsake cannot keep its library in {self.folder}: {error.strerror}."
            ) from error
        return [notice for notice in notices if notice]

    def back_up(self) -> None:
        """Copy the decisions if this process has changed them. A failure is only logged."""
        if not self.database.written:
            return
        self.database.written = False
        try:
            with self._lock:
                self._backups.make(self.database)
        except (KeepsakeError, OSError):
            self.database.written = True
            log.exception("The backup failed")

    def close(self) -> None:
        self.back_up()
        for database in (self.database, self._index, self._thumbnails):
            database.close()

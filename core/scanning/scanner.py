"""Scanning collections, one at a time."""

import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from core.errors import KeepsakeError
from core.progress import Progress
from core.scanning.reader_process import ReaderProcess
from core.scanning.report import ScanReport
from core.scanning.roots import is_offline, primaries
from core.scanning.scan import Scan
from core.store.collections import Collection
from core.store.photos import PhotoFile
from core.store.store import Store
from core.vision.models import Models


class Scanner:
    def __init__(self, store: Store, models: Models) -> None:
        self._store = store
        self._models = models
        self._reader = ReaderProcess(store, models)
        self._busy = threading.Lock()
        self._progress = Progress()

    def warm_up(self) -> None:
        """Load the model now, so that the first scan shows photos at once."""
        with self._busy:
            if self._models.ready:
                self._reader.start()

    def close(self) -> None:
        self._progress.cancel()
        with self._busy:
            self._reader.close()

    def scan(
        self,
        collection: Collection,
        progress: Progress,
        on_photos: Callable[[list[int]], None] | None,
    ) -> ScanReport:
        photos = self._store.photos
        before = photos.generation()
        offline = self._note_if_offline(collection)
        analysed = 0 if offline else self._run(collection.roots, progress, on_photos)
        if analysed:
            self._notice_moves(collection)
        return ScanReport(
            photos.count(collection.roots),
            analysed,
            photos.skipped(collection.roots),
            changed=photos.generation() != before,
            offline=offline,
        )

    def photo_at(self, path: Path) -> int:
        named = os.path.abspath(path)
        # A collection's own folder is stored resolved, but links inside it are stored as found.
        spellings = dict.fromkeys((os.path.realpath(named), *_partly_resolved(named)))
        for spelling in spellings:
            if (file := self._owner(spelling)) and not _has_changed(file):
                return file.photo_id
        if not os.path.isfile(named):
            raise KeepsakeError(f"There is no photo at {named}.")
        for spelling in spellings:
            if self._store.collections.containing(spelling):
                [primary] = primaries([spelling])
                self._run([primary], Progress(), None)
                if file := self._owner(spelling) or self._owner(primary):
                    return file.photo_id
                for skipped in self._store.photos.skipped([primary]):
                    raise KeepsakeError(f"{named} was skipped: {skipped.reason}")
        raise KeepsakeError(f"{named} is not in the library. Scan its folder first.")

    def _run(
        self,
        roots: Sequence[str],
        progress: Progress,
        on_photos: Callable[[list[int]], None] | None,
    ) -> int:
        with self._busy:
            self._progress = progress
            return Scan(self._store, self._models, self._reader, progress, on_photos).run(roots)

    def _owner(self, path: str) -> PhotoFile | None:
        for file in self._store.photos.files_beside(path):
            if path in (file.path, *(each.path for each in file.companions)):
                return file
        return None

    def _note_if_offline(self, collection: Collection) -> bool:
        offline = is_offline(self._store, collection)
        self._store.findings.set_offline(collection.roots, offline)
        return offline

    def _notice_moves(self, collection: Collection) -> None:
        """Where these pictures were known before may be gone; searches must not lead there."""
        here = set(self._store.photos.ids(collection.roots))
        for other in self._store.collections.all():
            if other != collection and not here.isdisjoint(self._store.photos.ids(other.roots)):
                self._note_if_offline(other)


def _partly_resolved(path: str) -> list[str]:
    return [
        os.path.join(os.path.realpath(parent), os.path.relpath(path, parent))
        for parent in Path(path).parents
    ]


def _has_changed(file: PhotoFile) -> bool:
    try:
        now = os.stat(file.path)
    except OSError:
        return False
    return (now.st_size, now.st_mtime_ns) != file.source[1:]

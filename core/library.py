"""The front door that the window and the command line share."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from core import locations
from core.archive.destination import is_archive
from core.errors import KeepsakeError
from core.progress import Progress
from core.scanning import roots
from core.scanning.report import ScanReport
from core.store.collections import Collection
from core.store.profiles import Profile
from core.store.selections import Selections
from core.store.store import Store
from core.vision.models import Models

if TYPE_CHECKING:
    from core.archive.archiver import Archiver
    from core.curation.curator import Curator
    from core.scanning.scanner import Scanner
    from core.search.searcher import Searcher


class Library:
    """One library, as one profile sees it. Every method may wait on a disk, from any thread.

    The parts are imported on first use, so that each command loads only what it needs.
    """

    def __init__(
        self, folder: Path | None = None, profile: str | None = None, models: Models | None = None
    ) -> None:
        if folder is None:
            self.store = Store(locations.default_library(), locations.default_cache())
        else:
            self.store = Store(folder.absolute(), folder.absolute() / "cache")
        self.notices = self.store.open()
        self.models = models or Models()
        self.profile = self.store.profiles.ensure(profile)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if "scanner" in vars(self):
            self.scanner.close()
        self.store.close()

    def switch_profile(self, profile: Profile) -> None:
        self.profile = profile
        for part in ("curator", "searcher", "archiver"):
            vars(self).pop(part, None)

    @cached_property
    def scanner(self) -> "Scanner":
        from core.scanning.scanner import Scanner

        return Scanner(self.store, self.models)

    @cached_property
    def curator(self) -> "Curator":
        from core.curation.curator import Curator

        return Curator(self.store, self.profile)

    @cached_property
    def searcher(self) -> "Searcher":
        from core.search.searcher import Searcher

        return Searcher(self.store, self.models, self.profile)

    @cached_property
    def archiver(self) -> "Archiver":
        from core.archive.archiver import Archiver

        return Archiver(self.store, self.profile, self.curator)

    def add(self, paths: Sequence[Path]) -> list[Collection]:
        """A collection for each folder and one for all loose files; known ones are reused."""
        return roots.add(self.store, paths)

    def scan(
        self,
        collection: Collection,
        progress: Progress | None = None,
        on_photos: Callable[[list[int]], None] | None = None,
    ) -> ScanReport:
        """Bring a collection up to date. `on_photos` gets the ids of each batch once stored."""
        report = self.scanner.scan(collection, progress or Progress(), on_photos)
        root = Path(os.path.realpath(collection.roots[0]))
        # Asked here first, as the archiver brings all of curation with it.
        if report.offline or not any(map(is_archive, (root, *root.parents))):
            return report
        return (
            replace(report, changed=True) if self.archiver.restore_decisions(collection) else report
        )

    def inherit_highlights(self, collection: Collection) -> None:
        """A part of a collection that has no review of its own starts as it was shown there."""
        around = self.store.collections.containing(collection.roots[0])
        nearest = sorted(around, key=lambda each: -len(each.roots[0]))
        Selections(self.store.database).inherit(self.profile, collection, nearest)

    def photo_at(self, path: Path) -> int:
        """The id of the photo that a file is, or belongs to, as the file is now."""
        return self.scanner.photo_at(path)

    def is_offline(self, collection: Collection) -> bool:
        return roots.is_offline(self.store, collection)

    def is_half_read(self, collection: Collection) -> bool:
        return any(roots.is_half_read(self.store, root) for root in collection.roots)

    def locate(self, collection: Collection, folder: Path) -> Collection:
        """Point a collection at the folder it has moved to. Scan it afterwards."""
        return roots.locate(self.store, collection, folder)

    def remove(self, collection: Collection) -> None:
        """Take a collection off the list. No file is touched, and its decisions are kept."""
        from core.curation.layout import forget_layout

        roots.remove(self.store, collection)
        forget_layout(self.store, collection)

    def thumbnail(self, photo_id: int) -> bytes | None:
        """A JPEG from the cache, or made again; None if no original can be read."""
        if jpeg := self.store.thumbnails.get(photo_id):
            return jpeg
        from core.photos.decode import open_picture
        from core.photos.load import ANALYSIS_EDGE
        from core.photos.thumbnail import make_thumbnail

        for file in self.store.photos.files_of([photo_id]).get(photo_id, []):
            with suppress(KeepsakeError):
                jpeg = make_thumbnail(open_picture(file.path, ANALYSIS_EDGE))
                self.store.thumbnails.put({photo_id: jpeg})
                break
        return jpeg

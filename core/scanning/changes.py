"""Comparing folders with what the store knows of them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from core.photos.pairing import pair, raw_stand_in
from core.photos.records import Listing, PhotoFiles, SourceFile
from core.photos.walk import list_folder, walk
from core.scanning import signatures
from core.scanning.roots import by_folder, is_offline
from core.store.collections import Collection
from core.store.store import Store
from core.store.values import is_within


class Changes:
    """Records what has gone or is no photo, and yields the photos that must be read."""

    def __init__(self, store: Store, outdated: set[str]) -> None:
        self._store = store
        self._findings = store.findings
        self._outdated = outdated
        self._outdated_folders = set(by_folder(list(outdated)))
        self._signatures: dict[str, bytes] = {}
        self._former_owners: dict[SourceFile, int] = {}

    def under(self, roots: Sequence[str]) -> Iterator[list[PhotoFiles]]:
        """A list for each folder, so that reading can start while the walk goes on."""
        folders = {root for root in roots if os.path.isdir(root)}
        for root in sorted(folders):
            yield from self._tree(root)
        for folder, wanted in by_folder([root for root in roots if root not in folders]).items():
            if (listing := list_folder(folder)).complete:
                yield self._compare(listing, only=wanted)

    def try_again_next_time(self, path: str) -> None:
        self._signatures.pop(os.path.dirname(path), None)

    def note_departures(self, paths: Iterable[str]) -> None:
        """Call before photos are forgotten: their RAW files may stay, and be shown instead."""
        for file in self._store.photos.files(list(paths)):
            self._former_owners.update(dict.fromkeys(file.companions, file.photo_id))

    def former_owner(self, file: SourceFile) -> int | None:
        return self._former_owners.get(file)

    def finish(self) -> None:
        """Call once everything yielded is stored: those folders then need no second look."""
        self._findings.finish_folders(self._signatures)

    def _tree(self, root: str) -> Iterator[list[PhotoFiles]]:
        known = self._findings.folder_signatures(root)
        reached: set[str] = set()
        # What is below a locked folder, or a link to a drive that is away, has not been deleted.
        closed: set[str] = set()
        inner = self._collections_inside(root)
        for listing in map(_seen_from_outside, walk(root)):
            # The empty mount point of another collection's drive counts as missing.
            if listing.folder in inner and is_offline(self._store, inner[listing.folder]):
                continue
            reached.add(listing.folder)
            closed.update(each.path for each in listing.skipped)
            if not listing.complete:
                self._findings.begin_folder(listing.folder)
                self._findings.skip(listing.folder, listing.skipped)
                continue
            signature = signatures.of_listing(listing)
            if known.get(listing.folder) == signature and (
                listing.folder not in self._outdated_folders
            ):
                yield []
            else:
                self._findings.begin_folder(listing.folder)
                self._signatures[listing.folder] = signature
                yield self._compare(listing)
        # A drive that was pulled during the walk has not deleted anything.
        if os.path.isdir(root):
            self._forget_vanished(inner, known.keys() - reached - {root + os.sep}, reached, closed)

    def _collections_inside(self, root: str) -> dict[str, Collection]:
        return {
            other: collection
            for collection in self._store.collections.all()
            if len(collection.roots) == 1
            and (other := collection.roots[0]) != root
            and is_within(other, root)
        }

    def _forget_vanished(
        self, inner: Iterable[str], vanished: set[str], reached: set[str], closed: set[str]
    ) -> None:
        apart = [other for other in inner if other in vanished]
        self._findings.set_fenced(apart, fenced=True)
        self._findings.set_fenced([other for other in inner if other in reached], fenced=False)
        spared = closed.union(apart)
        self._findings.forget_folders(
            folder
            for folder in vanished
            if spared.isdisjoint((folder, *map(str, PurePath(folder).parents)))
        )

    def _compare(self, listing: Listing, only: set[str] | None = None) -> list[PhotoFiles]:
        photos, skipped = pair(listing)
        known = self._findings.file_signatures(listing.folder)
        if only is not None:
            photos = [photo for photo in photos if photo.primary.path in only]
            skipped = [each for each in skipped if each.path in only]
        present = {each.path for photo in photos for each in (photo.primary, *photo.companions)}
        present.update(each.path for each in skipped)
        gone = (known.keys() if only is None else known.keys() & only) - present
        fresh = [unread for photo in photos if (unread := self._to_read(photo, known))]
        if only is not None and (gone or fresh):
            self._findings.begin_folder(listing.folder)
        if gone and fresh:
            self.note_departures(gone)
        self._findings.forget_files(gone)
        self._findings.skip(listing.folder, skipped)
        return fresh

    def _to_read(self, photo: PhotoFiles, known: dict[str, bytes | None]) -> PhotoFiles | None:
        path = photo.primary.path
        if known.get(path) != signatures.of_photo(photo) or path in self._outdated:
            return photo
        if (raw := raw_stand_in(photo)) and not self._store.photos.count([path]):
            return self._to_read(raw, known)
        return None


def _seen_from_outside(listing: Listing) -> Listing:
    """A folder that the walk passes by, such as an export, may be a collection in its own right.

    A trailing separator keeps what is noted here apart from what its own scan finds.
    """
    if listing.complete and listing.skipped and listing.skipped[0].path == listing.folder:
        folder = listing.folder + os.sep
        return Listing(folder, [], [listing.skipped[0]._replace(path=folder)])
    return listing

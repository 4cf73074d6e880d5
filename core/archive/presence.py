"""Telling a keeper that was moved or retagged since the scan from one that was lost or altered."""

import os
from collections.abc import Sequence
from functools import cached_property

from core.archive.sources import is_sidecar
from core.photos.records import PhotoFiles, SourceFile, UnreadablePhotoError
from core.photos.walk import walk
from core.store.photos import PhotoFile


class Presence:
    def __init__(self, roots: Sequence[str]) -> None:
        self._roots = roots

    def has(self, copy: PhotoFile) -> bool:
        """Whether a scan of the roots would find this picture again, with its RAW and video."""
        media = (file for file in copy.companions if not is_sidecar(file.path))
        return all(map(self._is_untouched, media)) and (
            self._is_untouched(copy.source) or _is_only_retagged(copy)
        )

    def _is_untouched(self, file: SourceFile) -> bool:
        try:
            now = os.stat(file.path)
        except OSError:
            return file[1:] in self._stamps
        return (now.st_size, now.st_mtime_ns) == file[1:]

    @cached_property
    def _stamps(self) -> set[tuple[int, int]]:
        """A file that is moved or renamed keeps its size and time."""
        listings = (listing for root in self._roots for listing in walk(root))
        return {file[1:] for listing in listings for file in listing.files}


def _is_only_retagged(copy: PhotoFile) -> bool:
    from core.photos.load import load_photo

    try:
        now = load_photo(PhotoFiles(copy.source))
    except UnreadablePhotoError:
        return False
    return now.sha256 == copy.sha256 or now.picture_id == copy.photo_id

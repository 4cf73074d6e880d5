"""Reading originals, and noticing when they are no longer what the scan saw."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from core.archive.files import CHUNK, open_ordinary
from core.archive.records import Failure
from core.photos import kinds
from core.photos.pairing import pair
from core.photos.records import PhotoFiles
from core.photos.walk import list_folder
from core.store.photos import PhotoFile

T = TypeVar("T")

_CHANGED = "The file has changed since it was scanned. Check it, then scan its folder again"


class SourceError(Exception):
    """One photo cannot be read as it should be. Trouble at the destination is an `OSError`."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(reason)
        self.failure = Failure(path, reason)


class Source(NamedTuple):
    path: str
    size: int
    mtime_ns: int
    sha256: str | None = None  # what the content must be, if that is known
    as_scanned: bool = False  # whether size and time must still be these

    @property
    def name(self) -> str:
        return os.path.basename(self.path)


class Reading:
    """Iterate for a source's bytes. Raises `SourceError`, at the end if they were wrong."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._digest = hashlib.sha256()
        self.size = 0
        self.mtime_ns = source.mtime_ns

    @property
    def sha256(self) -> str:
        return self._digest.hexdigest()

    def __iter__(self) -> Iterator[bytes]:
        source = self._source
        try:
            with open_ordinary(source.path) as file:
                before = os.fstat(file.fileno())
                while chunk := file.read(CHUNK):
                    self._digest.update(chunk)
                    self.size += len(chunk)
                    yield chunk
                self.mtime_ns = os.fstat(file.fileno()).st_mtime_ns
        except FileNotFoundError as error:
            reason = "The file is no longer there, or its drive is not connected"
            raise SourceError(source.path, reason) from error
        except OSError as error:
            raise SourceError(source.path, f"The file cannot be read: {error.strerror}") from error
        if source.sha256:
            changed = self.sha256 != source.sha256
        elif source.as_scanned:
            changed = (self.size, self.mtime_ns) != (source.size, source.mtime_ns)
        else:
            changed = (self.size, self.mtime_ns) != (before.st_size, before.st_mtime_ns)
        if changed:
            raise SourceError(source.path, _CHANGED)


class Families:
    """Finds each photo's files as they are now, so a sidecar newer than the scan comes too."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._photos_in = lru_cache(maxsize=256)(_photos_in)

    def of(self, copy: PhotoFile) -> list[Source]:
        """The original first."""
        with self._lock:
            now = self._photos_in(os.path.dirname(copy.path)).get(copy.path)
        # People edit sidecars all the time. A RAW file or video that has changed is suspect.
        files = {file.path: Source(*file) for file in now.companions + now.borrowed} if now else {}
        for file in copy.companions:
            if not is_sidecar(file.path):
                files[file.path] = Source(*file, as_scanned=True)
            else:
                files.setdefault(file.path, Source(*file))
        return [original(copy), *files.values()]


def original(copy: PhotoFile) -> Source:
    return Source(*copy.source, sha256=copy.sha256)


def read_checksum(source: Source) -> str:
    reading = Reading(source)
    for _ in reading:
        pass
    return reading.sha256


def from_any(copies: Sequence[PhotoFile], use: Callable[[PhotoFile], T]) -> T | Failure:
    """The result for the first copy that works, or else what was wrong with the first."""
    failures = []
    for copy in copies:
        try:
            return use(copy)
        except SourceError as error:
            failures.append(error.failure)
    return failures[0]


def is_sidecar(path: str) -> bool:
    return kinds.extension(path) in kinds.SIDECAR | {"json"}


def _photos_in(folder: str) -> dict[str, PhotoFiles]:
    return {photo.primary.path: photo for photo in pair(list_folder(folder))[0]}

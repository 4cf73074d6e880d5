"""Writing files under temporary names, and reading them back before they count."""

import errno
import hashlib
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from core.archive.files import checksum
from core.archive.sources import Reading, Source
from core.durable import PARTIAL_SUFFIX
from core.errors import KeepsakeError

_CAUSES = {
    errno.ENOSPC: "The disk is full. Free some space",
    errno.EDQUOT: "The disk's quota is used up. Free some space",
    errno.EFBIG: "A file is too large for this disk. Use a disk that is not formatted as FAT32",
    errno.ENOENT: "The destination has gone. Connect its drive",
    errno.ENODEV: "The destination has gone. Connect its drive",
    errno.EROFS: "The disk is read-only. Make it writable",
    errno.EACCES: "There is no permission to write there. Allow it",
}


class Staged(NamedTuple):
    """A file that is on the destination's disk and has been checked, but has no name yet."""

    path: Path
    sha256: str
    size: int
    mtime_ns: int
    origin: str = ""


class Staging:
    """The folder is never made again here: once a drive is pulled, every write must fail."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def copy(self, source: Source, on_bytes: Callable[[int], None] | None = None) -> Staged:
        reading = Reading(source)
        with self._new_file() as path:
            _write(path, reading, on_bytes)
            _finish(path, reading.sha256, reading.mtime_ns)
        return Staged(path, reading.sha256, reading.size, reading.mtime_ns, source.path)

    def copy_all(self, sources: Sequence[Source], on_bytes: Callable[[int], None]) -> list[Staged]:
        """All of them or none."""
        staged: list[Staged] = []
        try:
            for source in sources:
                staged.append(self.copy(source, on_bytes))
        except BaseException:
            for each in staged:
                each.path.unlink(missing_ok=True)
            raise
        return staged

    def write(self, content: bytes, mtime_ns: int | None = None) -> Staged:
        sha256 = hashlib.sha256(content).hexdigest()
        with self._new_file() as path:
            _write(path, [content], None)
            _finish(path, sha256, mtime_ns)
            return Staged(path, sha256, len(content), path.stat().st_mtime_ns)

    def clear(self) -> None:
        for path in self.folder.glob(f"*{PARTIAL_SUFFIX}"):
            path.unlink(missing_ok=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        lock = FileLock(self.folder / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise KeepsakeError(
                f"Another export is writing to {self.folder.parent}. Wait for it to finish."
            ) from None
        try:
            yield
        finally:
            with suppress(OSError):
                lock.release()

    @contextmanager
    def _new_file(self) -> Iterator[Path]:
        path = self.folder / f"{secrets.token_hex(8)}{PARTIAL_SUFFIX}"
        try:
            yield path
        except BaseException:
            with suppress(OSError):
                path.unlink()
            raise


@contextmanager
def scratch_in(folder: Path) -> Iterator[Staging]:
    """A hidden staging folder that goes with the block. The next one clears up after a crash."""
    staging = Staging(folder / PARTIAL_SUFFIX)
    staging.folder.mkdir(parents=True, exist_ok=True)
    held = False
    try:
        with staging.locked():
            held = True
            staging.clear()
            yield staging
    finally:
        if held:
            shutil.rmtree(staging.folder, ignore_errors=True)


def why_stopped(error: OSError) -> str:
    cause = _CAUSES.get(error.errno or 0) or f"Writing failed: {error.strerror}. Check the disk"
    return f"{cause}, then try again."


def read_back_error() -> OSError:
    return OSError(errno.EIO, "a copy did not read back as it was written")


def _write(path: Path, chunks: Iterable[bytes], on_bytes: Callable[[int], None] | None) -> None:
    with path.open("xb") as file:
        for chunk in chunks:
            file.write(chunk)
            if on_bytes:
                on_bytes(len(chunk))
        file.flush()
        os.fsync(file.fileno())


def _finish(path: Path, sha256: str, mtime_ns: int | None) -> None:
    if checksum(path) != sha256:
        raise read_back_error()
    if mtime_ns is not None:
        # Some network shares refuse to set times. An archive's record keeps them all the same.
        with suppress(OSError):
            os.utime(path, ns=(mtime_ns, mtime_ns))

"""Reading files and folders on either side of an export."""

import errno
import hashlib
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from core.durable import PARTIAL_SUFFIX

CHUNK = 1 << 20
_LITTER = frozenset({".ds_store", ".directory", "desktop.ini", "thumbs.db", "@eadir"})
# A root or a drive, a step upwards, a null, or no name at all. Windows takes either slash.
_NOT_BELOW = re.compile(r"^[/\\]|^.:|(?:^|[/\\])\.\.(?:[/\\]|\Z)|\x00|^(?:\.?/)*\.?\Z", re.DOTALL)
_CLOCK_GRAIN_NS = 2_000_000_000  # FAT rounds times to two seconds


def open_ordinary(path: str | Path) -> BinaryIO:
    """Raises `OSError` for a pipe or a device too, where reading might never end."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise OSError(errno.EINVAL, "Not an ordinary file", path)
    return open(path, "rb", buffering=0)


def open_uncached(path: str | Path) -> BinaryIO:
    """To read what the disk holds rather than the system's cache, where the system allows that."""
    file = open_ordinary(path)
    if sys.platform == "linux":
        with suppress(OSError):
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return file


def checksum(
    path: str | Path, on_bytes: Callable[[int], None] | None = None, algorithm: str = "sha256"
) -> str:
    digest = hashlib.new(algorithm)
    with open_uncached(path) as file:
        while chunk := file.read(CHUNK):
            digest.update(chunk)
            if on_bytes:
                on_bytes(len(chunk))
    return digest.hexdigest()


def holds(path: str | Path, sha256: str) -> bool:
    try:
        return checksum(path) == sha256
    except OSError:
        return False


def same_time(one_ns: int, other_ns: int) -> bool:
    return abs(one_ns - other_ns) <= _CLOCK_GRAIN_NS


def is_litter(name: str) -> bool:
    """Whether a file manager, or a write that was cut short, left this behind."""
    return name.lower() in _LITTER or name.startswith("._") or name.endswith(PARTIAL_SUFFIX)


def is_plain_relative(path: str) -> bool:
    """Whether the path, on any system, names something below the folder that it is joined to."""
    return not _NOT_BELOW.search(path)


def inside(root: Path, path: str) -> Path:
    """`path` below `root`, which has no links in it. Raises `OSError` if a link leads outside."""
    joined = root / path
    if not is_plain_relative(path) or not Path(os.path.realpath(joined)).is_relative_to(root):
        raise OSError(errno.EXDEV, f"{path} leads outside the archive")
    return joined


class Interior:
    """`inside`, for many files: the way to each folder is checked once."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folder = lru_cache(1024)(lambda folder: str(inside(root, folder) if folder else root))

    def __call__(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        if is_plain_relative(path) and "\\" not in name:
            with suppress(OSError):
                joined = os.path.join(self._folder(folder), name)
                if stat.S_ISREG(os.lstat(joined).st_mode):
                    return joined
        return str(inside(self._root, path))


def tree(root: Path, folder: str) -> Iterator[tuple[str, bool]]:
    """Each path below `folder`, relative to `root`, and whether it is a folder and not a link."""
    try:
        with os.scandir(root / folder) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries:
        path, is_folder = f"{folder}/{entry.name}", entry.is_dir(follow_symlinks=False)
        yield path, is_folder
        if is_folder:
            yield from tree(root, path)

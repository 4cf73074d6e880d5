"""Choosing names that are safe on Windows, macOS and exFAT, and that never clash.

Paths here are relative to the export, with forward slashes.
"""

import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from pathvalidate import sanitize_filename

# Short enough for a whole path to stay under Windows' 260 characters.
_STEM_BYTES = 100
_ENDING_BYTES = 40
_FOLDER_BYTES = 60
# Beyond what Windows forbids: "%", which BagIt escapes and sha256sum does not, all that a reader
# of manifests might take for the end of a line, and the stray bytes of a name that is not UTF-8.
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f"%*/:<>?\\|\u2028\u2029\ud800-\udfff\ufffe\uffff]')
_BEFORE_FIRST_DOT = re.compile(r"^([^.]*?)\s+(?=\.)")


class Names:
    """Hands out unused paths. Two names are one if they differ only by case or accent encoding."""

    def __init__(self, files: Iterable[str] = (), folders: Iterable[str] = ()) -> None:
        self._taken: set[str] = set()
        self._folders = {fold(folder): folder for folder in folders}
        self._clashes: Counter[str] = Counter()
        for path in files:
            self._take(path)

    def folder(self, parent: str, name: str) -> str:
        """The folder for that name, spelt as it already is if it exists."""
        stem = _safe_stem(name, _FOLDER_BYTES)
        paths = (posixpath.join(parent, stem + _number(n)) for n in count(1))
        path = next(p for p in paths if fold(p) in self._folders or fold(p) not in self._taken)
        return self._folders.setdefault(fold(path), path)

    def claim(self, folder: str, primary: str, companions: Sequence[str] = ()) -> list[str]:
        """Paths for one photo's files, renamed together if they must be.

        No other photo shares its stem, or programs would take their files for one shot.
        """
        primary = _composed(primary)
        shared = [len(_shared_stem(primary, _composed(name))) for name in companions]
        cut = min(filter(None, shared), default=len(_split(primary)[0]))
        stem = posixpath.join(folder, _safe_stem(primary[:cut], _STEM_BYTES))
        ending = _safe_ending(primary[cut:])
        while True:
            self._clashes[fold(stem)] += 1
            numbered = stem + _number(self._clashes[fold(stem)])
            if self.is_free(numbered) and self.is_free(numbered + ending):
                break
        path = self._take(numbered + ending)
        return [path] + [self.claim_version(companion_path(path, primary, n)) for n in companions]

    def claim_version(self, path: str) -> str:
        return self._take(next(filter(self.is_free, versions(path))))

    def is_free(self, path: str) -> bool:
        return fold(path) not in self._taken and fold(path) not in self._folders

    def _take(self, path: str) -> str:
        key = fold(path)
        self._taken.add(key)
        while (dot := key.rfind(".")) > key.rfind("/"):
            key = key[:dot]
            self._taken.add(key)
        return path


def companion_path(placed: str, primary: str, companion: str) -> str:
    """Where a companion belongs, given that the file named `primary` was `placed` at that path."""
    primary, companion = _composed(primary), _composed(companion)
    stem, extension = _split(companion)
    if shared := len(_shared_stem(primary, companion)):
        ending = _safe_ending(primary[shared:])
        if placed.endswith(ending):
            return placed.removesuffix(ending) + _safe_ending(companion[shared:])
    if extension.lower() == ".json":  # Takeout shortens and shuffles names; this form is plainest
        return placed + extension
    folder, name = posixpath.split(placed)
    base = posixpath.join(folder, _safe_stem(stem, _STEM_BYTES))
    return (base if name == primary else _split(placed)[0]) + _safe_ending(extension)


def versions(path: str) -> Iterator[str]:
    """The path itself, then the names for its later versions: IMG.v2.xmp, IMG.v3.xmp…"""
    yield path
    stem, extension = _split(path)
    yield from (f"{stem}.v{n}{extension}" for n in count(2))


def fold(path: str) -> str:
    # Windows compares in upper case, which joins letters that case folding leaves apart.
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", path).upper().casefold())


def fits_a_manifest(path: str) -> bool:
    return path == path.strip() and not any(map(_UNSAFE.search, path.split("/")))


def _shared_stem(primary: str, companion: str) -> str:
    """The most of the primary's name, up to a dot, that the companion's name starts with."""
    stem = _split(primary)[0]
    while stem and _size(primary[len(stem) :]) <= _ENDING_BYTES:
        rest = companion[len(stem) :]
        if fold(companion[: len(stem)]) == fold(stem) and 0 < _size(rest) <= _ENDING_BYTES:
            return stem
        if companion.lower().endswith(".json"):
            break
        stem = stem.rpartition(".")[0]
    return ""


def _safe_stem(text: str, most_bytes: int) -> str:
    text = _UNSAFE.sub("_", _composed(text)).encode()[:most_bytes].decode(errors="ignore")
    # A leading dot hides a file, and Windows takes "nul .txt" for a device.
    text = _BEFORE_FIRST_DOT.sub(r"\1", re.sub(r"^[.\s]+|[.\s]+$", "", text))
    return sanitize_filename(text, "_", platform="universal", fs_encoding="utf-8") or "Untitled"


def _safe_ending(text: str) -> str:
    return re.sub(r"[.\s]$", "_", _UNSAFE.sub("_", text))


def _split(path: str) -> tuple[str, str]:
    stem, extension = posixpath.splitext(path)
    return (stem, extension) if _size(extension) <= _ENDING_BYTES else (path, "")


def _number(n: int) -> str:
    return "" if n == 1 else f" ({n})"


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))

"""Putting back an archive's files from the library's originals."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from core.archive.ledger import Item
from core.archive.sources import Source, SourceError
from core.archive.staging import Staged, Staging
from core.store.photos import PhotoFile


def stage_again(
    lost: Iterable[Item], copies: Sequence[PhotoFile], staging: Staging
) -> dict[Item, Staged]:
    """A staged file for each item of which the library still has the very same bytes."""
    found = {}
    for item in lost:
        files = (file for copy in copies for file in (copy.source, *copy.companions))
        paths = [file.path for file in files if file.size == item.size]
        for path in dict.fromkeys([*paths, item.origin]):
            with suppress(SourceError):
                found[item] = staging.copy(Source(path, item.size, item.mtime_ns, item.sha256))
                break
    return found

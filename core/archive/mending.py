"""Putting back an archive's files from the library's originals."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from core.archive.ledger import Item
from core.archive.sources import Families, Source, SourceError
from core.archive.staging import Staged, Staging
from core.store.photos import PhotoFile


def stage_again(
    lost: Iterable[Item], copies: Sequence[PhotoFile], families: Families, staging: Staging
) -> dict[Item, Staged]:
    """A staged file for each item of which the library still has the very same bytes."""
    found = {}
    for item in lost:
        files = (file for copy in copies for file in families.of(copy))
        for path in (file.path for file in files if file.size == item.size):
            with suppress(SourceError):
                found[item] = staging.copy(Source(path, item.size, item.mtime_ns, item.sha256))
                break
    return found

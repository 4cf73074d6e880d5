"""Staging those files of a photo that an export does not hold yet."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from core.archive.ledger import Item
from core.archive.names import Names, companion_path
from core.archive.sources import Source, SourceError, read_checksum
from core.archive.staging import Staged, Staging
from core.photos.kinds import extension


class Fetched(NamedTuple):
    original: Source
    staged: list[Staged]  # empty if the export holds the whole photo
    held: Sequence[Item]

    def paths(self, names: Names, folder: Callable[[], str]) -> list[str]:
        """Claim a path for each staged file: beside the photo's other files, if it has any."""
        files = [Source(each.origin, each.size, each.mtime_ns).name for each in self.staged]
        if not self.held:
            return names.claim(folder(), files[0], files[1:])
        beside = self.held[0].path
        return [
            names.claim_version(companion_path(beside, self.original.name, name)) for name in files
        ]


def fetch(
    family: Sequence[Source],
    held: Sequence[Item],
    staging: Staging,
    on_bytes: Callable[[int], None],
) -> Fetched:
    """`held` are the photo's files in the export, its first original first."""
    wanted = [source for source in family if not _is_held(source, held)]
    fetched = Fetched(family[0], staging.copy_all(wanted, on_bytes), held)
    on_bytes(sum(source.size for source in family if source not in wanted))
    return fetched


def _is_held(source: Source, held: Sequence[Item]) -> bool:
    if source.sha256:
        return any(item.sha256 == source.sha256 for item in held)
    alike = [item for item in held if extension(item.path) == extension(source.path)]
    if not alike:
        return False
    facts = source.path, source.size, source.mtime_ns
    if any((item.origin, item.size, item.mtime_ns) == facts for item in alike):
        return True
    try:
        return read_checksum(source) in (item.sha256 for item in alike)
    except SourceError:
        # That its original has since gone takes nothing away from a file that was exported.
        if any(item.origin == source.path or item.size == source.size for item in alike):
            return True
        raise

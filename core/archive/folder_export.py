"""Exports to a plain folder: originals, or copies for sharing."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

from core.archive.destination import marker_text
from core.archive.fetching import Fetched, fetch
from core.archive.files import checksum
from core.archive.jpegs import encode, read_pixels, sharing_tags
from core.archive.ledger import Item, Role
from core.archive.manifests import sha256
from core.archive.names import Names, companion_path, versions
from core.archive.records import Failure, Options
from core.archive.selection import Keeper
from core.archive.sources import Families, Source, SourceError, from_any, original, read_checksum
from core.archive.staging import Staged, Staging, scratch_in
from core.archive.tally import Tally
from core.archive.working import COPYING, DECODE_THREADS, Meter, in_order, on_a_free_core
from core.durable import sync_folder
from core.photos.own_files import EXPORT_MARKER
from core.photos.records import UnreadablePhotoError
from core.progress import Progress
from core.store.photos import PhotoFile

_SHARING_QUALITY = 88


class _Folder:
    """It keeps no record: what it holds is known by content."""

    def __init__(self, root: Path, staging: Staging) -> None:
        self.root = root
        self.staging = staging
        entries = list(os.scandir(root))
        self.names = Names(entry.name for entry in entries)
        self._status = {entry.name: entry.stat() for entry in entries if entry.is_file()}
        self._by_size: dict[int, list[str]] = defaultdict(list)
        for name, status in self._status.items():
            self._by_size[status.st_size].append(name)
        self._by_checksum: dict[int, dict[str | None, Item]] = {}

    def find(self, size: int, digest: str | None) -> Item | None:
        if size not in self._by_checksum:
            items = map(self._item, sorted(self._by_size.get(size, ())))
            self._by_checksum[size] = {item.sha256: item for item in items}
        return self._by_checksum[size].get(digest)

    def held(self, family: Sequence[Source]) -> list[Item]:
        primary, *companions = family
        if not (first := self.find(primary.size, primary.sha256)):
            return []
        places = (companion_path(first.path, primary.name, each.name) for each in companions)
        names = (n for path in places for n in takewhile(self._status.__contains__, versions(path)))
        return [first, *map(self._item, names)]

    def place(self, staged: Staged, name: str) -> None:
        # Another program may have taken the name since the folder was listed.
        while os.path.lexists(self.root / name):
            name = self.names.claim_version(name)
        staged.path.rename(self.root / name)

    def _item(self, name: str) -> Item:
        status = self._status[name]
        return Item(
            Role.GUEST, name, checksum(self.root / name), status.st_size, status.st_mtime_ns
        )


@contextmanager
def _open_folder(root: Path, options: Options) -> Iterator[_Folder]:
    with scratch_in(root) as staging:
        if not (root / EXPORT_MARKER).exists():
            staging.write(marker_text(options)).path.rename(root / EXPORT_MARKER)
        yield _Folder(root, staging)
        sync_folder(root)


def export_originals(
    keepers: Sequence[Keeper], root: Path, options: Options, tally: Tally, progress: Progress
) -> None:
    families = Families()
    meter = Meter(progress, COPYING, sum(keeper.size for keeper in keepers), "bytes")
    with _open_folder(root, options) as folder:

        def stage(copy: PhotoFile) -> Fetched:
            family = families.of(copy)
            return fetch(family, folder.held(family), folder.staging, meter.advance)

        def held_first(keeper: Keeper) -> list[PhotoFile]:
            return sorted(keeper.copies, key=lambda c: not folder.find(c.source.size, c.sha256))

        with in_order(lambda keeper: from_any(held_first(keeper), stage), keepers) as results:
            for keeper, fetched in results:
                if isinstance(fetched, Failure):
                    tally.failed(keeper, fetched)
                elif not fetched.staged:
                    tally.unchanged(keeper)
                else:
                    names = fetched.paths(folder.names, lambda: "")
                    for staged, name in zip(fetched.staged, names, strict=True):
                        folder.place(staged, name)
                    tally.copied(keeper)


def export_for_sharing(
    keepers: Sequence[Keeper], root: Path, options: Options, tally: Tally, progress: Progress
) -> None:
    meter = Meter(progress, "Making copies", len(keepers))
    with _open_folder(root, options) as folder:

        def stage(keeper: Keeper) -> Staged | Failure | None:
            jpeg = from_any(keeper.copies, lambda copy: _sharing_copy(copy, keeper, options))
            if isinstance(jpeg, Failure):
                return jpeg
            if folder.find(len(jpeg), sha256(jpeg)):
                return None
            return folder.staging.write(jpeg, keeper.copies[0].source.mtime_ns)

        with in_order(stage, keepers, DECODE_THREADS) as results:
            for keeper, staged in results:
                if staged is None:
                    tally.unchanged(keeper)
                elif isinstance(staged, Failure):
                    tally.failed(keeper, staged)
                else:
                    [name] = folder.names.claim("", f"{Path(keeper.copies[0].path).stem}.jpg")
                    folder.place(staged, name)
                    tally.copied(keeper)
                meter.advance()


def _sharing_copy(copy: PhotoFile, keeper: Keeper, options: Options) -> bytes:
    read_checksum(original(copy))  # or another picture under the same name would be shared
    tags = sharing_tags(keeper.description, options.with_location)
    try:
        return on_a_free_core(
            lambda: encode(read_pixels(copy.path, options.long_edge), _SHARING_QUALITY, tags)
        )
    except UnreadablePhotoError as error:
        raise SourceError(copy.path, str(error)) from error

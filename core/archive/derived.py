"""The files that an archive makes for each photo: sidecars and previews."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from core.archive import layout
from core.archive.bag import Bag, Move
from core.archive.files import Interior, holds
from core.archive.jpegs import encode, read_pixels
from core.archive.ledger import Entry, Item, Role
from core.archive.manifests import sha256
from core.archive.sidecar import fresh_sidecar, sidecar_path
from core.archive.working import DECODE_THREADS, Meter, in_order, on_a_free_core
from core.photos.kinds import is_raw
from core.photos.records import UnreadablePhotoError
from core.photos.resample import shrink
from core.progress import Progress

SIDECARS = "Writing sidecars"
PREVIEWS = "Making the gallery"
_PREVIEW_EDGE = 1600
_THUMBNAIL_EDGE = 640
_QUALITY = 82


class _Sidecars(NamedTuple):
    entry: Entry
    content: bytes
    paths: dict[str, str]  # of those to write, by the picture that each describes


def update_sidecars(bag: Bag, damaged: Collection[str], progress: Progress) -> None:
    def stage(work: _Sidecars) -> tuple[Entry, list[Move]]:
        before = {item.path: item for item in work.entry.having(Role.SIDECAR)}
        items, moves = [], []
        for picture, path in work.paths.items():
            staged = bag.staging.write(work.content)._replace(origin=picture)
            untouched = path in before and holds(bag.root / path, before[path].sha256)
            items.append(Item.of(Role.SIDECAR, path, staged))
            moves.append(Move.of(staged, path, overwrite=untouched))
        return _with_items(work.entry, items), moves

    planned = (_plan_sidecars(bag, entry, damaged) for entry in bag.ledger.entries.values())
    due = [work for work in planned if work.paths]
    meter = Meter(progress, SIDECARS, len(due))
    with in_order(stage, due, size=lambda work: len(work.content)) as results:
        for _, (entry, moves) in results:
            bag.put(entry, moves)
            meter.advance()
    bag.flush()


def _plan_sidecars(bag: Bag, entry: Entry, damaged: Collection[str]) -> _Sidecars:
    content = fresh_sidecar(entry.description)
    existing = {item.origin: item for item in entry.having(Role.SIDECAR)}
    raws = [item for item in entry.having(Role.COMPANION) if is_raw(item.path)]
    paths = {}
    for picture in (item.path for item in (entry.items[0], *raws[:1])):
        if (item := existing.get(picture)) is None:
            path = sidecar_path(picture)
            if not bag.names.is_free(path):  # the original's own sidecar has the usual name
                path = path.removesuffix(".xmp") + ".keepsake.xmp"
            paths[picture] = bag.names.claim_version(path)
        elif item.sha256 != sha256(content) or _is_lost(bag, item, damaged):
            paths[picture] = item.path
    return _Sidecars(entry, content, paths)


def update_previews(bag: Bag, damaged: Collection[str], progress: Progress) -> None:
    """A photo that cannot be shown is still archived, with its name in place of a picture."""
    within = Interior(bag.root)

    def stage(entry: Entry) -> tuple[Entry, list[Move]]:
        try:
            aspect, jpegs = on_a_free_core(lambda: _previews(within(entry.original.path)))
        except UnreadablePhotoError:
            return entry, []
        before = {item.path: item for item in entry.items}
        items, moves = [], []
        for role, jpeg in jpegs.items():
            name = f"{entry.photo_id:016x}"
            path = f"{layout.GALLERY}/{role}s/{name[1]}/{name}.jpg"
            if path not in before or _is_lost(bag, before[path], damaged):
                staged = bag.staging.write(jpeg)
                items.append(Item.of(role, path, staged))
                moves.append(Move.of(staged, path))
        return _with_items(replace(entry, aspect=aspect), items), moves

    def is_due(entry: Entry) -> bool:
        pictures = entry.having(Role.PREVIEW, Role.THUMBNAIL)
        lacking = not pictures or any(_is_lost(bag, item, damaged) for item in pictures)
        return lacking and entry.original.path not in damaged

    due = list(filter(is_due, bag.ledger.entries.values()))
    meter = Meter(progress, PREVIEWS, len(due))
    with in_order(stage, due, DECODE_THREADS) as results:
        for _, (entry, moves) in results:
            if moves:
                bag.put(entry, moves)
            meter.advance()
    bag.flush()


def _previews(path: str) -> tuple[float, dict[Role, bytes]]:
    """The picture's aspect ratio, and its JPEGs."""
    preview = read_pixels(path, _PREVIEW_EDGE)
    height, width, _ = preview.shape
    large = small = encode(preview, _QUALITY)
    if max(height, width) > _THUMBNAIL_EDGE:
        small = encode(shrink(preview, _THUMBNAIL_EDGE), _QUALITY)
    return round(width / height, 3), {Role.PREVIEW: large, Role.THUMBNAIL: small}


def _is_lost(bag: Bag, item: Item, damaged: Collection[str]) -> bool:
    return item.path in damaged or not bag.looks_intact(item)


def _with_items(entry: Entry, items: list[Item]) -> Entry:
    by_path = {item.path: item for item in (*entry.items, *items)}
    return replace(entry, items=tuple(by_path.values()))

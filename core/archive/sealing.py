"""Bringing all that an archive says about itself up to date, and marking it complete."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date

from core.archive import layout, manifests
from core.archive.bag import Bag, Move
from core.archive.catalogue import catalogue
from core.archive.derived import update_previews, update_sidecars
from core.archive.files import checksum, holds, same_time
from core.archive.gallery import pages, readme
from core.archive.ledger import Item, Ledger, Role
from core.archive.names import fits_a_manifest
from core.photos.places import place_names
from core.progress import Progress

SEALING = "Writing the catalogue"


def complete(bag: Bag, progress: Progress, damaged: Collection[str] = ()) -> None:
    """Writes nothing if nothing has changed. Of the `damaged` paths, Keepsake's own are remade."""
    update_sidecars(bag, damaged, progress)
    update_previews(bag, damaged, progress)
    _name_places(bag)
    progress.report(SEALING, 0, None)
    ledger, guests = bag.ledger, _guests(bag)
    if (
        bag.sealed
        and not bag.unfinished
        and guests == ledger.guests
        and all(
            holds(bag.root / path, bag.sealed[path])
            for path in (*ledger.documents, *layout.LEDGERS, layout.TAG_MANIFEST)
        )
    ):
        return
    progress.checkpoint()
    bag.begin()
    ledger.guests = guests
    ledger.updated = date.today().isoformat()
    moves = []
    for path, content in _documents(ledger).items():
        if not holds(bag.root / path, manifests.sha256(content)):
            untouched = path in bag.sealed and holds(bag.root / path, bag.sealed[path])
            moves.append(Move.of(bag.staging.write(content), path, overwrite=untouched))
    bag.finish(moves)


def _documents(ledger: Ledger) -> dict[str, bytes]:
    """In the order to write them. Their checksums go into the ledger."""
    documents = {
        layout.README: readme(ledger),
        layout.CATALOGUE: catalogue(ledger),
        **pages(ledger),
        layout.MANIFEST: manifests.payload_manifest(ledger),
        layout.BAG_INFO: manifests.bag_info(ledger),
    }
    last = {layout.DECLARATION: manifests.DECLARATION}
    ledger.documents = {path: manifests.sha256(text) for path, text in (documents | last).items()}
    stored = ledger.to_bytes()
    return {
        **dict.fromkeys(layout.LEDGERS, stored),
        **documents,
        layout.TAG_MANIFEST: manifests.tag_manifest(ledger, stored),
        **last,
    }


def _name_places(bag: Bag) -> None:
    due = {
        entry.photo_id: (entry.description.lat, entry.description.lon)
        for entry in bag.ledger.entries.values()
        if entry.place is None
        and entry.description.lat is not None
        and entry.description.lon is not None
    }
    for photo_id, place in zip(due, place_names(list(due.values())), strict=True):
        bag.put(replace(bag.ledger.entries[photo_id], place=place.label if place else ""))
    bag.flush()


def _guests(bag: Bag) -> list[Item]:
    before = {item.path: item for item in bag.ledger.guests}
    own = [item.path for entry in bag.ledger.entries.values() for item in entry.items]
    guests = []
    for path in filter(fits_a_manifest, manifests.unlisted(bag.root, own)):
        file = bag.root / path
        if file.is_symlink() or not file.is_file():
            continue
        status, item = file.stat(), before.get(path)
        if not (
            item and item.size == status.st_size and same_time(item.mtime_ns, status.st_mtime_ns)
        ):
            item = Item(Role.GUEST, path, checksum(file), status.st_size, status.st_mtime_ns)
        guests.append(item)
    return guests

"""Where collections are on disk: adding, finding again and removing them."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from core.errors import KeepsakeError
from core.photos.pairing import pair
from core.photos.walk import list_folder
from core.store.collections import Collection
from core.store.store import Store


def add(store: Store, paths: Sequence[Path]) -> list[Collection]:
    """Adds nothing unless every path exists or is a known collection."""
    resolved = list(dict.fromkeys(os.path.realpath(path) for path in paths))
    files = [path for path in resolved if os.path.isfile(path)]
    folders = [path for path in resolved if not os.path.isfile(path)]
    for folder in folders:
        if not os.path.isdir(folder) and not store.collections.find([folder]):
            raise KeepsakeError(f"There is no folder at {folder}.")
    added = [store.collections.ensure(_name(folder), [folder]) for folder in folders]
    if files:
        name = f"Photos from {_name(os.path.dirname(files[0]))}"
        added.append(store.collections.ensure(name, primaries(files)))
    return added


def primaries(paths: Sequence[str]) -> set[str]:
    """Each file, or the photo that it is a companion of."""
    chosen = set()
    for folder, members in by_folder(paths).items():
        photos, _ = pair(list_folder(folder))
        owner = {each.path: photo.primary.path for photo in photos for each in photo.companions}
        chosen |= {owner.get(path, path) for path in members}
    return chosen


def by_folder(paths: Sequence[str]) -> dict[str, set[str]]:
    folders = defaultdict(set)
    for path in paths:
        folders[os.path.dirname(path)].add(path)
    return folders


def is_offline(store: Store, collection: Collection) -> bool:
    """Missing, or wholly empty where there were photos, as the mount point of a drive is."""
    if any(map(_holds_something, collection.roots)):
        return False
    return not any(map(os.path.exists, collection.roots)) or (
        store.photos.count(collection.roots) > 0
    )


def is_half_read(store: Store, folder: str) -> bool:
    """Whether the folder is there, and its scan was interrupted or its findings were lost."""
    signatures = store.findings.folder_signatures(folder)
    return os.path.isdir(folder) and (not signatures or None in signatures.values())


def locate(store: Store, collection: Collection, folder: Path) -> Collection:
    new = os.path.realpath(folder)
    files = [path for _, path in store.photos.paths(collection.roots)]
    is_loose = not set(files).isdisjoint(collection.roots)
    old = os.path.commonpath(list(by_folder(collection.roots)) if is_loose else collection.roots)

    def moved(path: str) -> str:
        return os.path.normpath(os.path.join(new, os.path.relpath(path, old)))

    if not os.path.isdir(new) or (files and not any(os.path.exists(moved(p)) for p in files)):
        raise KeepsakeError(f"None of the photos of “{collection.name}” are in {new}.")
    for root in collection.roots:
        store.findings.move_tree(root, moved(root))
    roots = [moved(root) for root in collection.roots]
    with store.database.writing():
        if (twin := store.collections.find(roots)) and twin.id != collection.id:
            store.collections.delete(twin)
        return store.collections.set_roots(collection, roots)


def remove(store: Store, collection: Collection) -> None:
    others = [
        root
        for other in store.collections.all()
        if other.id != collection.id
        for root in other.roots
    ]
    # Findings first: after a crash a rescan restores them, but nothing would remove strays.
    store.findings.forget_trees(collection.roots, spare=others)
    store.collections.delete(collection)


def _name(folder: str) -> str:
    return os.path.basename(folder) or folder


def _holds_something(root: str) -> bool:
    try:
        with os.scandir(root) as entries:
            return any(entries)
    except NotADirectoryError:
        return os.path.isfile(root)
    except PermissionError:
        # Present but closed: the scan names that as the reason.
        return True
    except OSError:
        return False

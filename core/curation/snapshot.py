"""A large table, less its vectors, kept in the cache: it loads ten times as fast as from SQLite."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.curation.arrays import Record, blocks
from core.curation.cache import Cache
from core.store.store import Store
from core.store.table import PhotoTable
from core.vision.records import Face

_FEWEST_ROWS = 2000
_LISTS = ("paths", "camera", "caption", "keywords", "faces")
_ARRAYS = tuple(
    each.name for each in fields(PhotoTable) if each.name not in (*_LISTS, "embedding", "style")
)
_WHOLE_LIBRARY, _OTHER_FOLDER = 0, -1


@dataclass(frozen=True, slots=True)
class Scope:
    """Some roots, or with None the whole library, as the last scan left them."""

    roots: Sequence[str] | None
    owner: int  # in the cache
    key: str  # changes whenever their photos may have

    @classmethod
    def of(cls, store: Store, roots: Sequence[str] | None) -> Self:
        """Call it before reading, so that whatever a scan overtakes counts as out of date."""
        state = store.photos.generation(), roots and list(roots), _ARRAYS, _LISTS, Face._fields
        key = hashlib.sha256(json.dumps(state).encode()).hexdigest()
        if roots is None:
            return cls(roots, _WHOLE_LIBRARY, key)
        collection = store.collections.find(roots)
        return cls(roots, collection.id if collection else _OTHER_FOLDER, key)


@dataclass(frozen=True, eq=False)
class Snapshot(Record):
    key: NDArray[np.str_]
    numbers: NDArray[np.void]  # a field for each of `_ARRAYS`
    text: NDArray[np.uint8]  # a line of JSON for each block: one call would hold the interpreter

    @classmethod
    def of(cls, table: PhotoTable, key: str) -> Self:
        arrays = {name: getattr(table, name) for name in _ARRAYS}
        numbers = np.empty(len(table), [(n, a.dtype, a.shape[1:]) for n, a in arrays.items()])
        for name, array in arrays.items():
            numbers[name] = array
        text = b"\n".join(
            json.dumps([getattr(table, name)[block] for name in _LISTS]).encode()
            for block in blocks(len(table))
        )
        return cls(np.array(key), numbers, np.frombuffer(text, np.uint8))

    def table(self) -> PhotoTable:
        columns: dict[str, Any] = {name: [] for name in _LISTS}
        for line in self.text.tobytes().split(b"\n"):
            block = dict(zip(_LISTS, json.loads(line), strict=True))
            block["keywords"] = map(tuple, block["keywords"])
            block["faces"] = [
                None if found is None else tuple(map(Face._make, found)) if found else ()
                for found in block["faces"]
            ]
            for name, values in block.items():
                columns[name] += values
        columns |= {name: self.numbers[name].copy() for name in _ARRAYS}
        none = np.empty((len(self.numbers), 0), np.float16)
        return PhotoTable(**columns, embedding=none, style=none)


def read_table(store: Store, scope: Scope, *, embedding: bool = True) -> PhotoTable:
    """As `Photos.table` gives it without style."""
    cache = Cache(store)
    saved = cache.read(Snapshot, scope.owner)
    if saved and saved.key == scope.key:
        table = saved.table()
        if embedding:
            return replace(table, embedding=store.photos.vectors("embedding", table.ids))
        return table
    table = store.photos.table(scope.roots, embedding=embedding, style=False)
    if len(table) >= _FEWEST_ROWS:
        cache.write(Snapshot.of(table, scope.key), scope.owner)
    return table

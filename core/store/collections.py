"""Collections: a folder, or a set of files, that was added as one."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from core.store.database import Database
from core.store.values import is_within, storable


@dataclass(frozen=True, slots=True)
class Collection:
    id: int
    name: str
    roots: tuple[str, ...]  # absolute and sorted; one folder, or any number of files


class Collections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Collection]:
        """Newest first."""
        return self._where("TRUE")

    def get(self, collection_id: int) -> Collection | None:
        return next(iter(self._where("id = ?", collection_id)), None)

    def find(self, roots: Iterable[str]) -> Collection | None:
        wanted = tuple(sorted(set(roots)))
        candidates = self._where(
            "id IN (SELECT collection_id FROM roots WHERE path = ?)",
            os.fsencode(min(wanted, default="")),
        )
        return next((each for each in candidates if each.roots == wanted), None)

    def containing(self, path: str) -> list[Collection]:
        return [each for each in self.all() if any(is_within(path, root) for root in each.roots)]

    def ensure(self, name: str, roots: Iterable[str]) -> Collection:
        """The collection with exactly these roots, added if it is new."""
        roots = set(roots)
        with self._database.writing():
            if existing := self.find(roots):
                return existing
            name = storable(name)
            made = self._database.value(
                "INSERT INTO collections (name) VALUES (?) RETURNING id", (name,)
            )
            return self.set_roots(Collection(made, name, ()), roots)

    def set_roots(self, collection: Collection, roots: Iterable[str]) -> Collection:
        paths = tuple(sorted(set(roots)))
        with self._database.writing() as connection:
            connection.execute("DELETE FROM roots WHERE collection_id = ?", (collection.id,))
            connection.executemany(
                "INSERT INTO roots VALUES (?, ?)",
                [(collection.id, os.fsencode(path)) for path in paths],
            )
        return Collection(collection.id, collection.name, paths)

    def rename(self, collection: Collection, name: str) -> Collection:
        name = " ".join(storable(name).split()) or collection.name
        self._database.execute(
            "UPDATE collections SET name = ? WHERE id = ?", (name, collection.id)
        )
        return Collection(collection.id, name, collection.roots)

    def delete(self, collection: Collection) -> None:
        self._database.execute("DELETE FROM collections WHERE id = ?", (collection.id,))

    def _where(self, condition: str, *parameters: object) -> list[Collection]:
        roots = defaultdict(list)
        for collection_id, name, path in self._database.rows(
            "SELECT id, name, path FROM collections JOIN roots ON collection_id = id "
            f"WHERE {condition} ORDER BY id DESC",
            parameters,
        ):
            roots[collection_id, name].append(os.fsdecode(path))
        return [Collection(*key, tuple(sorted(paths))) for key, paths in roots.items()]

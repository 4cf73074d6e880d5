"""The highlights of each collection, as each profile last saw them."""

from typing import NamedTuple

from core.store.collections import Collection
from core.store.database import Database
from core.store.profiles import Profile

_ONE = "profile_id = ? AND collection_id = ?"


class Selection(NamedTuple):
    amount: str
    suggested: bytes  # the ids of the highlighted photos
    ranking: bytes


class Selections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, profile: Profile, collection: Collection) -> Selection | None:
        rows = self._database.rows(
            f"SELECT amount, suggested, ranking FROM selections WHERE {_ONE}",
            (profile.id, collection.id),
        )
        return Selection(*rows[0]) if rows else None

    def put(self, profile: Profile, collection: Collection, selection: Selection) -> None:
        """Does nothing if the profile or the collection has just been removed."""
        self._database.execute(
            "REPLACE INTO selections SELECT profiles.id, collections.id, ?, ?, ? "
            "FROM profiles, collections WHERE profiles.id = ? AND collections.id = ?",
            (*selection, profile.id, collection.id),
        )

    def resize(
        self, profile: Profile, collection: Collection, amount: str, suggested: bytes
    ) -> None:
        self._database.execute(
            f"UPDATE selections SET amount = ?, suggested = ? WHERE {_ONE}",
            (amount, suggested, profile.id, collection.id),
        )

"""The highlights of each collection, as each profile last saw them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.store.collections import Collection
from core.store.database import Database
from core.store.profiles import Profile
from core.store.table import Ids

_ONE = "profile_id = ? AND collection_id = ?"


class Selection(NamedTuple):
    amount: str
    suggested: Ids
    ranking: bytes


class Selections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, profile: Profile, collection: Collection) -> Selection | None:
        rows = self._database.rows(
            f"SELECT amount, suggested, ranking FROM selections WHERE {_ONE}",
            (profile.id, collection.id),
        )
        return next((Selection(amount, _ids(ids), ranking) for amount, ids, ranking in rows), None)

    def highlighted(self, profile: Profile) -> set[int]:
        """The photos that are suggested in any collection."""
        query = "SELECT suggested FROM selections WHERE profile_id = ?"
        rows = self._database.rows(query, (profile.id,))
        return {photo_id for (packed,) in rows for photo_id in _ids(packed).tolist()}

    def put(self, profile: Profile, collection: Collection, selection: Selection) -> None:
        """Does nothing if the profile or the collection has just been removed."""
        amount, suggested, ranking = selection
        self._database.execute(
            "REPLACE INTO selections SELECT profiles.id, collections.id, ?, ?, ? "
            "FROM profiles, collections WHERE profiles.id = ? AND collections.id = ?",
            (amount, _packed(suggested), ranking, profile.id, collection.id),
        )

    def inherit(self, profile: Profile, inner: Collection, outer: Sequence[Collection]) -> None:
        """Unless `inner` has highlights, give it those of the first of `outer` that has."""
        with self._database.writing():
            shown = (self.get(profile, each) for each in (inner, *outer))
            if selection := next(filter(None, shown), None):
                self.put(profile, inner, selection)

    def resize(self, profile: Profile, collection: Collection, amount: str, suggested: Ids) -> None:
        self._database.execute(
            f"UPDATE selections SET amount = ?, suggested = ? WHERE {_ONE}",
            (amount, _packed(suggested), profile.id, collection.id),
        )


def _packed(ids: Ids) -> bytes:
    return ids.astype("<i8").tobytes()


def _ids(packed: bytes) -> Ids:
    return np.frombuffer(packed, "<i8").astype(np.int64)

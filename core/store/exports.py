"""When and where each collection was archived."""

import os
import time
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from core.store.collections import Collection
from core.store.database import Database
from core.store.marks import Field
from core.store.profiles import Profile
from core.store.values import IN_IDS, id_list


class Archived(NamedTuple):
    location: Path
    finished: datetime


class Exports:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, profile: Profile, collections: Iterable[Collection], location: Path) -> None:
        """Note a complete export. A collection or profile that has since gone is passed by."""
        with self._database.writing() as connection:
            connection.executemany(
                "REPLACE INTO exports SELECT profiles.id, collections.id, ?, ? "
                "FROM profiles, collections WHERE profiles.id = ? AND collections.id = ?",
                [(os.fsencode(location), time.time(), profile.id, each.id) for each in collections],
            )

    def all(self, profile: Profile) -> dict[int, list[Archived]]:
        """By collection id, the latest first."""
        found = defaultdict(list)
        for collection_id, location, finished in self._database.rows(
            "SELECT collection_id, destination, finished FROM exports WHERE profile_id = ? "
            "ORDER BY finished DESC",
            (profile.id,),
        ):
            archived = Archived(Path(os.fsdecode(location)), datetime.fromtimestamp(finished))
            found[collection_id].append(archived)
        return dict(found)

    def ever_marked(
        self, profile: Profile, photo_ids: Iterable[int]
    ) -> dict[int, frozenset[Field]]:
        """The fields that the profile has marked, those since cleared or undone included."""
        ids = id_list(photo_ids)
        marked: dict[int, frozenset[Field]] = {}
        for field in Field:
            for (photo_id,) in self._database.rows(
                f"SELECT photo_id FROM marks WHERE profile_id = ? AND field = ? AND {IN_IDS}",
                (profile.id, field, ids),
            ):
                marked[photo_id] = marked.get(photo_id, frozenset()) | {field}
        return marked

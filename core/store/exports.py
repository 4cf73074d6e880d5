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
from core.store.profiles import Profile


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

"""Which search results each profile has opened."""

import time
from collections import Counter

from core.store.database import Database
from core.store.profiles import Profile

REMEMBERED = 500


class Openings:
    """Only the latest `REMEMBERED` are kept, so that old interests fade."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, profile: Profile, photo_id: int) -> None:
        with self._database.writing() as connection:
            connection.execute(
                "INSERT INTO openings VALUES (?, ?, ?)", (profile.id, photo_id, time.time())
            )
            connection.execute(
                "DELETE FROM openings WHERE rowid IN (SELECT rowid FROM openings "
                "WHERE profile_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                (profile.id, REMEMBERED),
            )

    def counts(self, profile: Profile) -> Counter[int]:
        rows = self._database.rows(
            "SELECT photo_id FROM openings WHERE profile_id = ?", (profile.id,)
        )
        return Counter(photo_id for (photo_id,) in rows)

    def latest(self) -> tuple[float | None, int]:
        """Changes whenever any profile's openings do."""
        [(last, count)] = self._database.rows("SELECT max(opened), count(*) FROM openings")
        return last, count

    def clear(self, profile: Profile) -> None:
        self._database.execute("DELETE FROM openings WHERE profile_id = ?", (profile.id,))

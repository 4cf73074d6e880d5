"""Small JPEGs of each photo. Losing them costs only the time to make them again."""

from collections.abc import Mapping
from contextlib import suppress

from core.store.database import DamagedError, Database


class Thumbnails:
    """A damaged cache acts as an empty one, and is replaced at the next start."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, photo_id: int) -> bytes | None:
        with suppress(DamagedError):
            jpeg: bytes | None = self._database.value(
                "SELECT jpeg FROM thumbnails WHERE photo_id = ?", (int(photo_id),)
            )
            return jpeg
        return None

    def put(self, jpegs: Mapping[int, bytes]) -> None:
        with suppress(DamagedError), self._database.writing() as connection:
            connection.executemany(
                "REPLACE INTO thumbnails VALUES (?, ?)",
                [(int(photo_id), jpeg) for photo_id, jpeg in jpegs.items()],
            )

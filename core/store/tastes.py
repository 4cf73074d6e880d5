"""Taste files that were imported. They serve every profile in the library."""

from dataclasses import dataclass

from core.errors import KeepsakeError
from core.store.database import Database
from core.store.values import storable


@dataclass(frozen=True, slots=True)
class ImportedTaste:
    id: int  # new each time a file is imported
    name: str


class Tastes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[ImportedTaste]:
        rows = self._database.rows("SELECT id, name FROM tastes ORDER BY id")
        return [ImportedTaste(*row) for row in rows]

    def contents(self) -> list[tuple[str, bytes]]:
        return self._database.rows("SELECT name, content FROM tastes ORDER BY id")

    def put(self, name: str, content: bytes) -> ImportedTaste:
        """Replaces a taste of the same name, or the same file under another."""
        name = _tidy(name) or "Imported taste"
        with self._database.writing() as connection:
            connection.execute("DELETE FROM tastes WHERE name = ? OR content = ?", (name, content))
            made = self._database.value(
                "INSERT INTO tastes (name, content) VALUES (?, ?) RETURNING id", (name, content)
            )
        return ImportedTaste(made, name)

    def remove(self, name: str) -> None:
        with self._database.writing() as connection:
            if not connection.execute("DELETE FROM tastes WHERE name = ?", (_tidy(name),)).rowcount:
                raise KeepsakeError(f"There is no imported taste called “{name}”.")


def _tidy(name: str) -> str:
    return " ".join(storable(name).split())

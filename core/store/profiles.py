"""The people who share a library, and their small preferences."""

import json
import unicodedata
from dataclasses import dataclass
from typing import Any

from core.errors import KeepsakeError
from core.store.database import Database
from core.store.values import storable

DEFAULT_NAME = "Me"
LONGEST_NAME = 100
_OWNED_TABLES = ("actions", "marks", "selections", "openings", "preferences")


@dataclass(frozen=True, slots=True)
class Profile:
    id: int
    name: str


class Profiles:
    """Names are compared without regard to case or to how accents are encoded."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Profile]:
        rows = self._database.rows("SELECT id, name FROM profiles ORDER BY id")
        return [Profile(*row) for row in rows]

    def find(self, name: str) -> Profile | None:
        rows = self._database.rows(
            "SELECT id, name FROM profiles WHERE folded_name = ?", (_tidy(name).casefold(),)
        )
        return Profile(*rows[0]) if rows else None

    def ensure(self, name: str | None) -> Profile:
        """The profile of that name, made on first use; with no name, the oldest."""

        def existing() -> Profile | None:
            return next(iter(self.all()), None) if name is None else self.find(name)

        if profile := existing():
            return profile
        with self._database.writing():
            return existing() or self.create(DEFAULT_NAME if name is None else name)

    def create(self, name: str) -> Profile:
        name = _tidy(name)
        with self._database.writing():
            self._refuse_taken(name)
            made = self._database.value(
                "INSERT INTO profiles (name, folded_name) VALUES (?, ?) RETURNING id",
                (name, name.casefold()),
            )
        return Profile(made, name)

    def rename(self, profile: Profile, name: str) -> Profile:
        name = _tidy(name)
        with self._database.writing() as connection:
            self._refuse_taken(name, owner=profile)
            connection.execute(
                "UPDATE profiles SET name = ?, folded_name = ? WHERE id = ?",
                (name, name.casefold(), profile.id),
            )
        return Profile(profile.id, name)

    def delete(self, profile: Profile) -> None:
        with self._database.writing() as connection:
            if len(self.all()) == 1:
                raise KeepsakeError("The only profile cannot be deleted. Reset it instead.")
            connection.execute("DELETE FROM profiles WHERE id = ?", (profile.id,))

    def reset(self, profile: Profile) -> None:
        """Forget every decision and all that was learned. The name stays."""
        with self._database.writing() as connection:
            for table in _OWNED_TABLES:
                connection.execute(f"DELETE FROM {table} WHERE profile_id = ?", (profile.id,))

    def preference(self, profile: Profile, key: str, default: Any = None) -> Any:
        stored = self._database.value(
            "SELECT value FROM preferences WHERE profile_id = ? AND key = ?", (profile.id, key)
        )
        return default if stored is None else json.loads(stored)

    def set_preference(self, profile: Profile, key: str, value: object) -> None:
        self._database.execute(
            "REPLACE INTO preferences VALUES (?, ?, ?)", (profile.id, key, json.dumps(value))
        )

    def _refuse_taken(self, name: str, owner: Profile | None = None) -> None:
        holder = self.find(name)
        if holder and not (owner and holder.id == owner.id):
            raise KeepsakeError(f"There is already a profile called “{holder.name}”.")


def _tidy(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(storable(name).split()))
    if not 0 < len(name) <= LONGEST_NAME:
        raise KeepsakeError(f"A profile's name needs 1 to {LONGEST_NAME} characters.")
    return name

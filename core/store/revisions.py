"""The append-only log of what each profile did, with undo and redo across restarts."""

import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

from core.store.database import Database
from core.store.marks import KEEPING, Decision, Field, Marks, Stored, Value, to_stored
from core.store.profiles import Profile
from core.store.values import IN_IDS, id_list, storable


class Revision(NamedTuple):
    photo_id: int
    field: Field
    value: Value
    suggested: bool | None = None  # whether the photo was highlighted; None if never shown so


@dataclass(frozen=True)
class Change:
    """What a write did. It is on disk, and views refresh from it."""

    label: str
    collection_id: int | None
    values: list[tuple[int, str, Stored]]  # for `Marks.apply`

    @cached_property
    def photo_ids(self) -> list[int]:
        return list(dict.fromkeys(photo_id for photo_id, _, _ in self.values))


@dataclass(frozen=True, slots=True)
class FinishedReview:
    collection_id: int | None  # None once the collection has been removed
    finished: datetime
    photo_ids: list[int]
    kept: list[bool]
    suggested: list[bool]


class Revisions:
    """One action is one step of undo, however many photos it touches."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record(
        self,
        profile: Profile,
        label: str,
        revisions: Iterable[Revision],
        collection_id: int | None = None,
        *,
        ends_review: bool = False,
    ) -> Change:
        label = storable(label)
        # Plain numbers and text, which the garbage collector soon stops walking.
        rows = [
            (int(photo_id), str(field), to_stored(value), None if shown is None else int(shown))
            for photo_id, field, value, shown in revisions
        ]
        if rows:
            with self._database.writing() as connection:
                connection.execute(
                    "UPDATE actions SET state = 'abandoned' "
                    "WHERE profile_id = ? AND state = 'undone'",
                    (profile.id,),
                )
                action_id = self._database.value(
                    "INSERT INTO actions "
                    "VALUES (NULL, ?, (SELECT id FROM collections WHERE id = ?), ?, ?, ?, 'done') "
                    "RETURNING id",
                    (profile.id, collection_id, label, ends_review, time.time()),
                )
                self._append(profile.id, action_id, "do", rows)
        return Change(label, collection_id, [row[:3] for row in rows])

    def carry_over(self, old_id: int, new_id: int) -> None:
        """Give an edited picture every profile's marks on the picture it was. Not undoable."""
        with self._database.writing():
            for profile_id, field, value in self._database.rows(
                "SELECT profile_id, field, value FROM marks WHERE photo_id = ? "
                "AND profile_id IN (SELECT id FROM profiles) "
                "AND field IN (SELECT value FROM json_each(?)) AND value IS NOT NULL",
                (old_id, json.dumps(list(Field))),
            ):
                action_id = self._database.value(
                    "INSERT INTO actions VALUES (NULL, ?, NULL, 'Edited', 0, ?, 'automatic') "
                    "RETURNING id",
                    (profile_id, time.time()),
                )
                self._append(profile_id, action_id, "do", [(new_id, field, value, None)])

    def undo(self, profile: Profile) -> Change | None:
        return self._replay(profile, undoing=True)

    def redo(self, profile: Profile) -> Change | None:
        return self._replay(profile, undoing=False)

    def next_labels(self, profile: Profile) -> tuple[str | None, str | None]:
        """What undo and redo would do, where they would do anything."""
        undo, redo = (self._next_action(profile, undoing) for undoing in (True, False))
        return undo[1] if undo else None, redo[1] if redo else None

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

    def marks(self, profile: Profile, photo_ids: Iterable[int] | None = None) -> Marks:
        query = "FROM marks WHERE profile_id = ? AND field = ? AND value IS NOT NULL"
        marks, among = Marks(), None
        with self._database.reading():
            # Naming the field lets SQLite look each photo up by its key.
            for field in Field:
                if not self._database.value(f"SELECT 1 {query} LIMIT 1", (profile.id, field)):
                    continue
                if photo_ids is not None and among is None:
                    among = id_list(photo_ids)
                ids, values = self._database.columns(
                    f"SELECT json_group_array(photo_id), json_group_array(value) {query}"
                    + (f" AND {IN_IDS}" if among else ""),
                    (profile.id, field, among) if among else (profile.id, field),
                )
                marks.apply(zip(ids, repeat(field), values))
        return marks

    def latest(self) -> tuple[int, int]:
        """Changes whenever any profile's marks do."""
        [(last, count)] = self._database.rows(
            "SELECT (SELECT max(id) FROM revisions), (SELECT count(*) FROM actions)"
        )
        return last or 0, count

    def reviewed_collections(self, profile: Profile) -> set[int]:
        """Those whose last review was finished, and has not been reopened since."""
        ended = {each: action for action, each, _ in self._review_ends(profile) if each is not None}
        reopened = dict(
            self._database.rows(
                "SELECT collection_id, max(id) FROM actions "
                "WHERE profile_id = ? AND state = 'done' AND NOT ends_review AND EXISTS ("
                "SELECT 1 FROM revisions WHERE action_id = actions.id AND cause = 'do' "
                "AND field = ? AND value IS NULL AND previous IN (?, ?)) GROUP BY collection_id",
                (profile.id, Field.DECISION, Decision.CONFIRMED_KEEP, Decision.CONFIRMED_REJECT),
            )
        )
        return {each for each, action in ended.items() if action > reopened.get(each, 0)}

    def finished_reviews(self, profile: Profile) -> list[FinishedReview]:
        """Oldest first. A collection that was reviewed twice appears twice."""
        reviews = []
        for action_id, collection_id, made in self._review_ends(profile):
            photo_ids, decisions, suggested = self._database.columns(
                "SELECT json_group_array(photo_id), json_group_array(value), "
                "json_group_array(suggested) FROM revisions "
                "WHERE action_id = ? AND cause = 'do' AND field = ? AND value IS NOT NULL",
                (action_id, Field.DECISION),
            )
            reviews.append(
                FinishedReview(
                    collection_id,
                    datetime.fromtimestamp(made),
                    photo_ids,
                    kept=[each in KEEPING for each in decisions],
                    suggested=[bool(each) for each in suggested],
                )
            )
        return reviews

    def _review_ends(self, profile: Profile) -> list[tuple[int, int | None, float]]:
        return self._database.rows(
            "SELECT id, collection_id, made FROM actions "
            "WHERE profile_id = ? AND state = 'done' AND ends_review ORDER BY id",
            (profile.id,),
        )

    def _next_action(self, profile: Profile, undoing: bool) -> tuple[int, str, int | None] | None:
        rows = self._database.rows(
            "SELECT id, label, collection_id FROM actions WHERE profile_id = ? AND state = ? "
            f"ORDER BY id {'DESC' if undoing else 'ASC'} LIMIT 1",
            (profile.id, "done" if undoing else "undone"),
        )
        return rows[0] if rows else None

    def _replay(self, profile: Profile, *, undoing: bool) -> Change | None:
        with self._database.writing() as connection:
            action = self._next_action(profile, undoing)
            if action is None:
                return None
            action_id, label, collection_id = action
            rows = self._database.rows(
                f"SELECT photo_id, field, {'previous' if undoing else 'value'}, suggested "
                "FROM revisions WHERE action_id = ? AND cause = 'do' ORDER BY id",
                (action_id,),
            )
            self._append(profile.id, action_id, "undo" if undoing else "redo", rows)
            connection.execute(
                "UPDATE actions SET state = ? WHERE id = ?",
                ("undone" if undoing else "done", action_id),
            )
        return Change(label, collection_id, [row[:3] for row in rows])

    def _append(
        self,
        profile_id: int,
        action_id: int,
        cause: str,
        rows: Sequence[tuple[int, str, Stored, int | None]],
    ) -> None:
        with self._database.writing() as connection:
            last = self._database.value("SELECT coalesce(max(id), 0) FROM revisions")
            connection.executemany(
                "INSERT INTO revisions VALUES (NULL, ?2, ?3, ?4, ?5, ?6, (SELECT value FROM marks "
                "WHERE profile_id = ?1 AND field = ?5 AND photo_id = ?4), ?7)",
                ((profile_id, action_id, cause, *row) for row in rows),
            )
            connection.execute(
                "REPLACE INTO marks SELECT ?, field, photo_id, value FROM revisions WHERE id > ? "
                "ORDER BY field, photo_id, id",
                (profile_id, last),
            )

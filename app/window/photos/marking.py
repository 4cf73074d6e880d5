"""Turning what the user asks for into edits, and keeping a model in step with all edits."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject

from app.window.context import Context
from app.window.photos.model import PhotoModel
from app.window.photos.photo_set import ALONE, PhotoSet
from core.curation.arrays import are_among
from core.curation.verdicts import KEEPING_STARS
from core.store.marks import Decision, Field
from core.store.revisions import Change
from core.store.table import Rows

if TYPE_CHECKING:
    from core.curation.curator import Curator

_LARGEST_QUICK_CHANGE = 1000


class Marking(QObject):
    """Every method takes rows of the model as it is now, and acts once earlier edits are done."""

    def __init__(self, context: Context, model: PhotoModel) -> None:
        super().__init__(model)
        self._edits = context.edits
        self._model = model
        self._toggle_stands = False  # the newest edit is a toggle that was written
        context.edits.changed.connect(self._take_in)

    def decide(self, rows: Rows, keep: bool | None) -> None:
        self._submit(
            rows,
            lambda curator, photos, rows: curator.decide(_ids(photos, rows), keep, photos.review),
        )

    def toggle(self, rows: Rows) -> None:
        """Keep them all, unless they are all kept."""

        def toggle(curator: "Curator", photos: PhotoSet, rows: Rows) -> Change:
            keep: bool | None = not photos.keep[rows].all()
            if not keep and all(_kept_on_a_whim(photos, row) for row in rows):
                keep = None
            change = curator.decide(_ids(photos, rows), keep, photos.review)
            self._toggle_stands = True
            return change

        self._submit(rows, toggle)

    def withdraw_toggle(self) -> None:
        self._edits.submit(lambda curator: curator.undo() if self._toggle_stands else None)

    def rate(self, rows: Rows, stars: int) -> None:
        self._submit(
            rows,
            lambda curator, photos, rows: curator.rate(_ids(photos, rows), stars, photos.review),
        )

    def choose(self, row: int, rivals: Sequence[int]) -> None:
        """Keep this photo in place of whichever of `rivals` are kept."""
        chosen = int(self._model.photos.ids[row])

        def choose(curator: "Curator", photos: PhotoSet, rows: Rows) -> Change:
            stacks = photos.stack[rows]
            whole_stack = stacks[0] != ALONE and set(rows) == set(photos.frames(rows[0]))
            among = None if whole_stack and photos.review else _ids(photos, rows[photos.keep[rows]])
            return curator.choose_frame(photos.review, chosen, among)

        self._submit(np.array([row, *rivals]), choose)

    def edit_keywords(
        self, photo_ids: Sequence[int], before: Sequence[str], after: Sequence[str]
    ) -> None:
        """Each photo loses the words that were taken out, and gains those that were put in."""

        def edit(curator: "Curator", photos: PhotoSet, rows: Rows) -> Change:
            gone = set(before) - set(after)
            new = after if len(rows) == 1 else [word for word in after if word not in before]
            words = {
                int(photos.ids[row]): [*(w for w in photos.keywords(row) if w not in gone), *new]
                for row in rows
            }
            return curator.set_keywords(words, photos.review)

        self._submit(self._model.photos.rows_of(photo_ids), edit)

    def restack(self, rows: Rows, *, together: bool) -> None:
        def restack(curator: "Curator", photos: PhotoSet, rows: Rows) -> Change:
            assert photos.review
            change = curator.merge if together else curator.split
            return change(photos.review, _ids(photos, rows))

        self._submit(rows, restack)

    def _submit(self, rows: Rows, edit: "Callable[[Curator, PhotoSet, Rows], Change]") -> None:
        aimed_at = self._model.photos
        photo_ids = aimed_at.ids[rows]

        def run(curator: "Curator") -> Change:
            self._toggle_stands = False
            photos = self._model.photos
            if not are_among(photo_ids, photos.ids).all():
                photos = aimed_at  # the user has gone on to other photos since
            return edit(curator, photos, photos.rows_of(photo_ids))

        if len(rows):
            self._edits.submit(run)

    def _take_in(self, change: Change) -> None:
        model, before = self._model, self._model.photos
        quick = len(change.values) <= _LARGEST_QUICK_CHANGE
        if quick and all(name != Field.STACK for _, name, _ in change.values):
            model.update(before.with_change(change))
            return

        def show(after: PhotoSet) -> None:
            model.update(after if model.photos is before else model.photos.with_change(change))

        self._edits.interject(lambda: before.with_change(change), show)


def _ids(photos: PhotoSet, rows: Rows) -> list[int]:
    return list(photos.ids[rows].tolist())


def _kept_on_a_whim(photos: PhotoSet, row: int) -> bool:
    """Only a click keeps it, so a second click should put it back as it was, and not reject it."""
    review = photos.review
    if review is None or row >= photos.ranked or review.by_default.any():
        return False
    by_click = review.marks.decisions.get(int(photos.ids[row])) is Decision.KEEP
    otherwise = review.suggested[row] or review.table.pick[row] == 1
    return by_click and not otherwise and photos.stars(row) < KEEPING_STARS

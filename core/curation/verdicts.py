"""What the owner has said about a photo, through decisions, stars and picks."""

import numpy as np
from numpy.typing import NDArray

from core.curation.arrays import Flags
from core.store.marks import Decision, Marks
from core.store.profiles import Profile
from core.store.store import Store
from core.store.table import Numbers, PhotoTable, Rows

Verdicts = NDArray[np.int8]  # 1 keep, -1 reject, 0 no say

KEEPING_STARS = 4


def stars_of(table: PhotoTable, marks: Marks) -> Numbers:
    """The user's stars, or else the file's. -1 is a reject, and NaN is no rating."""
    pairs = zip(table.ids.tolist(), table.rating.tolist(), strict=True)
    return np.array([marks.stars.get(*pair) for pair in pairs], np.float64)


def verdicts_of(
    table: PhotoTable, marks: Marks, rows: Rows | slice = slice(None)
) -> tuple[Verdicts, Flags]:
    """Each photo's verdict, and whether it was only left as suggested when a review ended."""
    columns = (column[rows].tolist() for column in (table.ids, table.rating, table.pick))
    said = [_verdict(marks, *photo) for photo in zip(*columns, strict=True)]
    verdicts, by_default = np.array(said, np.int8).reshape(-1, 2).T
    return verdicts.copy(), by_default.astype(bool)


def own_keeps(store: Store, profile: Profile) -> list[int]:
    """The ids of the photos, anywhere in the library, that the profile keeps.

    Those are its decisions, 4 or 5 stars, and picks. A mere suggestion is not among them.
    """
    marks = store.revisions.marks(profile)
    in_files = {photo_id: (rating, pick) for photo_id, rating, pick in store.photos.judged()}
    return [
        photo_id
        for photo_id in dict.fromkeys([*in_files, *marks.stars, *marks.decisions])
        if _verdict(marks, photo_id, *in_files.get(photo_id, (None, None)))[0] > 0
    ]


def _verdict(
    marks: Marks, photo_id: int, rating: float | None, pick: float | None
) -> tuple[int, bool]:
    decision, stars = marks.decisions.get(photo_id), marks.stars.get(photo_id)
    if decision in (Decision.KEEP, Decision.REJECT):
        return (1 if decision is Decision.KEEP else -1), False
    if stars is not None:
        if stars >= KEEPING_STARS:
            return 1, False
        rating = stars
    if pick in (0, 1):
        return (1 if pick else -1), False
    if rating is not None and (rating < 0 or rating >= KEEPING_STARS):
        return (1 if rating > 0 else -1), False
    if decision:
        return (1 if decision is Decision.CONFIRMED_KEEP else -1), True
    return 0, False

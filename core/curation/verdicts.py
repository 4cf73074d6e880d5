"""What the owner has said about a photo, through decisions, stars and picks."""

import numpy as np
from numpy.typing import NDArray

from core.curation.arrays import Flags
from core.store.marks import Decision, Marks
from core.store.profiles import Profile
from core.store.store import Store
from core.store.table import Ids, Numbers, PhotoTable, Rows

Verdicts = NDArray[np.int8]  # 1 keep, -1 reject, 0 no say

KEEPING_STARS = 4
_BY_HAND = 2
_STRENGTHS = {
    Decision.KEEP: _BY_HAND,
    Decision.CONFIRMED_KEEP: 1,
    None: 0,
    Decision.CONFIRMED_REJECT: -1,
    Decision.REJECT: -_BY_HAND,
}


def stars_of(table: PhotoTable, marks: Marks) -> Numbers:
    """The user's stars, or else the file's. -1 is a reject, and NaN is no rating."""
    own = _own_stars(marks, table.ids)
    return np.where(np.isnan(own), table.rating, own)


def verdicts_of(
    table: PhotoTable, marks: Marks, rows: Rows | slice = slice(None)
) -> tuple[Verdicts, Flags]:
    """Each photo's verdict, and whether it was only left as suggested when a review ended."""
    return _verdicts(marks, table.ids[rows], table.rating[rows], table.pick[rows])


def own_keeps(store: Store, profile: Profile) -> list[int]:
    """The ids of the photos, anywhere in the library, that the profile keeps.

    Those are its decisions, 4 or 5 stars, and picks. A mere suggestion is not among them.
    """
    marks = store.revisions.marks(profile)
    in_files = {photo_id: (rating, pick) for photo_id, rating, pick in store.photos.judged()}
    ids = np.fromiter({**in_files, **marks.stars, **marks.decisions}, np.int64)
    rating, pick = in_file = np.full((2, len(ids)), np.nan)
    in_file[:, : len(in_files)] = np.array(list(in_files.values()), float).reshape(-1, 2).T
    return list(ids[_verdicts(marks, ids, rating, pick)[0] > 0].tolist())


def _own_stars(marks: Marks, ids: Ids) -> Numbers:
    if not marks.stars:
        return np.full(len(ids), np.nan)
    return np.array([marks.stars.get(each, np.nan) for each in ids.tolist()], np.float64)


def _verdicts(marks: Marks, ids: Ids, rating: Numbers, pick: Numbers) -> tuple[Verdicts, Flags]:
    decision = np.zeros(len(ids), np.int8)
    if marks.decisions:
        decision[:] = [_STRENGTHS[marks.decisions.get(each)] for each in ids.tolist()]
    stars = _own_stars(marks, ids)
    rating = np.where(np.isnan(stars), rating, stars)
    verdicts, by_default = np.sign(decision), decision != 0
    # Each overrules those before it.
    for applies, keeps in (
        ((rating < 0) | (rating >= KEEPING_STARS), rating > 0),
        (np.isfinite(pick), pick == 1),
        (stars >= KEEPING_STARS, stars > 0),
        (np.abs(decision) == _BY_HAND, decision > 0),
    ):
        verdicts[applies] = np.where(keeps[applies], 1, -1)
        by_default &= ~applies
    return verdicts, by_default

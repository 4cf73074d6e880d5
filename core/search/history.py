"""What every user of the library has liked, counted by topic."""

from collections.abc import Mapping

import numpy as np

from core.curation.taste_file import imported_keeps
from core.search.catalogue import Catalogue
from core.search.marked import Marked
from core.search.topics import Topics
from core.store.openings import Openings
from core.store.profiles import Profile
from core.store.store import Store
from core.vision.records import Floats

# Beside 1 for a keep, which 4 or 5 stars also are.
_THREE_STARS = 0.5
_FIVE_STARS = 0.5
_OPENING = 0.35
_OPENINGS_THAT_COUNT = 2


def liking(marked: Marked, opened: Mapping[int, int]) -> Floats:
    """How much each photo says about a profile's interests. A rejected photo says nothing."""
    row_of = marked.catalogue.table.row_of
    openings = np.zeros(len(row_of))
    for photo_id in opened.keys() & row_of.keys():
        openings[row_of[photo_id]] = min(opened[photo_id], _OPENINGS_THAT_COUNT)
    weights = np.where(marked.verdicts > 0, 1, _THREE_STARS * (marked.stars == 3))
    weights += _FIVE_STARS * (marked.stars == 5) + _OPENING * openings
    return np.asarray(weights * ~marked.rejected, np.float32)


def liked_by(store: Store, profile: Profile, marked: Marked, topics: Topics) -> Floats:
    opened = Openings(store.database).counts(profile)
    return topics.photos.totals(len(topics), liking(marked, opened))


def liked_by_others(
    store: Store, profile: Profile, catalogue: Catalogue, topics: Topics
) -> list[Floats]:
    """The other profiles, then the imported tastes."""
    return [
        *(
            liked_by(store, other, Marked(catalogue, store.revisions.marks(other)), topics)
            for other in store.profiles.all()
            if other.id != profile.id
        ),
        *(topics.mixtures(kept).totals(len(topics)) for kept in imported_keeps(store)),
    ]

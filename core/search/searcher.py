"""Searching one library as one profile."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.errors import KeepsakeError
from core.memory import give_back
from core.search import history, lda
from core.search.answers import answer
from core.search.catalogue import Catalogue
from core.search.encoding import embedding_of, embedding_of_picture
from core.search.interests import Interests
from core.search.marked import Marked
from core.search.records import DEFAULT_PERSONAL, Answer, Interest, Query, Results, Stance
from core.search.shelf import Shelf
from core.search.topics import Sampler, Topics
from core.search.users import user_profile
from core.store.openings import Openings
from core.store.profiles import Profile
from core.store.store import Store
from core.store.tastes import Tastes
from core.vision.models import Models
from core.vision.records import Floats

if TYPE_CHECKING:
    from PIL.Image import Image

_ADJUSTMENTS = "search.adjustments"
_PERSONAL = "search.personal"


class Searcher:
    """Safe to share between threads. Changes by any process are noticed at the next call.

    With `wait=False`, a call answers from what is loaded and starts nothing slow: interests,
    place names and new photos may be missing until `refresh` has run. Marks are always current.
    """

    def __init__(self, store: Store, models: Models, profile: Profile) -> None:
        self._store = store
        self._models = models
        self._profile = profile
        self._openings = Openings(store.database)
        self._shelf = Shelf(store)
        self._marked: tuple[object, Marked] | None = None
        self._interests: tuple[object, Interests] | None = None

    def search(self, query: Query, *, wait: bool = True) -> Results:
        words = query.text.strip()
        # A first search loads the model while it reads the library.
        with ThreadPoolExecutor(1, "encoding") as beside:
            text = beside.submit(embedding_of, self._models, words) if words else None
            catalogue = self._shelf.catalogue(current=wait)
            if not len(catalogue):
                rows, scores = np.empty(0, np.intp), np.empty(0, np.float32)
                return Results(Answer.EMPTY_LIBRARY, catalogue.table, rows, scores)
            if wait and (words or query.filters.place):
                catalogue.name_places()
            marked, interests = self._marked_now(catalogue), None
            if query.interest is not None:
                interests = self._knowing(query.interest, marked)
            elif query.personal and query.example is None and self._has_history(marked):
                interests = self._interests_now(marked, wait=wait)
        return answer(query, text.result() if text else None, marked, interests)

    def prepare(self) -> None:
        """Work out and save what the first search after a scan would, in this or a later run."""
        catalogue = self._shelf.catalogue(current=True)
        if len(catalogue):
            self._prepare(catalogue, lda.count_words)

    def refresh(self) -> bool:
        """Do all the slow work now, in a way that spares other threads. True if there was any."""
        before = self._shelf.catalogue(current=False)
        catalogue = self._shelf.catalogue(current=True)
        if not len(catalogue):
            return catalogue is not before
        ready = catalogue is before and catalogue.complete and self._shelf.ready_topics(catalogue)
        if self._models.ready:  # first what the next keystroke would otherwise have to load
            embedding_of(self._models, "photo")
        self._prepare(catalogue, lda.count_words_apart)
        self._interests_now(self._marked_now(catalogue), wait=False)
        return not ready

    def example_of(self, source: "int | Path | Image") -> Floats:
        """For `Query.example`, from a photo's id, any picture file, or an RGB picture."""
        if isinstance(source, int):
            table = self._store.photos.table_of([source], style=False)
            if not len(table):
                raise KeepsakeError("That photo has not been analysed yet.")
            return np.asarray(table.embedding[0], np.float32)
        return embedding_of_picture(self._models, source)

    def places(self) -> list[str]:
        """For completing the place filter. Empty until `refresh` or a search has named them."""
        return self._shelf.catalogue(current=False).place_names

    def interests(self, *, wait: bool = True) -> list[Interest]:
        catalogue = self._shelf.catalogue(current=wait)
        found = len(catalogue) and self._interests_now(self._marked_now(catalogue), wait=wait)
        return found.listing if found else []

    def set_stance(self, interest: str, stance: Stance) -> None:
        marked = self._marked_now(self._shelf.catalogue(current=False))
        adjustments = self._knowing(interest, marked).adjusted(interest, stance)
        self._store.profiles.set_preference(self._profile, _ADJUSTMENTS, adjustments)

    def note_opened(self, photo_id: int) -> None:
        self._openings.add(self._profile, photo_id)

    def clear_history(self) -> None:
        """Forget opened results, boosts and mutes. Keeps and stars stay, and go on counting."""
        with self._store.database.writing():
            self._openings.clear(self._profile)
            self._store.profiles.set_preference(self._profile, _ADJUSTMENTS, [])

    def personal(self) -> float:
        """Where the profile last left the control, for `Query.personal`."""
        return float(self._store.profiles.preference(self._profile, _PERSONAL, DEFAULT_PERSONAL))

    def set_personal(self, personal: float) -> None:
        self._store.profiles.set_preference(self._profile, _PERSONAL, personal)

    def _prepare(self, catalogue: Catalogue, sampler: Sampler) -> None:
        for step in (
            lambda: self._marked_now(catalogue).with_words("photo"),
            catalogue.name_places,
            lambda: self._shelf.topics(catalogue, sampler),
            catalogue.find_stacks,
        ):
            step()
            give_back()

    def _marked_now(self, catalogue: Catalogue) -> Marked:
        key, known = (catalogue, self._store.revisions.latest()), self._marked
        if known is None or known[0] != key:
            marks = self._store.revisions.marks(self._profile)
            known = self._marked = key, Marked(catalogue, marks, known[1] if known else None)
        return known[1]

    def _has_history(self, marked: Marked) -> bool:
        return bool(
            history.liking(marked, self._openings.counts(self._profile)).any()
            or self._store.profiles.preference(self._profile, _ADJUSTMENTS)
        )

    def _knowing(self, interest: str, marked: Marked) -> Interests:
        found = len(marked.catalogue) and self._interests_now(marked, wait=True)
        if not (found and found.named(interest).any()):
            raise KeepsakeError(f"There is no interest called “{interest}”.")
        return found

    def _interests_now(self, marked: Marked, *, wait: bool) -> Interests | None:
        catalogue = marked.catalogue
        topics = self._shelf.ready_topics(catalogue)
        if topics is None and wait:
            topics = self._shelf.topics(catalogue)
        return None if topics is None else self._interests_in(topics, marked)

    def _interests_in(self, topics: Topics, marked: Marked) -> Interests:
        store, profile, known = self._store, self._profile, self._interests
        adjustments = store.profiles.preference(profile, _ADJUSTMENTS, [])
        key = topics, marked, self._openings.latest(), Tastes(store.database).all(), adjustments
        if known is None or known[0] != key:
            own = history.liked_by(store, profile, marked, topics)
            others = history.liked_by_others(store, profile, marked.catalogue, topics)
            user = user_profile(np.stack([own, *others]), topics.sizes)
            known = self._interests = key, Interests(topics, user, adjustments, marked)
        return known[1]

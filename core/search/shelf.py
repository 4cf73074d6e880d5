"""The slow things that searches share, each kept until the library changes under it."""

import threading

from core.curation.cache import Cache
from core.search import lda
from core.search.catalogue import Catalogue
from core.search.topics import Keywords, Sampler, TopicModel, Topics
from core.store.store import Store


class Shelf:
    """What is on it can be taken at once, even while another thread prepares something newer."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._cache = Cache(store)
        self._catalogue: Catalogue | None = None
        self._topics: Topics | None = None
        self._reading = threading.Lock()
        self._fitting = threading.Lock()

    def catalogue(self, *, current: bool) -> Catalogue:
        if self._catalogue is None or current:
            with self._reading:
                if self._catalogue is None or self._is_stale(self._catalogue):
                    self._catalogue = Catalogue(self._store)
        return self._catalogue

    def ready_topics(self, catalogue: Catalogue) -> Topics | None:
        """Those of this or an earlier run, if they need no work."""
        if self._topics is None and (cached := self._cache.read(Topics)):
            self._topics = self._topics or cached  # a fit may have ended meanwhile
        topics = self._topics
        return topics if topics and topics.covers(catalogue.table) else None

    def topics(self, catalogue: Catalogue, sampler: Sampler = lda.count_words) -> Topics:
        """New photos are folded in. Only when there are many is the model fitted again."""
        with self._fitting:
            if topics := self.ready_topics(catalogue):
                return topics
            table, keywords = catalogue.table, self._keywords()
            if self._topics and not self._topics.is_outgrown_by(table):
                topics = self._topics.following(table, keywords)
            else:
                topics = Topics.of(
                    TopicModel.fit(table, keywords, sampler=sampler), table, keywords
                )
            self._cache.write(topics)
            self._topics = topics
            return topics

    def _is_stale(self, catalogue: Catalogue) -> bool:
        return catalogue.generation != self._store.photos.generation()

    def _keywords(self) -> Keywords:
        """One model serves all profiles, so it learns from the keywords of all."""
        merged: dict[int, tuple[str, ...]] = {}
        for profile in self._store.profiles.all():
            for photo_id, words in self._store.revisions.marks(profile).keywords.items():
                merged[photo_id] = merged.get(photo_id, ()) + words
        return merged

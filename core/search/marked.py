"""The catalogue with one profile's marks on it, and the filters over both."""

from datetime import date, datetime, time
from itertools import chain

import numpy as np

from core.curation.arrays import Flags
from core.curation.verdicts import stars_of, verdicts_of
from core.search.catalogue import Catalogue
from core.search.records import Filters
from core.search.words import Texts, WordMatches, match_words
from core.store.marks import Marks
from core.store.table import to_seconds

_DAY = 24 * 60 * 60


class Marked:
    def __init__(self, catalogue: Catalogue, marks: Marks, earlier: "Marked | None" = None) -> None:
        self.catalogue = catalogue
        self.marks = marks
        self.stars = stars_of(catalogue.table, marks)
        self.verdicts, by_default = verdicts_of(catalogue.table, marks)
        # Most photos go unpicked in a review, which is no dislike of them.
        self.rejected = (self.verdicts < 0) & ~by_default
        self._keywords: Texts | None = None
        if earlier and earlier.catalogue is catalogue and earlier.marks.keywords == marks.keywords:
            self._keywords = earlier._keywords

    def with_words(self, text: str, *, unfinished: bool = False) -> WordMatches:
        catalogue, table = self.catalogue, self.catalogue.table
        if self._keywords is None:
            own, ids = self.marks.keywords, table.ids.tolist()
            keywords = list(map(own.get, ids, table.keywords))
            rows = np.repeat(np.arange(len(table)), list(map(len, keywords)))
            self._keywords = Texts.of(rows, list(chain.from_iterable(keywords)))
        fields = [self._keywords, catalogue.words, catalogue.places]
        return match_words(text, list(filter(None, fields)), len(table), unfinished=unfinished)

    def passing(self, filters: Filters) -> Flags:
        """An undated photo passes no filter on dates."""
        catalogue, table = self.catalogue, self.catalogue.table
        flags = np.ones(len(table), bool)
        if filters.roots is not None:
            flags &= catalogue.within(filters.roots)
        if filters.since:
            flags &= table.taken >= _midnight(filters.since)
        if filters.until:
            flags &= table.taken < _midnight(filters.until) + _DAY
        if filters.place.strip():
            places = [catalogue.places] if catalogue.places else []
            whole = match_words(filters.place, places, len(table)).complete
            begun = match_words(filters.place, places, len(table), unfinished=True).complete
            flags &= whole if whole.any() else begun
        if filters.people is not None:
            flags &= catalogue.has_people == filters.people
        if filters.keepers:
            flags &= self.verdicts > 0
        if filters.stars:
            flags &= self.stars >= filters.stars
        return flags


def _midnight(day: date) -> int:
    return to_seconds(datetime.combine(day, time()))

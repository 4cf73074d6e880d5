"""From a query to results: filter, score, reorder and collapse."""

from dataclasses import dataclass

import numpy as np

from core.curation.arrays import Flags, best_in_group
from core.search import ranking, relevance
from core.search.interests import Interests
from core.search.marked import Marked
from core.search.records import Answer, Filters, Query, Results
from core.search.relevance import SAME_PICTURE, Relevance
from core.search.topics import Topics
from core.store.table import PhotoTable, Rows
from core.vision.concepts import concepts
from core.vision.records import Floats

_FOR_YOU_PHOTOS = 300
_FOR_YOU_INTEREST = 0.2
_NOTICEABLE_LIFT = 0.01
_NOTICEABLE_PLACES = 3
_NOTICEABLE_RISE = 0.3  # of the way to the top
_NAME_FITS = 0.1
_MOST_EXPLAINED = 500


@dataclass(frozen=True, eq=False)
class _Scored:
    answer: Answer
    relevance: Relevance
    lifts: Floats | None = None
    wanted: Floats | None = None  # by topic: what the lifts came from


def answer(
    query: Query, text: Floats | None, marked: Marked, interests: Interests | None
) -> Results:
    """`text` is the embedding of the query's text. Without `interests`, results are neutral."""
    table, scope = marked.catalogue.table, marked.passing(query.filters)
    if query.interest is not None and interests:
        scope &= interests.membership(query.interest)[1]
    likeness = None
    if query.example is not None:
        likeness = relevance.cosines_to(query.example, table.embedding)
    if text is not None:
        scored = _by_text(query, text, likeness, marked, scope, interests)
    elif likeness is not None:
        scored = _Scored(Answer.MATCHES, relevance.to_example(likeness, scope))
    else:
        scored = _without_a_question(query, marked, scope, interests)

    plain = scored.relevance.scores
    scores = plain if scored.lifts is None else plain + scored.lifts
    rows = candidates = np.flatnonzero(scope if query.limit else scope & scored.relevance.matches)
    if query.limit and query.limit < len(rows):
        rows = np.sort(rows[np.argpartition(-scores[rows], query.limit)[: query.limit]])
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    ranked = scores[rows]
    lifted_by = _lifted_by(scored, rows, candidates, table, interests.topics) if interests else {}
    behind: dict[int, list[int]] = {}
    if query.collapse and not query.limit and len(rows) > 1:
        # The example would otherwise hide the very photos that are most like it.
        alone = np.zeros(len(rows), bool) if likeness is None else likeness[rows] > SAME_PICTURE
        places, shown, behind = _collapsed(rows, alone, marked)
        rows, ranked = rows[shown], ranked[places]
    if scored.answer is Answer.FOR_YOU and not query.limit:
        rows, ranked = rows[:_FOR_YOU_PHOTOS], ranked[:_FOR_YOU_PHOTOS]
    return Results(scored.answer, table, rows, ranked, lifted_by, behind)


def _by_text(
    query: Query,
    text: Floats,
    likeness: Floats | None,
    marked: Marked,
    scope: Flags,
    interests: Interests | None,
) -> _Scored:
    cosines = relevance.cosines_to(text, marked.catalogue.table.embedding)
    seen = relevance.to_text(text, cosines, scope)
    words = marked.with_words(query.text)
    if not ((seen.matches | words.complete) & scope).any():
        words = marked.with_words(query.text, unfinished=True)
    found = relevance.with_words(seen, words, scope)
    if likeness is not None:
        # An example already says which kind is meant.
        return _Scored(Answer.MATCHES, relevance.to_both(found, likeness))
    if not (interests and query.personal):
        return _Scored(Answer.MATCHES, found)
    topics = interests.topics
    topic_gate, photo_gate = ranking.gates(text, cosines, words.complete, topics.centroids)
    wanted = interests.weights * topic_gate
    lifts = ranking.FULL_LIFT * query.personal * photo_gate * topics.photos.spread(wanted)
    return _Scored(Answer.MATCHES, found, lifts, wanted)


def _without_a_question(
    query: Query, marked: Marked, scope: Flags, interests: Interests | None
) -> _Scored:
    everything = np.ones(len(scope), bool)
    if interests and query.interest is not None:
        share, _ = interests.membership(query.interest)
        return _Scored(Answer.MATCHES, Relevance(share * interests.merit, everything))
    unfiltered = query.filters == Filters(query.filters.roots)
    if interests and query.personal and unfiltered:
        photos = interests.topics.photos
        liked = (photos.spread(interests.weights) >= _FOR_YOU_INTEREST) & ~marked.rejected
        liked &= ~interests.muted[photos.topics[:, 0]]
        if (liked & scope).any():
            scores = ranking.for_you(photos, interests.weights, interests.merit * scope)
            return _Scored(Answer.FOR_YOU, Relevance(scores * liked, liked))
    order = np.argsort(np.nan_to_num(marked.catalogue.table.taken, nan=-np.inf)[::-1], stable=True)
    newness = np.empty(len(scope), np.float32)
    newness[len(scope) - 1 - order] = np.linspace(0, 1, len(scope))
    return _Scored(Answer.NEWEST, Relevance(newness, everything))


def _collapsed(rows: Rows, alone: Flags, marked: Marked) -> tuple[Rows, Rows, dict[int, list[int]]]:
    """Among `rows`: each burst's best match, and the frame shown: a keeper, else the best."""
    stacks, merit = marked.catalogue.stacks_among(rows, marked.marks.stacks)
    stacks = np.where(alone, stacks.max() + 1 + np.arange(len(rows)), stacks)
    _, first, stacks = np.unique(stacks, return_index=True, return_inverse=True)
    shown = best_in_group(stacks, marked.verdicts[rows], merit)
    ids = marked.catalogue.table.ids[rows]
    hidden = shown != np.arange(len(rows))
    behind: dict[int, list[int]] = {}
    for front, frame in zip(ids[shown[hidden]].tolist(), ids[hidden].tolist(), strict=True):
        behind.setdefault(front, []).append(frame)
    first.sort()
    return first, shown[first], behind


def _lifted_by(
    scored: _Scored, rows: Rows, candidates: Rows, table: PhotoTable, topics: Topics
) -> dict[int, str]:
    """The photos that stand well above their neutral place, and the interest that did it."""
    if scored.lifts is None or scored.wanted is None:
        return {}
    rows, plain = rows[:_MOST_EXPLAINED], scored.relevance.scores
    neutral_place = np.searchsorted(np.sort(-plain[candidates]), -plain[rows])
    rise = neutral_place - np.arange(len(rows))
    risen = rise >= np.maximum(_NOTICEABLE_PLACES, _NOTICEABLE_RISE * neutral_place)
    rows = rows[risen & (scored.lifts[rows] >= _NOTICEABLE_LIFT)]
    own, each = topics.photos.take(rows), np.arange(len(rows))
    causes = own.topics[each, (scored.wanted[own.topics] * own.shares).argmax(axis=1)]
    # The topic called "Dog" may hold a horse too, and must not call it a dog.
    subjects = np.array([concepts().names.index(name) for name in topics.subjects.tolist()])
    fits = concepts().shares(table.embedding[rows])[each, subjects[causes]] >= _NAME_FITS
    names = np.where(fits, np.array(topics.names)[causes], "")
    return dict(zip(table.ids[rows].tolist(), names.tolist(), strict=True))

"""The topic model, and each photo's place in it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.curation.arrays import Columns, are_among, blocks, widened
from core.search import lda
from core.search.vocabulary import Tags, Vocabulary, directions_of, tags_of
from core.store.table import Ids, PhotoTable, Rows
from core.vision.concepts import concepts
from core.vision.records import Floats

Keywords = Mapping[int, Sequence[str]]
Sampler = Callable[[NDArray[np.intp], int, int, int], Floats]

# The fit sees a sample, so it takes no longer for 100,000 photos than for this many.
_SAMPLE = 4000
_TOPIC_COUNTS = (24, 96)  # those that stay empty are dropped
_TOPICS_A_PHOTO = 3
_FOLDING_ROUNDS = 6
_REFIT_AT_CHANGE = 0.5
_SHOWN_TAGS = 3


@dataclass(frozen=True, eq=False)
class Mixtures(Columns):
    """The paper's w(t, d), for the few topics of each photo that are not negligible."""

    topics: NDArray[np.int16]  # strongest first
    shares: Floats

    def totals(self, count: int, weights: NDArray[Any] | None = None) -> Floats:
        """For each of `count` topics, how many photos it holds, each photo with its weight."""
        shares = self.shares if weights is None else self.shares * weights[:, None]
        return np.bincount(self.topics.ravel(), shares.ravel(), count).astype(np.float32)

    def spread(self, values: Floats) -> Floats:
        """For each photo, the mean of its topics' values."""
        return np.asarray(np.vecdot(values[self.topics], self.shares), np.float32)


@dataclass(frozen=True, eq=False)
class TopicModel(Vocabulary):
    word_chances: Floats  # φ1 and φ2: a column for each topic
    centroids: Floats  # the mean photo of each topic
    subjects: NDArray[np.str_]  # the concept that each topic shows most
    fitted_size: NDArray[np.int64]  # of the library at the time

    def __len__(self) -> int:
        return len(self.centroids)

    @classmethod
    def fit(
        cls,
        table: PhotoTable,
        keywords: Keywords,
        *,
        topics: int | None = None,
        seed: int = 0,
        sampler: Sampler = lda.count_words,
    ) -> Self:
        """The same photos and seed give the same model, wherever the files are."""
        # Ids are digests of the pictures, so the lowest are a fair sample.
        rows = np.argsort(table.ids)[:_SAMPLE]
        embeddings, tags = widened(table.embedding[rows]), tags_of(table, rows, keywords)
        vocabulary = Vocabulary.learn(embeddings, tags, seed)
        topics = topics or int(np.clip(round(2.4 * math.sqrt(len(rows))), *_TOPIC_COUNTS))
        documents = vocabulary.documents(embeddings, tags)
        counts = sampler(documents, vocabulary.size, topics, seed)

        # Each vocabulary has a distribution of its own within a topic, as in the paper.
        chances = np.vstack(
            [part / part.sum(axis=0) for part in np.split(counts, [len(vocabulary.visual_words)])]
        )
        members = _fold_in(chances, documents) ** 2
        # A topic that leads in no photo holds only stray words, from photos of every kind.
        used = np.unique(members.argmax(axis=1))
        members = members[:, used] / members[:, used].sum(axis=0)
        shown = members.T @ concepts().shares(embeddings).astype(np.float32)
        return cls(
            **vocabulary.arrays(),
            word_chances=chances[:, used],
            centroids=members.T @ embeddings,
            subjects=np.array(concepts().names)[shown.argmax(axis=1)],
            fitted_size=np.array(len(table)),
        )

    def mixtures(self, embeddings: NDArray[np.floating], tags: Tags | None = None) -> Mixtures:
        """Fold photos in, leaving the topics as they are."""
        tags = tags or [()] * len(embeddings)
        kept = min(_TOPICS_A_PHOTO, len(self))
        topics = np.empty((len(embeddings), kept), np.int16)
        shares = np.empty((len(embeddings), kept), np.float32)
        for block in blocks(len(embeddings)):
            documents = self.documents(widened(embeddings[block]), tags[block])
            mixture = _fold_in(self.word_chances, documents)
            topics[block] = np.argsort(-mixture, axis=1)[:, :kept]
            shares[block] = np.take_along_axis(mixture, topics[block], axis=1)
        return Mixtures(topics, shares / shares.sum(axis=1, keepdims=True))

    @cached_property
    def names(self) -> list[str]:
        """As on a label: "Dog", "Mountains". Several topics may share one."""
        bare = (each.removeprefix("a ").removeprefix("an ") for each in self.subjects.tolist())
        return [name[0].upper() + name[1:] for name in bare]

    @cached_property
    def directions(self) -> Floats:
        """How each topic differs from the library as a whole."""
        return directions_of(self.centroids - self.centre)

    def main_tags(self, topics: Rows) -> tuple[str, ...]:
        chances = self.word_chances[self.first_tag :, topics].max(axis=1, initial=0)
        best = np.argsort(-chances)[:_SHOWN_TAGS]
        return tuple(self.tags[best[chances[best] > 0.02]].tolist())


def _fold_in(word_chances: Floats, documents: NDArray[np.intp]) -> Floats:
    """Each document's topic proportions θ, by expectation maximisation."""
    # Padding is word -1: a last row that is equally likely in every topic.
    padded = np.vstack([word_chances, np.ones(word_chances.shape[1], np.float32)])
    chances, present = padded[documents], (documents >= 0).astype(np.float32)[..., None]
    mixture = np.ones((len(documents), word_chances.shape[1], 1), np.float32)
    for _ in range(_FOLDING_ROUNDS):
        mixture = mixture * (chances.mT @ (present / (chances @ mixture))) + 1e-4
    return np.asarray(mixture[..., 0] / mixture.sum(axis=1), np.float32)


@dataclass(frozen=True, eq=False)
class Topics(TopicModel):
    """A model together with the mixtures of a table's photos, row for row."""

    ids: Ids
    photo_topics: NDArray[np.int16]
    photo_shares: Floats
    folded_since: NDArray[np.int64]  # photos that arrived after the fit

    @classmethod
    def of(cls, model: TopicModel, table: PhotoTable, keywords: Keywords) -> Self:
        rows = np.arange(len(table))
        mixtures = model.mixtures(table.embedding, tags_of(table, rows, keywords))
        return cls(
            **model.arrays(),
            ids=table.ids,
            photo_topics=mixtures.topics,
            photo_shares=mixtures.shares,
            folded_since=np.array(0),
        )

    @property
    def photos(self) -> Mixtures:
        return Mixtures(self.photo_topics, self.photo_shares)

    @cached_property
    def sizes(self) -> Floats:
        return self.photos.totals(len(self))

    def covers(self, table: PhotoTable) -> bool:
        return np.array_equal(self.ids, table.ids)

    def is_outgrown_by(self, table: PhotoTable) -> bool:
        """Whether so many photos have come or gone that the topics should be found again."""
        arrived = self.folded_since + np.count_nonzero(~are_among(table.ids, self.ids))
        gone = self.fitted_size + arrived - len(table)
        return bool(max(arrived, gone) > _REFIT_AT_CHANGE * self.fitted_size)

    def following(self, table: PhotoTable, keywords: Keywords) -> Self:
        """For the rows of another table, with its new photos folded in."""
        order = np.argsort(self.ids)
        source = order[np.searchsorted(self.ids, table.ids, sorter=order) % len(order)]
        new = np.flatnonzero(self.ids[source] != table.ids)
        arrivals = self.mixtures(table.embedding[new], tags_of(table, new, keywords))
        topics, shares = self.photo_topics[source], self.photo_shares[source]
        topics[new], shares[new] = arrivals.topics, arrivals.shares
        return replace(
            self,
            ids=table.ids,
            photo_topics=topics,
            photo_shares=shares,
            folded_since=self.folded_since + len(new),
        )

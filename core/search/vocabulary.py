"""Photos as documents: visual words, detected concepts and people's own tags."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.curation.arrays import Record
from core.search.words import fold
from core.store.table import PhotoTable, Rows
from core.vision.concepts import concepts
from core.vision.records import Floats

Tags = Sequence[Sequence[str]]  # for each photo

_MOST_VISUAL_WORDS = 256
_FEW_VISUAL_WORDS = 23  # up to which each photo has its own, so that unlike ones share none
_CLUSTERING_ROUNDS = 8
# A word is repeated by its rank, so that the nearest counts most.
_VISUAL_RANKS = (0, 0, 0, 1, 1, 2, 3, 4, 5)
_CONCEPT_RANKS = (0, 0, 0, 0, 1, 1, 2, 3)
_TAGS_A_PHOTO = 2
_RAREST_TAG = 3
_COMMONEST_TAG = 0.25  # of the photos; a folder that holds them all says nothing
_MOST_TAGS = 1000


def tags_of(table: PhotoTable, rows: Rows, keywords: Mapping[int, Sequence[str]]) -> Tags:
    """Keywords, where `keywords` replace the files' own, and the name of the folder."""
    folded = cache(fold)
    folder_name = cache(lambda folder: fold(os.path.basename(folder)))
    return [
        (
            *map(folded, keywords.get(photo_id, table.keywords[row])),
            folder_name(table.paths[row].rpartition(os.sep)[0]),
        )
        for row, photo_id in zip(rows.tolist(), table.ids[rows].tolist(), strict=True)
    ]


@dataclass(frozen=True, eq=False)
class Vocabulary(Record):
    """Words are numbered: the visual words, then the concepts, then the tags."""

    centre: Floats  # the mean photo
    visual_words: Floats  # directions from the centre
    tags: NDArray[np.str_]  # those that best predict what a photo shows come first

    @classmethod
    def learn(cls, embeddings: Floats, tags: Tags, seed: int) -> Self:
        centre = embeddings.mean(axis=0)
        directions = directions_of(embeddings - centre)
        count = min(
            _MOST_VISUAL_WORDS, len(embeddings), max(_FEW_VISUAL_WORDS, len(embeddings) // 2)
        )
        return cls(centre, _cluster(directions, count, seed), _useful_tags(directions, tags))

    @property
    def first_tag(self) -> int:
        return len(self.visual_words) + len(concepts().names)

    @property
    def size(self) -> int:
        return self.first_tag + len(self.tags)

    def documents(self, embeddings: Floats, tags: Tags) -> NDArray[np.intp]:
        """A row of word numbers for each photo, padded with -1."""
        # Among few visual words, the sixth nearest is not near.
        near = [rank for rank in _VISUAL_RANKS if rank <= len(self.visual_words) // 12]
        visual = _ranked((embeddings - self.centre) @ self.visual_words.T, near)
        detected = _ranked(embeddings @ concepts().vectors.T, _CONCEPT_RANKS)
        number = {tag: n for n, tag in enumerate(self.tags.tolist(), start=self.first_tag)}
        tagged = np.full((len(tags), _TAGS_A_PHOTO), -1)
        for row, own in enumerate(tags):
            known = sorted({number[tag] for tag in own if tag in number})[:_TAGS_A_PHOTO]
            tagged[row, : len(known)] = known
        return np.hstack([visual, detected + len(self.visual_words), tagged])


def directions_of(vectors: NDArray[Any]) -> Floats:
    """Rows of unit length; a row of zeros stays as it is."""
    lengths = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return np.asarray(vectors / lengths, np.float32)


def _ranked(scores: Floats, ranks: Sequence[int]) -> NDArray[np.intp]:
    """For each row, the columns that hold its values of those ranks. Spoils `scores`."""
    rows, best = np.arange(len(scores)), []
    for _ in range(max(ranks) + 1):
        best.append(scores.argmax(axis=1))
        scores[rows, best[-1]] = -np.inf
    return np.column_stack([best[rank] for rank in ranks])


def _cluster(directions: Floats, count: int, seed: int) -> Floats:
    """Spherical k-means. Importing scikit-learn's would take longer than running this."""
    centres = np.random.default_rng(seed).choice(directions, count, replace=False)
    for _ in range(_CLUSTERING_ROUNDS):
        nearest = (directions @ centres.T).argmax(axis=1)
        members = (nearest == np.arange(count)[:, None]).astype(np.float32)
        centres = directions_of(members @ directions + 0.01 * centres)
    return centres


def _useful_tags(directions: Floats, tags: Tags) -> NDArray[np.str_]:
    """Tags in order of how alike their photos look, so that "zebra" comes before "nikon"."""
    counts = Counter(tag for own in tags for tag in dict.fromkeys(own))
    most = _COMMONEST_TAG * len(tags)
    usable = [tag for tag, count in counts.most_common() if tag and _RAREST_TAG <= count <= most]
    rows: dict[str, list[int]] = {tag: [] for tag in usable[:_MOST_TAGS]}
    for row, own in enumerate(tags):
        for tag in rows.keys() & own:
            rows[tag].append(row)

    def likeness(tag: str) -> float:
        total, count = directions[rows[tag]].sum(axis=0), len(rows[tag])
        return float(total @ total - count) / (count * (count + _RAREST_TAG))

    return np.array(sorted(rows, key=likeness, reverse=True), np.str_)

"""Tables made up from numbers, for what depends on times, places and vectors alone."""

import numpy as np

from core.curation.amount import Amount
from core.curation.features import features_of
from core.curation.general import shipped_general
from core.curation.grouping import group
from core.curation.layout import Layout
from core.curation.learner import Scores
from core.curation.ranking import rank
from core.curation.review import Review
from core.store.collections import Collection
from core.store.marks import Marks
from core.store.table import PhotoTable
from core.vision.concepts import concepts
from core.vision.records import Quality

NOON = 1_717_243_200
HOUR = 3600
ORDINARY = Quality(0.78, 0.55, 0.2, 0.45, 0, 0, 0.45, 0.04, 0.3, 0.5, 0.8, 0.5)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def looks(count, seed=0, near=None, cosine=0.99):
    """Unrelated embeddings, or ones that all have about this cosine to each other."""
    noise = unit(np.random.default_rng(seed).standard_normal((count, 768)))
    return noise if near is None else unit(cosine**0.5 * near + (1 - cosine) ** 0.5 * noise)


def table(embedding, **columns):
    count = len(embedding)
    random = np.random.default_rng(count)
    unknown = "taken utc_offset lat lon rating pick exposure_time exposure_bias aperture iso"
    # A nudge towards one harmless concept, so that no made-up photo passes for a document.
    known = concepts()
    embedding = unit(
        np.reshape(embedding, (-1, 768)) + 0.1 * known.vectors[known.names.index("a tree")]
    )
    values = {
        **{name: np.full(count, np.nan) for name in unknown.split()},
        "ids": np.arange(1, count + 1),
        "paths": [f"/album/{row:05}.jpg" for row in range(count)],
        "file_size": np.full(count, 3e6),
        "width": np.full(count, 4000.0),
        "height": np.full(count, 3000.0),
        "camera": [None] * count,
        "caption": [None] * count,
        "keywords": [()] * count,
        "faces": [()] * count,
        "perceptual_hash": random.integers(2**64, size=count, dtype=np.uint64),
        "quality": np.tile(np.float32(ORDINARY), (count, 1)),
        "embedding": embedding.astype(np.float16),
        "style": np.tile(shipped_general().centre[768:1536], (count, 1)).astype(np.float16),
    }
    for name, column in columns.items():
        old = values[name]
        values[name] = list(column) if isinstance(old, list) else np.array(column, old.dtype)
    return PhotoTable(**values)


def review_of(photos, score, amount, marks=None):
    """The product's selection from these scores."""
    marks, grouping = marks or Marks(), group(photos)
    scores = Scores.blank(len(photos))
    scores.parts[:, 0] = score
    none = np.zeros(len(photos), np.int8)
    merit = np.float32(score)
    ranking = rank(photos.ids, features_of(photos, grouping), grouping, scores, merit, none)
    layout, amount = Layout(photos, grouping, marks.stacks), Amount.parse(amount)
    collection = Collection(1, "Album", ("/album",))
    return Review.of(collection, layout, ranking, "", amount, marks, none > 0).resized(amount)

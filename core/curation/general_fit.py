"""Fitting a general model to many people's labels."""

import numpy as np

from core.curation.features import MEASURES, Features
from core.curation.general import General, side_by_side
from core.vision.concepts import concepts
from core.vision.records import Floats


def fit_general(features: Features, votes: Floats) -> General:
    """`votes` has a row for each person and a column for each photo: 1, 0, or NaN if unseen."""
    raw = side_by_side(features)
    centre = raw.mean(0)
    fam = np.repeat(range(4), [768, 768, len(concepts().names), len(MEASURES)])
    var = raw.var(0)
    scale = np.zeros(raw.shape[1], np.float32)
    for f, w in enumerate((0.5, 0.3, 0.1, 0.1)):
        scale[fam == f] = (w / var[fam == f].sum()) ** 0.5
    z = (raw - centre) * scale
    y = np.nanmean(votes, 0) - 0.2
    w = np.linalg.solve(z @ z.T + np.eye(len(z)), y) @ z
    return General(centre, scale, w.astype(np.float32), np.zeros((len(w), 0), np.float32))

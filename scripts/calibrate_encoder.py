"""Measure the image tower's activations, for its 8-bit conversion and its merging of tokens.

    python -m scripts.calibrate_encoder FOLDER...

Only a few numbers for each channel are kept. A few hundred varied photos are enough; use none that
the encoder is evaluated on. Raise `ENCODER_VERSION` after changing the result.
"""

import sys
from collections import defaultdict
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import fp32
from core.vision import towers
from core.vision.checkpoint import WIDTH
from core.vision.conversion import CALIBRATION
from core.vision.image_encoder import pixel_values
from core.vision.records import Floats
from core.vision.runtime import open_session
from tests.pictures import REAL_NAMES, real

_RIDGE = 1e-3


class Importance:
    """A ridge regression from a token in mid-network to the log of its share of the embedding."""

    def __init__(self) -> None:
        self._products = np.zeros((WIDTH, WIDTH + 1))
        self._count = 0

    def add(self, tokens: Floats, shares: Floats) -> None:
        normed = (tokens - tokens.mean(axis=1, keepdims=True)) / tokens.std(axis=1, keepdims=True)
        table = np.column_stack([normed, np.log(shares)])
        table -= table.mean(axis=0)  # tokens only ever compete within one photo
        self._products += table[:, :WIDTH].T @ table
        self._count += len(table)

    def fitted(self) -> Floats:
        covariance, target = np.hsplit(self._products / self._count, [WIDTH])
        return np.linalg.solve(covariance + _RIDGE * np.eye(WIDTH), target)[:, 0].astype(np.float32)


def main() -> None:
    paths = [path for folder in sys.argv[1:] for path in sorted(Path(folder).iterdir())]
    paths = [path for path in paths if path.suffix.lower() == ".jpg"]
    photos = chain(map(real, REAL_NAMES), (Image.open(path).convert("RGB") for path in paths))
    session = open_session(towers.image_tower(fp32.checkpoint(), expose=True))
    names = [output.name for output in session.get_outputs()]
    ranges = defaultdict(list)
    importances = {layer: Importance() for layer in towers.MERGES}
    for photo in photos:
        results = session.run(names, {"pixel_values": pixel_values(photo)})
        seen = {name: values[0] for name, values in zip(names, results, strict=True)}
        for name, values in seen.items():
            if name.endswith(("_in", "_out")):
                ranges[name].append((values.min(axis=0), values.max(axis=0)))
        for layer, importance in importances.items():
            importance.add(seen[f"{layer}.midway"], seen["pooling"].mean(axis=0))
    statistics = {f"{layer}.importance": each.fitted() for layer, each in importances.items()}
    for place, pairs in ranges.items():
        low, high = np.mean(pairs, axis=0)
        statistics[place] = np.stack([(high + low) / 2, (high - low) / 2])
    np.savez_compressed(CALIBRATION, **statistics)
    print(f"Wrote {CALIBRATION.name} from {len(REAL_NAMES) + len(paths)} photos.")


if __name__ == "__main__":
    main()

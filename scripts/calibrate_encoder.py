"""Measure the image tower's activations, for smoothing them before 8-bit conversion.

    python -m scripts.calibrate_encoder FOLDER...

Only a centre and a spread for each channel are kept. A few dozen varied photos are enough; use
none that the encoder is evaluated on. Raise `ENCODER_VERSION` after changing the result.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import fp32
from core.vision import towers
from core.vision.conversion import CALIBRATION
from core.vision.image_encoder import pixel_values
from core.vision.runtime import open_session
from tests.pictures import REAL_NAMES, real


def main() -> None:
    paths = [path for folder in sys.argv[1:] for path in sorted(Path(folder).iterdir())]
    inputs = [pixel_values(real(name)) for name in REAL_NAMES]
    inputs += [
        pixel_values(Image.open(path).convert("RGB"))
        for path in paths
        if path.suffix.lower() == ".jpg"
    ]
    session = open_session(towers.image_tower(fp32.checkpoint(), expose=True))
    places = [output.name for output in session.get_outputs() if output.name[0].isdigit()]
    ranges = defaultdict(list)
    for pixels in inputs:
        for place, values in zip(
            places, session.run(places, {"pixel_values": pixels}), strict=True
        ):
            ranges[place].append((values[0].min(axis=0), values[0].max(axis=0)))
    statistics = {}
    for place, pairs in ranges.items():
        low, high = np.mean(pairs, axis=0)
        statistics[place] = np.stack([(high + low) / 2, (high - low) / 2])
    np.savez_compressed(CALIBRATION, **statistics)
    print(f"Wrote {CALIBRATION.name} from {len(inputs)} photos.")


if __name__ == "__main__":
    main()

"""Write resources/ordinary_photos.npz: the mean and spread of the varied OASIS photos.

Run as `python -m scripts.measure_ordinary_photos` whenever the image encoder changes.
"""

import numpy as np

from benchmarks.data import SHARED_DATA, analysed
from core.search.ordinary import ORDINARY_PHOTOS_FILE, OrdinaryPhotos

AXES = 128


def main() -> None:
    embeddings = analysed(SHARED_DATA / "taste" / "oasis").embedding.astype(np.float32)
    mean = embeddings.mean(axis=0)
    _, lengths, directions = np.linalg.svd(embeddings - mean, full_matrices=False)
    axes = directions[:AXES] * lengths[:AXES, None] / np.sqrt(len(embeddings))
    ORDINARY_PHOTOS_FILE.write_bytes(OrdinaryPhotos(mean, axes.astype(np.float16)).to_bytes())
    print(f"Wrote the spread of {len(embeddings)} photos to {ORDINARY_PHOTOS_FILE}")


if __name__ == "__main__":
    main()

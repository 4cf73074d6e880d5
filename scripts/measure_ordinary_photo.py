"""Write resources/ordinary_photo.npy: the mean embedding of the varied OASIS photos.

Run as `python -m scripts.measure_ordinary_photo` whenever the image encoder changes.
"""

import numpy as np

from benchmarks.data import SHARED_DATA, analysed
from core.search.relevance import ORDINARY_PHOTO_FILE


def main() -> None:
    embeddings = analysed(SHARED_DATA / "taste" / "oasis").embedding
    np.save(ORDINARY_PHOTO_FILE, embeddings.mean(axis=0, dtype=np.float32))
    print(f"Wrote the mean of {len(embeddings)} photos to {ORDINARY_PHOTO_FILE}")


if __name__ == "__main__":
    main()

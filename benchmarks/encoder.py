"""The 8-bit encoders beside fp32: cosine, caption recall@1, processor time and P@20%.

The fp32 embeddings take several minutes the first time, and are kept.
"""

import csv
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import fp32
from benchmarks.data import CACHE, SHARED_DATA
from benchmarks.selection import TEST_SETS, analysed_panel, in_brief, raters_of
from core.curation.evaluation import KEEPSAKE, evaluate
from core.curation.panel import Votes
from core.vision import towers
from core.vision.conversion import CALIBRATION, TOKEN_WEIGHTS
from core.vision.image_encoder import ImageEncoder, pixel_values
from core.vision.models import Models
from core.vision.records import Floats
from core.vision.runtime import open_session, unit_length
from core.vision.text_encoder import TextEncoder

CAPTIONS = SHARED_DATA / "search" / "captions"
LANGUAGES = ("en", "de", "fr")
TIMED_PHOTOS = 20

Encode = Callable[[Image.Image], Floats]


def kept(name: str, compute: Callable[[], Floats]) -> Floats:
    path = CACHE / f"captions-fp32-{name}.npy"
    if not path.exists():
        np.save(path, compute())
    return np.load(path)


def exact_texts(encoder: TextEncoder, texts: Sequence[str]) -> Floats:
    session = open_session(fp32.text_tower())
    table = fp32.checkpoint().tensor(TOKEN_WEIGHTS)
    rows = [session.run(None, {"tokens": table[encoder.tokenise(text)][None]}) for text in texts]
    return unit_length(np.vstack([embedding for (embedding,) in rows]))


def embedder(tower: Path | bytes) -> Encode:
    session = open_session(tower)
    return lambda photo: unit_length(
        session.run(["embedding"], {"pixel_values": pixel_values(photo)})[0][0]
    )


def recall_at_1(texts: Floats, photos: Floats) -> float:
    return float(np.mean((texts @ photos.T).argmax(axis=1) == np.arange(len(texts))))


def seconds(encode: Encode, photos: Sequence[Image.Image]) -> float:
    times = []
    for photo in photos[:TIMED_PHOTOS]:
        start = time.thread_time()
        encode(photo)
        times.append(time.thread_time() - start)
    return float(np.median(times))


def report_selection() -> None:
    """Each tower's photos are ranked with a general model fitted to that tower's embeddings."""
    print("\n| P@20% at k = 0 / 1 / 4 | OASIS sets 3 and 4 | Architecture |\n|---|---|---|")
    for name, exact in {"fp32": True, "As shipped": False}.items():
        oasis, architecture = (
            analysed_panel(SHARED_DATA / "taste" / each / "labels.csv", exact=exact)
            for each in ("oasis", "architecture")
        )
        panels = raters_of(oasis, TEST_SETS), architecture
        cells = [in_brief(evaluate(panel, Votes.of(oasis), [KEEPSAKE])) for panel in panels]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    with (CAPTIONS / "captions.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    photos = [Image.open(CAPTIONS / "photos" / row["photo"]).convert("RGB") for row in rows]
    models = Models()
    models.prepare()
    images, words = ImageEncoder(models), TextEncoder(models)
    exact = embedder(fp32.image_tower())
    with np.load(CALIBRATION) as calibration:
        unmerged = embedder(towers.image_tower(fp32.checkpoint(), calibration, merges={}))

    def quick(photo: Image.Image) -> Floats:
        return images.encode(photo)[0]

    def report(name: str, encode: Encode, embeddings: Floats, texts: Floats) -> None:
        cosines = np.sum(embeddings * exact_photos, axis=1)
        recalls = [recall_at_1(part, embeddings) for part in np.split(texts, len(LANGUAGES))]
        figures = " | ".join(f"{x:.3f}" for x in (cosines.mean(), cosines.min(), *recalls))
        speed = seconds(exact, photos) / seconds(encode, photos)
        print(f"| {name} | {figures} | {speed:.1f}x |", flush=True)

    captions = [row[language] for language in LANGUAGES for row in rows]
    exact_photos = kept("photos", lambda: np.array([exact(photo) for photo in photos]))
    exact_captions = kept("texts", lambda: exact_texts(words, captions))
    quick_captions = words.encode(captions)

    print(f"| Towers | Mean cosine | Least cosine | {' | '.join(LANGUAGES)} | Image speed |")
    print("|---" * (4 + len(LANGUAGES)) + "|")
    report("fp32", exact, exact_photos, exact_captions)
    for name, encode in {"8-bit": unmerged, "8-bit with merging, as shipped": quick}.items():
        report(name, encode, np.array([encode(photo) for photo in photos]), quick_captions)
    cosine = np.sum(quick_captions * exact_captions, axis=1).mean()
    print(f"\n{len(photos)} photos. Mean cosine of the 8-bit text tower to fp32: {cosine:.4f}.")
    report_selection()


if __name__ == "__main__":
    main()

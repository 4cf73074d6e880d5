"""How well bursts are found, and whether the good frame leads them.

Thresholds were set on half of the `scenes` groups and on `albums/pairs`; the other half is tested.
"""

import argparse
import zlib
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageFilter

from benchmarks.data import CACHE, SHARED_DATA, analysed, library_of
from core.curation import frames
from core.curation.arrays import rank_in_group, renumbered
from core.curation.features import features_of
from core.curation.general import shipped_general
from core.curation.grouping import group
from core.library import Library

SCENES = SHARED_DATA / "scenes" / "photos"
FAULTS = ("blurred", "shaken", "dark", "blown")


def scene_of(path: str | Path) -> str:
    return Path(path).name[:4]


def is_tuning(path: str | Path) -> bool:
    return zlib.crc32(scene_of(path).encode()) % 2 == 0


def stacked_pairs(stack: np.ndarray) -> list[tuple[int, int]]:
    return list(zip(*np.nonzero(np.triu(stack[:, None] == stack, 1)), strict=True))


def spoil(image: Image.Image, fault: str, random: np.random.Generator) -> Image.Image:
    """With a strength drawn from slight to severe."""
    edge, pixels = max(image.size), np.asarray(image, np.float32)
    if fault == "blurred":
        return image.filter(ImageFilter.GaussianBlur(edge * random.uniform(0.002, 0.008)))
    if fault == "shaken":
        length = int(edge * random.uniform(0.01, 0.03)) | 1
        streak = np.zeros((length, length), np.float32)
        streak[length // 2] = 1
        turn = cv2.getRotationMatrix2D((length // 2, length // 2), random.uniform(0, 180), 1)
        streak = cv2.warpAffine(streak, turn, (length, length))
        pixels = cv2.filter2D(pixels, -1, streak / streak.sum())
    elif fault in ("dark", "blown"):
        pixels *= random.uniform(0.2, 0.5) if fault == "dark" else random.uniform(1.7, 2.8)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def twins(*, tuning: bool) -> Path:
    """One photo of each scene and its four spoiled twins, a second apart in random order."""
    folder = CACHE / f"twins-{'tuning' if tuning else 'test'}"
    if folder.exists():
        return folder
    partial = folder.with_suffix(".partial")
    partial.mkdir(exist_ok=True)
    random = np.random.default_rng(int(tuning))
    photos = [path for path in sorted(SCENES.glob("*00.jpg")) if is_tuning(path) == tuning]
    for day, path in enumerate(photos):
        image = Image.open(path).convert("RGB")
        for second, fault in enumerate(random.permutation(["good", *FAULTS])):
            # The hand moves a little between frames.
            left, top = (random.uniform(0, 0.02, 2) * image.size).astype(int)
            right, bottom = left + int(image.width * 0.98), top + int(image.height * 0.98)
            exif = Image.Exif()
            taken = datetime(2020, 1, 1, 12) + timedelta(days=day, seconds=second)
            details = exif.get_ifd(ExifTags.IFD.Exif)
            details[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
            frame = spoil(image.crop((left, top, right, bottom)), fault, random)
            frame.save(partial / f"{scene_of(path)}-{second}-{fault}.jpg", quality=92, exif=exif)
    return partial.rename(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="use the half for tuning")
    tuning = parser.parse_args().tuning
    print("| Measure | Result |\n|---|---|")

    table = analysed(SCENES)
    table = table.take([row for row, path in enumerate(table.paths) if is_tuning(path) == tuning])
    for name, taken in (("", table.taken), (", dates removed", np.full(len(table), np.nan))):
        pairs = stacked_pairs(group(replace(table, taken=taken)).bursts.stack)
        right = sum(scene_of(table.paths[a]) == scene_of(table.paths[b]) for a, b in pairs)
        print(f"| Stacked pairs that share a scene{name} | {right} of {len(pairs)} |")

    table = analysed(SHARED_DATA / "albums" / "pairs")
    prefixes = [Path(path).name[:2] for path in table.paths]
    pairs = stacked_pairs(group(table).bursts.stack)
    right = sum(prefixes[a] == prefixes[b] for a, b in pairs)
    known = len(prefixes) - len(set(prefixes))
    print(f"| Known pairs found | {right} of {known}, and {len(pairs) - right} others |")

    with Library(library_of(twins(tuning=tuning))) as library:
        review = library.curator.suggest(library.store.collections.all()[0])
        photos = library.store.photos.table_of(review.table.ids.tolist())
    faults = np.array([Path(path).stem.rpartition("-")[2] for path in review.table.paths])
    good = np.flatnonzero(faults == "good")
    winners = Counter(str(faults[review.frames(row)[0]]) for row in good)
    whole = [len(review.frames(row)) == 1 + len(FAULTS) for row in good]
    print(f"| The good frame leads its stack | {winners.pop('good')} of {len(good)} |")
    print(f"| Twins that led instead | {dict(winners) or 'none'} |")
    print(f"| All five frames in one stack | {sum(whole)} of {len(good)} |")
    print(f"| Spoiled twins suggested | {(review.keep & (faults != 'good')).sum()} |")

    # With two frames there is no majority to show which exposure was meant.
    scenes = np.array([scene_of(path) for path in review.table.paths])
    for fault in FAULTS:
        rows = np.flatnonzero((faults == "good") | (faults == fault))
        table, stack = photos.take(rows), renumbered(scenes[rows])
        features = features_of(table, group(table))
        traits = frames.traits_of(table, features, stack, shipped_general().looks(features))
        merit = traits @ frames.JUDGED_WEIGHTS
        wins = (rank_in_group(stack, merit)[faults[rows] == "good"] == 0).sum()
        print(f"| The good frame beats its {fault} twin alone | {wins} of {len(good)} |")


if __name__ == "__main__":
    main()

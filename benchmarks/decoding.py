"""How long loading a photo for a scan takes, beside its decoder's own time.

python -m benchmarks.decoding [FOLDER ...] [--repeats N]
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import pillow_heif
import rawpy
from PIL import Image

from core.photos import kinds
from core.photos.load import load_photo
from core.photos.pairing import pair
from core.photos.records import PhotoFiles, UnreadablePhotoError
from core.photos.walk import walk

DATA = Path(__file__).parents[2] / "shared" / "data"


def decode_jpeg(path: str) -> None:
    with Image.open(path) as image:
        image.load()


def decode_heif(path: str) -> None:
    file = pillow_heif.open_heif(path)
    file[file.primary_index].load()


def develop_raw(path: str) -> None:
    with rawpy.imread(path) as raw:
        raw.postprocess(half_size=True, use_camera_wb=True)


# Extensions, the least megapixels that count as a camera's file, and the decoder alone.
KINDS = {
    "JPEG; Pillow at full size": (kinds.JPEG, 5, decode_jpeg),
    "HEIC; libheif at full size": (kinds.HEIF, 5, decode_heif),
    "RAW; LibRaw at half size": (kinds.RAW, 0, develop_raw),
}


def cpu_seconds(work: Callable[[], object], repeats: int) -> float:
    """The least of several runs, over all threads, since the decoders start their own."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def measure(files: PhotoFiles, repeats: int) -> tuple[str, tuple[float, float, float]] | None:
    """The table row that a photo belongs to, with its megapixels and both times."""
    path = files.primary.path
    for name, (extensions, least_megapixels, decoder) in KINDS.items():
        if kinds.extension(path) in extensions:
            photo = load_photo(files)
            megapixels = photo.width * photo.height / 1e6
            if megapixels >= least_megapixels:
                return name + (", over 100 MP" if megapixels > 100 else ""), (
                    megapixels,
                    cpu_seconds(partial(decoder, path), repeats),
                    cpu_seconds(partial(load_photo, files), repeats),
                )
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", default=[DATA / "formats", DATA / "albums"])
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)

    rows = defaultdict(list)
    failed = 0
    for folder in arguments.folders:
        for files in (files for listing in walk(str(folder)) for files in pair(listing)[0]):
            try:
                if result := measure(files, arguments.repeats):
                    rows[result[0]].append(result[1])
            except (UnreadablePhotoError, rawpy.LibRawError):
                failed += 1

    print("| Files; decoder | Count | Mean MP | Decoder, CPU ms | Load, CPU ms | Load ÷ decoder |")
    print("|---|---|---|---|---|---|")
    for name, results in sorted(rows.items()):
        megapixels, alone, load = (
            sum(column) / len(results) for column in zip(*results, strict=True)
        )
        print(
            f"| {name} | {len(results)} | {megapixels:.1f} | {alone * 1000:.0f} "
            f"| {load * 1000:.0f} | {load / alone:.2f} |"
        )
    if failed:
        print(f"\n{failed} files could not be decoded and are left out.")


if __name__ == "__main__":
    main()

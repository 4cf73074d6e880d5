"""Camera-sized JPEGs for timing: 8 to 12 megapixels and 2 to 4 MB each."""

import io
import itertools
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps

from benchmarks.data import CACHE, SHARED_DATA

_SIZES = ((3264, 2448), (3648, 2736), (4000, 3000))


def camera_photos(count: int) -> Path:
    """A folder of distinct crops of the public albums, enlarged, with a sensor's grain added.

    The albums' own files are recompressed to a third of what cameras write, so decode too quickly.
    """
    folder = CACHE / f"camera-{count}"
    if not folder.exists():
        sources = sorted((SHARED_DATA / "albums").glob("*/*"))
        if not sources:
            raise SystemExit(f"This needs the public photos in {SHARED_DATA}.")
        partial = folder.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir()
        random = np.random.default_rng(0)
        for number, index in zip(range(count), itertools.cycle(random.permutation(len(sources)))):
            jpeg = _like_a_camera(sources[index], number, random)
            (partial / f"DSC_{number:04}.JPG").write_bytes(jpeg)
        partial.rename(folder)
    return folder


def _like_a_camera(source: Path, number: int, random: np.random.Generator) -> bytes:
    with Image.open(source) as opened:
        picture = ImageOps.exif_transpose(opened).convert("RGB")
    size = _SIZES[number % len(_SIZES)][:: 1 if picture.width >= picture.height else -1]
    picture = ImageOps.fit(picture, size, bleed=random.uniform(0, 0.08))
    grain = random.integers(-4, 5, (size[1], size[0], 1), dtype=np.int16)
    picture = Image.fromarray((np.asarray(picture) + grain).clip(0, 255).astype(np.uint8))
    exif = Image.Exif()
    taken = datetime(2024, 6, 1, 9) + timedelta(minutes=7 * number)
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
    for quality in range(88, 100):
        picture.save(jpeg := io.BytesIO(), "JPEG", quality=quality, exif=exif)
        if jpeg.tell() >= 2_200_000:
            break
    return jpeg.getvalue()

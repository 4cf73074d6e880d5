"""Pictures for tests: real photos that dependencies ship, and generated ones."""

from datetime import datetime
from importlib.resources import files

import numpy as np
from PIL import ExifTags, Image

_REAL = {
    "astronaut": ("skimage", "data/astronaut.png"),
    "cat": ("skimage", "data/chelsea.png"),
    "coffee": ("skimage", "data/coffee.png"),
    "rocket": ("skimage", "data/rocket.jpg"),
    "motorcycle": ("skimage", "data/motorcycle_left.png"),
    "galaxies": ("skimage", "data/hubble_deep_field.jpg"),
    "cameraman": ("skimage", "data/camera.png"),
    "coins": ("skimage", "data/coins.png"),
    "temple": ("sklearn", "datasets/images/china.jpg"),
    "flower": ("sklearn", "datasets/images/flower.jpg"),
}
REAL_NAMES = tuple(_REAL)


def real(name):
    package, path = _REAL[name]
    with (files(package) / path).open("rb") as file:
        return Image.open(file).convert("RGB")


def blotches(seed, size=(160, 120)):
    """A generated picture, different for each seed."""
    cells = np.random.default_rng(seed).integers(0, 256, (6, 8, 3), dtype=np.uint8)
    return Image.fromarray(cells).resize(size, Image.Resampling.BICUBIC)


def save(image, path, taken: datetime | None = None):
    path.parent.mkdir(parents=True, exist_ok=True)
    exif = Image.Exif()
    if taken:
        details = exif.get_ifd(ExifTags.IFD.Exif)
        details[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
    image.save(path, quality=90, exif=exif)
    return path


def real_album(folder):
    """Ten unrelated real photos, an hour apart."""
    for hour, name in enumerate(REAL_NAMES, start=8):
        save(real(name), folder / f"{name}.jpg", datetime(2024, 6, 1, hour))
    return folder

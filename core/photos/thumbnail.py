"""The small JPEG that stands for a photo in the grid, also while its drive is away."""

from io import BytesIO

import numpy as np
from PIL import Image

from core.photos.pixels import fitted
from core.photos.resample import halved, shrink

THUMBNAIL_EDGE = 400


def make_thumbnail(image: Image.Image) -> bytes:
    """Uncropped and never enlarged, from an RGB picture."""
    if max(image.size) > THUMBNAIL_EDGE:
        pixels = halved(np.asarray(image), fitted(image.size, THUMBNAIL_EDGE))
        image = Image.fromarray(shrink(pixels, THUMBNAIL_EDGE))
    file = BytesIO()
    image.save(file, "JPEG", quality=82, optimize=True)
    return file.getvalue()

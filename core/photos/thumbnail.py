"""The small JPEG that stands for a photo in the grid, also while its drive is away."""

import cv2
import numpy as np
from PIL import Image

from core.photos.pixels import fitted
from core.photos.resample import halved, shrink

THUMBNAIL_EDGE = 400
_SETTINGS = (cv2.IMWRITE_JPEG_QUALITY, 82, cv2.IMWRITE_JPEG_OPTIMIZE, 1)


def make_thumbnail(image: Image.Image) -> bytes:
    """Uncropped and never enlarged, from an RGB picture."""
    pixels = shrink(halved(np.asarray(image), fitted(image.size, THUMBNAIL_EDGE)), THUMBNAIL_EDGE)
    # Pillow would hold the interpreter lock while it encodes.
    _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), _SETTINGS)
    return jpeg.tobytes()

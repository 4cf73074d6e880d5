"""The small JPEG that stands for a photo in the grid, also while its drive is away."""

from io import BytesIO

from PIL import Image

from core.photos.decode import fit
from core.photos.pixels import reduction

THUMBNAIL_EDGE = 400


def make_thumbnail(image: Image.Image) -> bytes:
    """Uncropped and never enlarged, from an RGB picture."""
    if max(image.size) > THUMBNAIL_EDGE:
        image = fit(image.reduce(reduction(image.size, THUMBNAIL_EDGE)), THUMBNAIL_EDGE)
    file = BytesIO()
    image.save(file, "JPEG", quality=82, optimize=True)
    return file.getvalue()

"""The one path from a file to an upright sRGB picture, for analysis, viewing and export alike."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import numpy as np
from PIL import Image, PngImagePlugin, UnidentifiedImageError
from PIL.ExifTags import Base

from core.errors import KeepsakeError
from core.photos import bitmap, boxes, jpeg
from core.photos.colour import ADOBE_RGB, to_srgb
from core.photos.exif import Directory
from core.photos.kinds import is_raw
from core.photos.limits import MAX_PIXELS, MAX_SIDECAR_BYTES, photo_bytes, too_many_pixels
from core.photos.pixels import ColourTags, Decoded, Size, fitted
from core.photos.records import UnreadablePhotoError

# Pillow refuses at twice its setting. Its warnings about large pictures and odd tags are nothing
# that a user could act on.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2
PngImagePlugin.MAX_TEXT_CHUNK = MAX_SIDECAR_BYTES  # XMP and profiles outgrow the default
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def open_picture(path: str, long_edge: int | None = None) -> Image.Image:
    """The picture in RGB, sRGB and upright, with no tags: at full size, or at most `long_edge`.

    Safe to call from any thread. Raises `UnreadablePhotoError`.
    """
    with plain_reasons(), photo_bytes(path) as data:
        return finish(decode(data, path, long_edge), long_edge)


def decode(data: bytes, path: str, least_edge: int | None) -> Decoded:
    """Decode as cheaply as leaves a long edge of `least_edge`, or at full size for None."""
    if data.startswith(jpeg.SIGNATURE):
        return jpeg.decode(data, least_edge)
    brands = boxes.brands(data)
    if is_raw(path) or b"crx " in brands or Directory(BytesIO(data)).raw(Base.DNGVersion):
        from core.photos import raw

        return raw.decode(data, least_edge)
    if brands and brands.isdisjoint((b"avif", b"avis")):
        from core.photos import heif

        return heif.decode(data, least_edge)
    return bitmap.decode(data, least_edge)


def finish(decoded: Decoded, long_edge: int | None, quick: bool = False) -> Image.Image:
    """Fit, colour-manage and turn, using up `decoded.image`.

    `quick` resamples well enough only for a small step down.
    """
    image = decoded.image
    if long_edge and max(image.size) > long_edge:
        image = _resized(image, fitted(image.size, long_edge), quick)
    colour = decoded.colour
    if colour == ColourTags() and any(tags.exif.is_adobe_rgb for tags in decoded.tags):
        colour = ADOBE_RGB
    image = to_srgb(image, colour)
    if decoded.orientation in _TURNS:
        image = image.transpose(_TURNS[decoded.orientation])
    elif type(image) is not Image.Image:
        # A file's own object holds on to its bytes and its EXIF; this shares only the pixels.
        image = image._new(image.im)
    image.info = {}  # or saving it would carry over a position, a rotation or a profile
    return image


def _resized(image: Image.Image, size: Size, quick: bool) -> Image.Image:
    if quick and image.mode == "RGB":
        from core.photos.resample import quickly  # the window need not load OpenCV

        return Image.fromarray(quickly(np.asarray(image), size))
    return image.resize(size, Image.Resampling.BICUBIC)


@contextmanager
def plain_reasons() -> Iterator[None]:
    """Turn whatever reading or decoding raises into an `UnreadablePhotoError`."""
    try:
        yield
    except KeepsakeError:
        raise
    except Image.DecompressionBombError as error:
        raise too_many_pixels() from error
    except Exception as error:
        raise UnreadablePhotoError(_reason(error)) from error


def _reason(error: Exception) -> str:
    match error:
        case FileNotFoundError():
            return "The file is no longer there"
        case PermissionError():
            return "There is no permission to read the file"
        case MemoryError():
            return "There is not enough memory to open the picture"
        case UnidentifiedImageError():
            return "The file is damaged, or is not a kind of picture that Keepsake can read"
        case OSError(errno=int(), strerror=str(cause)):
            return f"The file cannot be read: {cause}"
    return "The file is damaged or cut short"

"""Decoding HEIC, HEIF and HIF."""

from io import BytesIO
from typing import Any

import cv2
import numpy as np
import pillow_heif
from PIL import Image
from PIL.ExifTags import Base

from core.photos import boxes, tags
from core.photos.exif import Exif
from core.photos.limits import room_to_decode
from core.photos.pixels import ColourTags, Decoded, reduction, simplify


def decode(data: bytes, least_edge: int | None) -> Decoded:
    file = pillow_heif.open_heif(BytesIO(data), remove_stride=False)
    primary = file[file.primary_index]
    info: dict[str, Any] = primary.info
    found = tags.from_info(info)
    size = primary.size
    reduced = None
    # Cameras embed a preview of about 1,600 pixels; phones' are mostly too small.
    if least_edge and max(info["thumbnails"], default=0) >= least_edge:
        with room_to_decode((max(info["thumbnails"]),) * 2, 9, data):
            reduced = _large_preview(data, least_edge)
    if reduced is None:
        # The decoder holds the picture twice, as YCbCr and as RGB.
        bytes_per_pixel = 12 if primary.has_alpha else 5 if info["bit_depth"] == 8 else 9
        with room_to_decode(size, bytes_per_pixel, data):
            reduced = _reduced(primary, least_edge)
            del file, primary  # frees the full picture before another thread takes its room
    codes = None
    if profile := info.get("nclx_profile"):
        codes = profile["color_primaries"], profile["transfer_characteristics"]
    return Decoded(
        reduced,
        size,
        _turn_left_to_make(data, found.exif, size),
        ColourTags(info.get("icc_profile"), codes),
        (found,),
    )


def _large_preview(data: bytes, least_edge: int) -> Image.Image | None:
    """A preview with the same crop, rotation and profile as the picture, if one is large enough."""
    image = pillow_heif.HeifImageFile(BytesIO(data))  # type: ignore[no-untyped-call]
    wanted = (least_edge, 1) if image.width >= image.height else (1, least_edge)
    return simplify(image, least_edge) if image.draft(None, wanted) else None


def _reduced(picture: Any, least_edge: int | None) -> Image.Image:
    factor = reduction(picture.size, least_edge)
    if picture.mode != "RGB" or factor == 1 or factor > min(picture.size):
        return simplify(picture.to_pillow(), least_edge)
    # Straight from the decoder's buffer: a Pillow copy would double the memory.
    buffer = picture.data
    width, height = (edge // factor for edge in picture.size)
    pixels = np.ndarray(
        (height * factor, width * factor, 3), np.uint8, buffer, strides=(picture.stride, 3, 1)
    )
    return Image.fromarray(cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA))


def _turn_left_to_make(data: bytes, exif: Exif, size: tuple[int, int]) -> int:
    """The decoder applies the file's own rotation. Early iPhone files have it only in EXIF."""
    if any(kind in (b"irot", b"imir") for kind, _ in boxes.primary_properties(data)):
        return 1
    shot = exif.details.get(Base.ExifImageWidth), exif.details.get(Base.ExifImageHeight)
    turned_by_converter = size[0] != size[1] and shot == size[::-1]
    return 1 if turned_by_converter else exif.orientation or 1

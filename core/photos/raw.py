"""Decoding camera RAW: the embedded preview where it is large enough, else through LibRaw."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from itertools import islice

import rawpy
from PIL import Image
from PIL.ExifTags import Base
from PIL.JpegImagePlugin import JpegImageFile

from core.photos import boxes, jpeg, tags, values
from core.photos.colour import SRGB
from core.photos.limits import room_to_decode
from core.photos.pixels import ColourTags, Decoded, reduction, simplify
from core.photos.records import Metadata, UnreadablePhotoError

# LibRaw's flip, 0 to 7, as an EXIF orientation.
_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)
# A full-size preview lacks the sensor's margins.
_NEARLY_FULL = 0.95
_MOST_PREVIEWS = 64
_DECODE_ERRORS = (OSError, SyntaxError, ValueError)


def decode(data: bytes, least_edge: int | None) -> Decoded:
    own = _own_tags(data)
    with rawpy.RawPy() as raw:
        try:
            raw.open_buffer(BytesIO(data))
        except rawpy.LibRawError:  # a camera that LibRaw does not know
            preview = _largest_preview(data, least_edge)
            orientation = own.exif.orientation or preview.orientation
            return replace(preview, orientation=orientation, tags=(own, *preview.tags))
        size, orientation = (raw.sizes.width, raw.sizes.height), _ORIENTATIONS[raw.sizes.flip % 8]
        picture = _main_preview(raw, least_edge)
        found = (own, *picture.tags) if picture else (own,)
        if not any(each.exif.details.text(Base.DateTimeOriginal) for each in found):
            found += (own._replace(maker=_maker_tags(raw, size, data)),)
        wanted = min(least_edge or max(size), max(size) * _NEARLY_FULL)
        if picture is None or max(picture.full_size) < wanted:
            try:
                developed = _develop(raw, size, least_edge, data)
                return Decoded(developed, size, orientation, SRGB, found)
            except (rawpy.LibRawError, UnreadablePhotoError):
                picture = picture or _largest_preview(data, least_edge)
    width, height = picture.full_size
    if orientation >= 5 and (width - height) * (size[0] - size[1]) < 0:
        size, orientation = size[::-1], 1  # the preview is stored upright
    return replace(picture, full_size=size, orientation=orientation, tags=found)


def _own_tags(data: bytes) -> tags.Tags:
    if data.startswith(b"FUJIFILM"):  # the tags are in a JPEG that the header points to
        file = BytesIO(data)
        file.seek(int.from_bytes(data[84:88]))
        with suppress(*_DECODE_ERRORS):
            return tags.from_info(JpegImageFile(file).info)
    return tags.from_cr3(data) if boxes.brands(data) else tags.from_tiff(BytesIO(data))


def _maker_tags(raw: rawpy.RawPy, size: tuple[int, int], data: bytes) -> Metadata:
    """For old formats without EXIF. rawpy unpacks the whole sensor before it tells these."""
    try:
        with room_to_decode(size, 2, data):
            other = raw.other
    except (rawpy.LibRawError, UnreadablePhotoError, OSError):
        return Metadata()
    known = bool(other.iso_speed)  # LibRaw has defaults for the rest
    return Metadata(
        taken=other.timestamp if other.timestamp.year > 1970 else None,
        lens=values.text(raw.lens.model),
        exposure_time=values.positive(other.shutter_speed) if known else None,
        aperture=values.positive(other.aperture) if known else None,
        iso=values.iso(other.iso_speed),
        focal_length=values.positive(other.focal_length),
    )


def _main_preview(raw: rawpy.RawPy, least_edge: int | None) -> Decoded | None:
    with suppress(rawpy.LibRawError, *_DECODE_ERRORS):
        preview = raw.extract_thumb()
        if isinstance(preview.data, bytes):
            return jpeg.decode(preview.data, least_edge)
        image = Image.fromarray(preview.data.squeeze())
        return Decoded(simplify(image, least_edge), image.size, 1, ColourTags(), ())
    return None


def _develop(
    raw: rawpy.RawPy, size: tuple[int, int], least_edge: int | None, data: bytes
) -> Image.Image:
    half = reduction(size, least_edge) >= 2
    with room_to_decode(size, 7 if half else 17, data):
        pixels = raw.postprocess(
            half_size=half, use_camera_wb=True, user_flip=0, gamma=(2.4, 12.92)
        )
        raw.close()
        return simplify(Image.fromarray(pixels.squeeze()), least_edge)


def _largest_preview(data: bytes, least_edge: int | None) -> Decoded:
    """The largest whole JPEG anywhere in the file, whatever the maker's layout."""
    file = BytesIO(data)
    found = []
    for start in islice(_occurrences(data, jpeg.SIGNATURE), _MOST_PREVIEWS):
        file.seek(start)
        with suppress(*_DECODE_ERRORS):
            width, height = JpegImageFile(file).size
            found.append((width * height, start))
    for _, start in sorted(found, reverse=True):
        with suppress(*_DECODE_ERRORS):
            return jpeg.decode(data[start:], least_edge)
    raise UnreadablePhotoError(
        "The RAW file is damaged or from a camera that is not supported, and has no preview"
    )


def _occurrences(data: bytes, pattern: bytes) -> Iterator[int]:
    at = -1
    while (at := data.find(pattern, at + 1)) >= 0:
        yield at

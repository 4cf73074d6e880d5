"""The JPEGs that exports make: gallery previews and sharing copies."""

from dataclasses import replace
from datetime import datetime
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageCms
from PIL.ExifTags import GPS, IFD, Base

from core.archive.description import Description
from core.photos.decode import decode, finish, plain_reasons
from core.photos.limits import photo_bytes
from core.photos.records import UnreadablePhotoError
from core.photos.resample import Pixels, shrink

_SRGB = 1
# A profile's header says when it was made, which would make each run's files differ.
_PROFILE_DATE = slice(24, 36)
_FIXED_DATE = bytes.fromhex("07d0 0001 0001 0000 0000 0000")


def read_pixels(path: str, long_edge: int) -> Pixels:
    """As `open_picture`, which spends as long on resampling as on decoding."""
    with plain_reasons(), photo_bytes(path) as data:
        decoded = decode(data, path, long_edge)
        if decoded.image.mode == "RGB" and max(decoded.image.size) > long_edge:
            smaller = shrink(np.asarray(decoded.image), long_edge)
            decoded = replace(decoded, image=Image.fromarray(smaller))
        return np.asarray(finish(decoded, long_edge))


def encode(pixels: Pixels, quality: int, exif: Image.Exif | None = None) -> bytes:
    """The same picture always gives the same bytes. Pillow would hold the interpreter lock."""
    tags = {cv2.IMAGE_METADATA_ICCP: _srgb_profile()}
    if exif:
        tags[cv2.IMAGE_METADATA_EXIF] = exif.tobytes().removeprefix(b"Exif\0\0")
    encoded, jpeg = cv2.imencodeWithMetadata(
        ".jpg",
        cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR),
        list(tags),
        [np.frombuffer(content, np.uint8) for content in tags.values()],
        [cv2.IMWRITE_JPEG_QUALITY, quality],
    )
    if not encoded:
        raise UnreadablePhotoError("The picture cannot be saved as a JPEG")
    return jpeg.tobytes()


def sharing_tags(description: Description, with_location: bool) -> Image.Exif:
    """The time, and the position if asked for. Nothing else is passed on."""
    exif = Image.Exif()
    details = exif.get_ifd(IFD.Exif)
    exif[Base.Orientation] = 1
    details[Base.ColorSpace] = _SRGB
    if description.taken:
        taken = datetime.fromisoformat(description.taken)
        details[Base.DateTimeOriginal] = f"{taken.year:04}:{taken:%m:%d %H:%M:%S}"
        if description.utc_offset is not None:
            details[Base.OffsetTimeOriginal] = description.offset_text
    if with_location and description.lat is not None and description.lon is not None:
        exif.get_ifd(IFD.GPSInfo).update(
            {
                GPS.GPSVersionID: bytes((2, 3, 0, 0)),
                GPS.GPSLatitudeRef: "N" if description.lat >= 0 else "S",
                GPS.GPSLatitude: _sexagesimal(description.lat),
                GPS.GPSLongitudeRef: "E" if description.lon >= 0 else "W",
                GPS.GPSLongitude: _sexagesimal(description.lon),
            }
        )
    return exif


def _sexagesimal(degrees: float) -> tuple[float, float, float]:
    minutes, seconds = divmod(round(abs(degrees) * 3600, 3), 60)
    return *divmod(minutes, 60), round(seconds, 3)


@cache
def _srgb_profile() -> bytes:
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    profile[_PROFILE_DATE] = _FIXED_DATE
    return bytes(profile)

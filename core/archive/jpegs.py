"""The JPEGs that exports make: gallery previews and sharing copies."""

from datetime import datetime
from functools import cache
from io import BytesIO

from PIL import Image, ImageCms
from PIL.ExifTags import GPS, IFD, Base

from core.archive.description import Description

_SRGB = 1
# A profile's header says when it was made, which would make each run's files differ.
_PROFILE_DATE = slice(24, 36)
_FIXED_DATE = bytes.fromhex("07d0 0001 0001 0000 0000 0000")


def encode(image: Image.Image, quality: int, exif: Image.Exif | None = None) -> bytes:
    """The same picture always gives the same bytes."""
    buffer = BytesIO()
    image.save(buffer, "JPEG", quality=quality, icc_profile=_srgb_profile(), exif=exif or b"")
    return buffer.getvalue()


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

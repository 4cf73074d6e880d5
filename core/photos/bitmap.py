"""Decoding PNG, WebP, AVIF, TIFF, GIF and BMP through Pillow. Of several frames, the first."""

from io import BytesIO

from PIL import Image

from core.photos import boxes, tags
from core.photos.limits import room_to_decode
from core.photos.pixels import ColourTags, Decoded, simplify

# The formats that may be opened, with the memory that each decoder needs for a pixel.
_BYTES_PER_PIXEL = {"PNG": 4.5, "TIFF": 4.5, "GIF": 4.5, "BMP": 4.5, "AVIF": 13, "WEBP": 16}


def decode(data: bytes, least_edge: int | None) -> Decoded:
    image = Image.open(BytesIO(data), formats=list(_BYTES_PER_PIXEL))
    is_tiff = image.format == "TIFF"
    bytes_per_pixel = _BYTES_PER_PIXEL[image.format or ""]
    with room_to_decode(image.size, bytes_per_pixel, data):
        image.load()  # a PNG's tags may come after its pixels
        info, full_size = image.info, image.size
        image = simplify(image, least_edge)  # type: ignore[assignment]
    found = tags.from_tiff(BytesIO(data)) if is_tiff else tags.from_info(info)
    return Decoded(
        image,
        full_size,
        # Pillow turns a TIFF as it loads, and gives an AVIF's own rotation as EXIF.
        1 if is_tiff else found.exif.orientation or 1,
        ColourTags(
            info.get("icc_profile"), boxes.colour_codes(data) if boxes.brands(data) else None
        ),
        (found,),
    )

"""Decoding JPEG, on its own or as a RAW file's preview, at the smallest scale that will do."""

from io import BytesIO

import numpy as np
from PIL.JpegImagePlugin import JpegImageFile

from core.photos import tags
from core.photos.limits import room_to_decode
from core.photos.pixels import ColourTags, Decoded, reduction, simplify

SIGNATURE = b"\xff\xd8\xff"
_END = b"\xff\xd9"
_AT_ONCE = 1 << 19


def decode(data: bytes, least_edge: int | None) -> Decoded:
    """The first picture only: later ones are gain maps, depth maps or the other eye."""
    file = BytesIO(data)
    image = JpegImageFile(file)
    image.decodermaxblock = _AT_ONCE  # the interpreter lock is taken again after each block
    start = file.tell()
    end = _find_end(data, start)
    if end < 0 and not any(data[-4096:]):
        raise OSError("the JPEG ends in the zeros of an unfinished download")
    # Some phones and scanners leave out only the end marker, which the decoder insists on.
    unfinished = end < 0 and not image.info.get("progressive")
    if unfinished:
        end = len(data)
        file.seek(end)
        file.write(_END)
    full_size = image.size
    found = tags.from_info(image.info)
    factor = reduction(full_size, least_edge)
    image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
    bytes_per_pixel = 4 * image.width / full_size[0] * image.height / full_size[1]
    if image.info.get("progressive"):  # every coefficient is held until the last scan
        bytes_per_pixel += 2 * len(image.getbands())
    with room_to_decode(full_size, bytes_per_pixel, data):
        image.load()
        if unfinished and _ends_in_grey(image):
            raise OSError("the JPEG is cut short")
        reduced = simplify(image, least_edge)
    return Decoded(
        reduced,
        full_size,
        found.exif.orientation or 1,
        ColourTags(image.info.get("icc_profile")),
        (found,),
        (repr(sorted(image.quantization.items())).encode(), memoryview(data)[start:end]),
    )


def _find_end(data: bytes, start: int) -> int:
    """As `bytes.find`, but four times quicker, and other threads can run meanwhile."""
    for offset in range(start, len(data), _AT_ONCE):
        part = np.frombuffer(memoryview(data)[offset : offset + _AT_ONCE + 1], np.uint8)
        found = (part[:-1] == _END[0]) & (part[1:] == _END[1])
        if found.any():
            return offset + int(found.argmax())
    return -1


def _ends_in_grey(image: JpegImageFile) -> bool:
    """The decoder fills whatever is missing with middle grey."""
    corner = image.crop((image.width - 1, image.height - 1, image.width, image.height))
    return set(corner.tobytes()) <= {127, 128}

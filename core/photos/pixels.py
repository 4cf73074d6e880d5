"""What every decoder hands over, and how its pixels become small, opaque and 8-bit."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image

from core.photos.tags import Tags

_DEEP_GREY = ("I", "F", "I;16", "I;16B", "I;16L", "I;16N")
_PLAIN = ("RGB", "L", "CMYK", "LAB")
_STRIP_PIXELS = 1_100_000


Size = tuple[int, int]  # width, height
Box = tuple[int, int, int, int]
Codes = tuple[int, int]  # primaries and transfer curve, as ITU-T H.273 numbers them


class ColourTags(NamedTuple):
    icc: bytes | None = None
    codes: Codes | None = None


@dataclass(frozen=True, slots=True)
class Decoded:
    """A picture as its file stores it: perhaps reduced, but not turned or colour-managed."""

    image: Image.Image  # RGB, L, CMYK or LAB
    full_size: Size  # before it is turned
    orientation: int  # as in EXIF: the turn that is still to be made
    colour: ColourTags
    tags: tuple[Tags, ...]  # the most trusted first
    # The compressed picture without its tags, where the format keeps them apart.
    stream: tuple[bytes | memoryview, ...] = ()

    def pixel_key(self) -> str:
        digest = hashlib.sha256(repr(self.full_size).encode())
        for part in self.stream or (self.image.tobytes(),):
            digest.update(part)
        return digest.hexdigest()


def reduction(size: Size, least_edge: int | None) -> int:
    """The largest whole factor that leaves the long edge at `least_edge` or more."""
    return max(1, max(size) // least_edge) if least_edge else 1


def fitted(size: Size, long_edge: int) -> Size:
    scale = long_edge / max(size)
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def strips(size: Size, factor: int = 1) -> list[Box]:
    """Bands whose height is a multiple of `factor`, for conversions that copy what they convert."""
    width, height = size
    rows = max(1, _STRIP_PIXELS // (width * factor)) * factor
    return [(0, top, width, min(top + rows, height)) for top in range(0, height, rows)]


def simplify(image: Image.Image, least_edge: int | None) -> Image.Image:
    """Reduce by a whole factor, to 8 bits a channel, with anything transparent laid on white."""
    factor = reduction(image.size, least_edge)
    if image.mode in _PLAIN and not image.has_transparency_data:
        return image.reduce(factor) if factor > 1 else image
    boxes = strips(image.size, factor)
    deep = image.mode in _DEEP_GREY
    white = _white_level(image, boxes) if deep else 255
    size = -(-image.width // factor), -(-image.height // factor)
    result = Image.new("L" if deep or image.mode in ("1", "L", "LA") else "RGB", size)
    for box in boxes:
        strip = _eight_bit(image.crop(box), white) if deep else _opaque(image.crop(box))
        result.paste(strip.reduce(factor), (0, box[1] // factor))
    return result


def _white_level(image: Image.Image, boxes: list[Box]) -> float:
    top = max(float(np.nan_to_num(np.asarray(image.crop(box))).max()) for box in boxes)
    if image.mode == "F" and top < 16:
        return 1.0
    # Scanners and microscopes leave their 8 to 12 bits unscaled, which would show as black.
    bits = int(top).bit_length()
    return float(2 ** (max(bits, 8) if bits <= 12 else max(bits, 16)) - 1)


def _eight_bit(strip: Image.Image, white: float) -> Image.Image:
    levels = np.nan_to_num(np.asarray(strip).astype(np.float32)) * (255 / white)
    return Image.fromarray(levels.clip(0, 255).round().astype(np.uint8))


def _opaque(strip: Image.Image) -> Image.Image:
    if not strip.has_transparency_data:
        return strip.convert("RGB")
    layer = strip.convert("RGBA")
    result = Image.new("RGB", strip.size, "white")
    result.paste(layer, mask=layer)
    return result

"""Converting a picture's colours to sRGB, by its ICC profile or its colour codes."""

from functools import lru_cache
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

from core.photos.pixels import Codes, ColourTags, strips

Floats = NDArray[np.floating]

# Codes of ITU-T H.273. It has none for Adobe RGB, which takes one that it leaves unused.
_BT709, _BT2020, _P3, _ADOBE = 1, 9, 12, -1
_LINEAR, _SRGB_CURVE, _PQ, _HLG = 8, 13, 16, 18
_SRGB_CODES = (_BT709, _SRGB_CURVE)
SRGB = ColourTags(codes=_SRGB_CODES)
ADOBE_RGB = ColourTags(codes=(_ADOBE, _ADOBE))
_PRIMARIES = {
    _BT709: ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06)),
    _BT2020: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),
    _P3: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),
    _ADOBE: ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06)),
}
_D65 = (0.3127, 0.3290)
_HDR_WHITE_NITS = 203  # ITU-R BT.2408
_HDR_RANGE = 8  # the brightest light that is kept apart, in multiples of white
_KNEE = 0.5
_LEVELS = np.linspace(0, 1, 256)


def to_srgb(image: Image.Image, colour: ColourTags) -> Image.Image:
    """An RGB picture, which may be the one given, changed in place.

    A picture with no profile, or a damaged one, is taken to be sRGB already.
    """
    codes = colour.codes or _SRGB_CODES
    if colour.icc and codes[1] not in (_PQ, _HLG) and image.mode != "LAB":
        meaning = _interpret(colour.icc, image.mode)
        if not isinstance(meaning, tuple):
            return meaning.apply(image)
        codes = meaning
    if image.mode != "RGB":
        image = image.convert("RGB")
    primaries, transfer = codes
    if primaries in (_BT2020, _P3, _ADOBE) or transfer in (_LINEAR, _PQ, _HLG):
        for box in strips(image.size):
            image.paste(_through_linear_light(image.crop(box), codes), box)
    return image


@lru_cache(maxsize=32)
def _interpret(icc: bytes, mode: str) -> Codes | ImageCms.ImageCmsTransform:
    """The codes of a common colour space that the profile behaves like, or else its transform.

    Look-up tables convert those spaces several times faster than LittleCMS does.
    """
    try:
        transform = ImageCms.buildTransform(
            BytesIO(icc),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            flags=ImageCms.Flags.NOCACHE,  # the cache is not safe to share between threads
        )
    except ImageCms.PyCMSError:
        return _SRGB_CODES
    if mode == "RGB":
        steps = np.arange(0, 256, 17, dtype=np.uint8)
        probe = Image.fromarray(np.stack(np.meshgrid(steps, steps, steps), -1).reshape(64, 64, 3))
        wanted = np.asarray(transform.apply(probe), int)
        for codes in (_SRGB_CODES, (_P3, _SRGB_CURVE), (_ADOBE, _ADOBE)):
            error = np.abs(np.asarray(to_srgb(probe.copy(), ColourTags(codes=codes))) - wanted)
            if error.mean() < 0.3 and error.max() <= 4:
                return codes
    return transform


def _through_linear_light(image: Image.Image, codes: Codes) -> Image.Image:
    import cv2

    to_light, matrix, to_levels = _coded_tables(*codes)
    light = cv2.transform(cv2.LUT(np.asarray(image), to_light), matrix)
    return Image.fromarray(cv2.LUT(light, to_levels))


@lru_cache(maxsize=8)
def _coded_tables(
    primaries: int, transfer: int
) -> tuple[NDArray[np.uint16], Floats, NDArray[np.uint8]]:
    hdr = transfer in (_PQ, _HLG)
    top = _HDR_RANGE if hdr else 1
    light = np.linspace(0, top, 65536)
    if hdr:  # highlights roll off instead of clipping
        over = np.maximum(light - _KNEE, 0)
        light = np.minimum(light, _KNEE) + (1 - _KNEE) * over / (over + 1 - _KNEE)
    levels = np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    source = primaries if primaries in _PRIMARIES else _BT709
    return (
        (np.minimum(_light(transfer) / top, 1) * 65535).round().astype(np.uint16),
        np.linalg.solve(_to_xyz(_BT709), _to_xyz(source)),
        (levels * 255).round().astype(np.uint8),
    )


def _light(transfer: int) -> Floats:
    """The linear light of each of the 256 levels, where 1 is white."""
    x = _LEVELS
    if transfer == _PQ:  # SMPTE ST 2084
        power = x ** (1 / 78.84375)
        ratio = np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)
        return np.asarray(ratio ** (1 / 0.1593017578125) * 10000 / _HDR_WHITE_NITS)
    if transfer == _HLG:  # ITU-R BT.2100, on a display of 1,000 nits
        scene = np.where(
            x <= 0.5, x**2 / 3, (np.exp((x - 0.55991073) / 0.17883277) + 0.28466892) / 12
        )
        return np.asarray(scene**1.2 * 1000 / _HDR_WHITE_NITS)
    if transfer == _ADOBE:
        return x ** (563 / 256)
    if transfer == _LINEAR:
        return x
    return np.where(x <= 0.04045, x / 12.92, ((x + 0.055) / 1.055) ** 2.4)


def _to_xyz(primaries: int) -> Floats:
    *columns, white = (np.array([x, y, 1 - x - y]) / y for x, y in (*_PRIMARIES[primaries], _D65))
    matrix = np.column_stack(columns)
    return np.asarray(matrix * np.linalg.solve(matrix, white))

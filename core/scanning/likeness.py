"""Comparing a picture with the perceptual hash of one that was analysed before."""

from io import BytesIO

from PIL import Image

# Resampling changes a few of the hash's 64 bits; a turn or another picture changes about half.
_MOST_BITS_CHANGED = 8


def looks_the_same(image: Image.Image, perceptual_hash: int) -> bool:
    import imagehash

    difference = int(str(imagehash.phash(image)), 16) ^ perceptual_hash
    return difference.bit_count() <= _MOST_BITS_CHANGED


def looks_turned(thumbnail: bytes, perceptual_hash: int) -> bool:
    image = Image.open(BytesIO(thumbnail))
    turns = (image.rotate(degrees, expand=True) for degrees in (90, 180, 270))
    return any(looks_the_same(turned, perceptual_hash) for turned in turns)

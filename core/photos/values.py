"""Turning tag values of any origin into clean ones. Whatever makes no sense becomes None."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")
# What cameras write where the owner's caption would go.
_STOCK_CAPTION = re.compile(
    r"(\w+ ){0,2}digital (still )?camera|sony dsc|samsung( csc)?|<.*samsung.*>|default|dav|dig|hdr"
    r"|cof|mde|sdr|rbt|oznor|oplus_\d+|exif_jpeg_\w+|dcim[\\/].*|created with gimp|untitled",
    re.IGNORECASE,
)


def text(value: object) -> str | None:
    if isinstance(value, bytes):
        # EXIF says ASCII and IPTC seldom says; programs write UTF-8 or Windows' Western encoding.
        value = value.partition(b"\0")[0]
        try:
            value = value.decode()
        except UnicodeDecodeError as error:
            value = error.object.decode("cp1252", "replace")
    if not isinstance(value, str):
        return None
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", value)).strip() or None


def caption(value: object) -> str | None:
    words = text(value)
    return None if not words or _STOCK_CAPTION.fullmatch(words) else words


def keywords(words: Iterable[object]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(text, words))))


def camera(make: object, model: object) -> str | None:
    """The model with its maker named once: "NIKON D750", "Apple iPhone 15"."""
    maker, name = text(make), text(model)
    if not maker or not name:
        return name or maker
    brand = maker.split()[0]
    return name if brand.lower() in name.lower() or "pentax" in name.lower() else f"{brand} {name}"


def number(value: Any) -> float | None:
    """From a number, a fraction as XMP writes it ("1/250"), or the first of several."""
    try:
        if isinstance(value, tuple):
            value = value[0]
        if isinstance(value, str) and "/" in value:
            top, bottom = value.split("/")
            value = float(top) / float(bottom)
        result = float(value)
    except (ArithmeticError, IndexError, TypeError, ValueError):
        return None
    return result if math.isfinite(result) else None


def positive(value: object) -> float | None:
    result = number(value)
    return result if result and 0 < result < 1e9 else None


def iso(value: object) -> int | None:
    return round(positive(value) or 0) or None


def rating(value: object) -> int | None:
    stars = number(value)
    return round(stars) if stars is not None and -1 <= stars <= 5 else None


def degrees(parts: Sequence[object], hemisphere: str | None) -> float | None:
    """From degrees, perhaps with minutes and seconds. Cameras write 0/0 for an unused part."""
    whole = number(parts[0]) if parts else None
    if whole is None:
        return None
    angle = abs(whole) + sum((number(part) or 0) / 60**n for n, part in enumerate(parts[1:3], 1))
    return -angle if whole < 0 or (hemisphere or "").upper().startswith(("S", "W")) else angle


def position(lat: float | None, lon: float | None) -> tuple[float, float] | None:
    """0, 0 is what devices write when they have no fix."""
    if lat is None or lon is None or abs(lat) > 90 or abs(lon) > 180 or lat == lon == 0:
        return None
    return lat, lon

"""Capture times as tags and file names spell them. Wall clock and offset stay apart."""

import re
from datetime import datetime, timedelta

# The wall clock, and minutes east of UTC if known.
Moment = tuple[datetime, int | None]

_TAG = re.compile(
    r"(\d{4})(?:[-:/.]?(\d\d)(?:[-:/.]?(\d\d)"
    r"(?:[T :]+(\d\d?)[:.]?(\d\d)(?:[:.]?(\d\d))?(?:[.,]\d+)?\s*(.*))?)?)?"
)
_OFFSET = re.compile(r"(?:GMT|UTC)?([-+])(\d\d?):?(\d\d)?")
_NAME = re.compile(
    r"(?<!\d)(?P<year>(?:19|20)\d\d)(?P<mark>[-_.]?)(\d\d)(?P=mark)(\d\d)"
    r"(?:(?:[-_ T.]{0,3}|,? [^\W\d]{1,3}(?: [^\W\d]{1,3})? )"  # "at", "um", "a las"
    r"(\d\d(?=\d{4})|\d\d?(?=[-_.:h ]))[-_.:h ]?(\d\d)[-_.:m ]?(\d\d)(?:\d{3})?"
    r"(?:\s?(?P<half>[AP]M)\b)?)?(?!\d)",
    re.IGNORECASE,
)
_UNIX_NAME = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_)(1\d{9})\d{3}(?!\d)")
_RANDOM_NAME = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-|(?=\d*[a-f])[0-9a-f]{16}", re.IGNORECASE)
_UNIX_ZERO = datetime(1970, 1, 1)
# What a clock that was never set gives.
_ZERO_DATES = (datetime(1, 1, 1), datetime(1899, 12, 30), datetime(1904, 1, 1), _UNIX_ZERO)


def parse(written: str | None, offset: str | None = None) -> Moment | None:
    """An EXIF, XMP or IPTC time. A date without a time is midnight."""
    match = _TAG.fullmatch(written or "")
    if not match:
        return None
    year, month, day, *clock, zone = match.groups()
    hour, minute, second = (int(part or 0) for part in clock)
    try:
        # Some phones count the hour after midnight as 24.
        taken = datetime(
            int(year), int(month or 1), int(day or 1), 0 if hour == 24 else hour, minute, second
        )
    except ValueError:
        return None
    return None if taken in _ZERO_DATES else (taken, _minutes_east(zone or offset or ""))


def from_name(name: str) -> Moment | None:
    """The time in a name such as IMG_20240601_101500.jpg or IMG-20240601-WA0003.jpg."""
    if unix := _UNIX_NAME.match(name):
        return _UNIX_ZERO + timedelta(seconds=int(unix[1])), 0
    if _RANDOM_NAME.match(name):
        return None
    for match in _NAME.finditer(name):
        year, mark, month, day, hour, minute, second, half = match.groups()
        # Eight bare digits may be a serial number, so they must at least be in the digital age.
        if not (1826 if mark else 1990) <= int(year) <= datetime.now().year + 1:
            continue
        if half:
            hour = int(hour) % 12 + (12 if half.upper() == "PM" else 0)
        date = f"{year}-{month}-{day}"
        # Pixel phones name their files in UTC.
        zone = "Z" if name.startswith("PXL_") else None
        if moment := parse(f"{date}T{hour}:{minute}:{second}", zone) or parse(date):
            return moment
    return None


def offset_between(wall_clock: datetime, utc: datetime) -> int | None:
    """The time zone that makes the two the same moment, if there is one."""
    seconds = (wall_clock - utc).total_seconds()
    minutes = round(seconds / 900) * 15
    return minutes if abs(seconds - minutes * 60) <= 60 and -720 <= minutes <= 840 else None


def _minutes_east(zone: str) -> int | None:
    if zone == "Z":
        return 0
    if not (match := _OFFSET.fullmatch(zone)):
        return None
    minutes = int(match[2]) * 60 + int(match[3] or 0)
    return None if minutes > 840 else -minutes if match[1] == "-" else minutes

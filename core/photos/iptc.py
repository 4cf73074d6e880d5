"""Reading IPTC's older binary form, which Picasa and early Photoshop wrote without XMP."""

from collections import defaultdict

from core.photos import dates, values
from core.photos.records import Metadata

_TITLE, _KEYWORD, _DATE, _TIME, _CAPTION = 5, 25, 55, 60, 120


def read(data: bytes) -> Metadata:
    fields = _application_record(data)

    def one(number: int) -> str:
        return values.text(next(iter(fields[number]), None)) or ""

    moment = dates.parse(f"{one(_DATE)}T{one(_TIME)}") or dates.parse(one(_DATE))
    return Metadata(
        # The offset is left out: the format demands one, so programs write +0000 for "unknown".
        taken=moment[0] if moment else None,
        caption=values.caption(one(_CAPTION)) or values.caption(one(_TITLE)),
        keywords=values.keywords(fields[_KEYWORD]),
    )


def _application_record(data: bytes) -> dict[int, list[bytes]]:
    """Each field is 0x1C, its record, its number, two bytes of length, and its value."""
    fields = defaultdict(list)
    at = 0
    while at + 5 <= len(data) and data[at] == 0x1C:
        end = at + 5 + int.from_bytes(data[at + 3 : at + 5])
        if data[at + 1] == 2:
            fields[data[at + 2]].append(data[at + 5 : end])
        at = end
    return fields

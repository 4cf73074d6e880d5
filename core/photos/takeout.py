"""Google Takeout's JSON sidecars: which photo one is named after, and what it holds."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from core.photos import values
from core.photos.records import Metadata

# A photo's name as far as the sidecar's name gives it, and the number of a repeated name.
Key = tuple[str, str]

_LONGEST_NAME = 46  # Takeout cuts a sidecar's name here, before "(1).json"
_SUPPLEMENT = "supplemental-metadata"
_NUMBERED = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
# The ending is in the language of the account.
_EDITED = re.compile(
    r"-(edited|effects|smile|mix|bearbeitet|bewerkt|editado|editada|editat|edytowane|ha editado"
    r"|modificato|modifié|muokattu|redigeret|redigerad|redigert|szerkesztett|upraveno|düzenlendi"
    r"|изменено|змінено|編集済み|已修改|已編輯|수정됨)(?=(\(\d+\))?$)"
)


def sidecar_key(stem: str) -> Key:
    """The key of a sidecar, from its lower-case name without ".json"."""
    name, number = _split_number(stem)
    start, dot, ending = name.rpartition(".")
    return (start if dot and _SUPPLEMENT.startswith(ending) else name), number


def photo_keys(stem: str, extension: str) -> Iterator[Key]:
    """The keys that a photo's own sidecar may have, likeliest first."""
    base, number = _split_number(stem)
    yield f"{stem}.{extension}", ""
    yield f"{base}.{extension}"[:_LONGEST_NAME], number
    yield f"{stem}.{extension}"[:_LONGEST_NAME], ""
    yield base, number


def unedited(stem: str) -> str:
    return _EDITED.sub("", stem)


def read(data: bytes) -> Metadata:
    """`taken` is in UTC. Raises ValueError for anything but a JSON object."""
    fields = json.loads(data)
    if not isinstance(fields, dict):
        raise ValueError("not a JSON object")
    if "photoTakenTime" not in fields and "geoData" not in fields:
        return Metadata()  # some other program's file
    taken = _time(fields)
    lat, lon = (
        _position(fields.get("geoData")) or _position(fields.get("geoDataExif")) or (None,) * 2
    )
    return Metadata(
        taken=taken,
        utc_offset=0 if taken else None,
        lat=lat,
        lon=lon,
        pick=True if fields.get("favorited") is True else None,
        caption=values.caption(fields.get("description")),
        keywords=values.keywords(_people(fields.get("people"))),
    )


def _split_number(stem: str) -> Key:
    match = _NUMBERED.fullmatch(stem)
    assert match
    return match[1], match[2] or ""


def _time(fields: dict[str, Any]) -> datetime | None:
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        if (seconds := int(fields["photoTakenTime"]["timestamp"])) not in (0, -1):
            return datetime(1970, 1, 1) + timedelta(seconds=seconds)
    return None


def _position(place: object) -> tuple[float, float] | None:
    if not isinstance(place, dict):
        return None
    return values.position(
        values.number(place.get("latitude")), values.number(place.get("longitude"))
    )


def _people(people: object) -> list[object]:
    if not isinstance(people, list):
        return []
    return [person.get("name") for person in people if isinstance(person, dict)]

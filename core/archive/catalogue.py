"""The archive's table of photos, for a spreadsheet."""

import csv
import re
from io import StringIO

from core.archive.ledger import Entry, Ledger, Role

_COLUMNS = (
    *("file", "origin", "collection", "taken", "utc_offset", "place", "latitude", "longitude"),
    *("selection", "rating", "keywords", "caption", "camera", "companions", "bytes", "sha256"),
)
# Where a spreadsheet could see a formula begin: at the start of a cell, and after a semicolon or
# a new line, at which it splits the row when it expects another separator than the comma.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(\s*)(?=[=+\-@＝＋－＠])")


def catalogue(ledger: Ledger) -> bytes:
    """With a byte order mark, without which Excel misreads accents."""
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    writer.writerows(map(_row, sorted(ledger.entries.values(), key=lambda e: e.original.path)))
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _row(entry: Entry) -> list[object]:
    about, original = entry.description, entry.original
    others = [item for item in entry.having(Role.ORIGINAL, Role.COMPANION) if item != original]
    cells = (
        *(original.path, original.origin, about.collection, about.taken),
        about.offset_text and f"UTC{about.offset_text}",
        entry.place,
        *(None if degrees is None else round(degrees, 6) for degrees in (about.lat, about.lon)),
        *(about.choice.wording, about.stars, "; ".join(about.keywords), about.caption),
        *(about.camera, "; ".join(item.path for item in others), original.size, original.sha256),
    )
    return [_as_text(cell) if isinstance(cell, str) else cell for cell in cells]


def _as_text(cell: str) -> str:
    cell = cell.replace("\0", "")
    guard = "'" if cell[:1].isspace() else ""
    return guard + _FORMULA.sub(r"\1'", cell)

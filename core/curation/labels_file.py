"""Reading a table of who kept which photo, as a script or a spreadsheet saves it."""

import csv
import io
import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from core.errors import KeepsakeError

COLUMNS = ("user", "collection", "photo", "selected")
_MOST_BYTES = 200_000_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SELECTED = {
    **dict.fromkeys(("true", "yes", "y", "x", "keep", "wahr", "vrai", "verdadero"), True),
    **dict.fromkeys(("false", "no", "n", "reject", "falsch", "faux", "falso"), False),
}


class Label(NamedTuple):
    user: str
    collection: str
    photo: str  # an absolute path
    selected: bool
    rating: float  # NaN where there is none


def read_labels(path: Path) -> list[Label]:
    """Photos are named relative to the file's own folder, and each must exist."""
    labels: dict[tuple[str, str, str], Label] = {}
    found: dict[str, str] = {}
    for line, cells in _rows(path):
        try:
            if empty := [column for column in COLUMNS if not cells.get(column)]:
                raise ValueError(f"the “{empty[0]}” cell is empty")
            user, collection, photo, selected = (cells[column] for column in COLUMNS)
            if photo not in found:
                found[photo] = _locate(path.parent, photo)
            rating = _number(cells["rating"], "rating") if cells.get("rating") else math.nan
            label = Label(user, collection, found[photo], _is_selected(selected), rating)
            if labels.setdefault(label[:3], label).selected != label.selected:
                raise ValueError(f"{user} has {photo} both selected and not selected")
        except ValueError as error:
            raise KeepsakeError(f"{path}, line {line}: {error}.") from error
    if not labels:
        raise KeepsakeError(f"{path} has no labels below its headings.")
    return list(labels.values())


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows below the headings, which also show what separates the cells."""
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise KeepsakeError(f"{path} could not be read: {error.strerror}.") from error
    if len(content) > _MOST_BYTES:
        raise KeepsakeError(f"{path} is larger than the {_MOST_BYTES // 10**6} MB limit.")
    text = str(from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best() or "")
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text.lstrip("\ufeff"), newline=None),
            delimiter=delimiter,
            skipinitialspace=True,
        )
        headings: list[str] = []
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                if set(COLUMNS) <= {cell.casefold() for cell in cells}:
                    headings = [cell.casefold() for cell in cells]
                elif headings and any(cells) and not (cells[0][:1] == "#" and not any(cells[1:])):
                    yield reader.line_num, dict(zip(headings, cells, strict=False))
        except csv.Error as error:
            if headings:
                raise KeepsakeError(f"{path}, line {reader.line_num}: {error}.") from error
        if headings:
            return
    raise KeepsakeError(
        f"{path} needs to be a CSV file with the headings user, collection, photo and selected."
    )


def _locate(folder: Path, photo: str) -> str:
    for spelling in (photo, photo.replace("\\", "/")):
        if os.path.isfile(folder / spelling):
            return os.path.realpath(folder / spelling)
    raise ValueError(f"there is no photo at {(folder / photo).absolute()}")


def _is_selected(cell: str) -> bool:
    if cell.casefold() in _SELECTED:
        return _SELECTED[cell.casefold()]
    if (number := _number(cell, "selected")) not in (0, 1):
        raise ValueError(f"“selected” must be 1 or 0, not “{cell}”")
    return bool(number)


def _number(cell: str, column: str) -> float:
    if cell.upper() in ("NA", "N/A", "#N/A", "NULL", "-"):
        return math.nan
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        raise ValueError(f"“{column}” must be a number, not “{cell}”") from None

"""`keepsake list`."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.common import JsonFlag, open_library, scanned
from app.cli.output import progress_bar, show
from core.errors import KeepsakeError

if TYPE_CHECKING:
    from core.library import Library


def list_photos(
    context: typer.Context,
    folder: Annotated[
        Path | None, typer.Argument(help="By default, the whole library.", readable=False)
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the facts about each photo, as last scanned."""
    with open_library(context) as library:
        roots = [os.path.realpath(folder)] if folder else None
        collections = library.store.collections
        known = collections.containing(roots[0]) if roots else collections.all()
        if folder and not known:
            roots = list(scanned(library, [folder])[0].roots)
        for collection in filter(library.is_half_read, known):
            with progress_bar() as progress:
                library.scan(collection, progress)
        rows = list(_facts(library, roots))
    if folder and not rows:
        raise KeepsakeError(f"There are no scanned photos in {folder.absolute()}.")
    show(rows, map(_line, rows), as_json=as_json)


def _facts(library: "Library", roots: Sequence[str] | None) -> Iterator[dict[str, Any]]:
    from core.curation.layout import read_layout

    files = library.store.photos.files(roots)
    layout = read_layout(library.store, roots)
    table = layout.table
    marks = library.store.revisions.marks(library.profile, table.row_of)
    grouping = layout.found.overruled(table, marks.stacks)
    bursts, events = grouping.burst.tolist(), grouping.event.tolist()
    # Identical files are one row of the table, and a burst of their own if they are in no other.
    next_burst = max(bursts, default=-1) + 1
    for photo_id, copies in Counter(file.photo_id for file in files).items():
        if copies > 1 and bursts[row := table.row_of[photo_id]] < 0:
            bursts[row], next_burst = next_burst, next_burst + 1
    for file in files:
        row, facts = table.row_of[file.photo_id], file.metadata
        faces, decision = table.faces[row], marks.decisions.get(file.photo_id)
        yield {
            "path": file.path,
            "width": file.width,
            "height": file.height,
            "taken": facts.taken and facts.taken.isoformat(timespec="seconds"),
            "lat": facts.lat,
            "lon": facts.lon,
            "rating": marks.stars.get(file.photo_id, facts.rating),
            "keywords": marks.keywords.get(file.photo_id, facts.keywords),
            "faces": None if faces is None else len(faces),
            "burst": None if bursts[row] < 0 else bursts[row],
            "event": events[row],
            "companions": [each.path for each in file.companions],
            "decision": decision and ("keep" if decision.keeps else "reject"),
        }


def _line(row: dict[str, Any]) -> str:
    taken = (row["taken"] or "undated").replace("T", " ")
    size = f"{row['width']}×{row['height']}"
    return f"{row['decision'] or '-':6}  {taken:19}  {size:>11}  {row['path']}"

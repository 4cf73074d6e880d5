"""`keepsake export`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.common import Folders, JsonFlag, open_library, scanned
from app.cli.output import progress_bar, say, show
from core.archive.records import DEFAULT_LONG_EDGE, LONG_EDGES, Form, Options
from core.wording import counted

if TYPE_CHECKING:
    from core.archive.selection import Selection
    from core.library import Library


def export(
    context: typer.Context,
    folders: Folders,
    to: Annotated[Path, typer.Option(metavar="DEST", help="Where the photos go.", readable=False)],
    form: Annotated[
        Form | None,
        typer.Option("--as", help="An archive by default; a ZIP if DEST ends in .zip."),
    ] = None,
    long_edge: Annotated[
        int | None,
        typer.Option(
            min=LONG_EDGES[0],
            max=LONG_EDGES[-1],
            metavar="PIXELS",
            help=f"The size of sharing copies; {DEFAULT_LONG_EDGE} by default.",
        ),
    ] = None,
    with_location: Annotated[
        bool, typer.Option("--with-location", help="Keep the GPS position in sharing copies.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Archive the keepers. Exporting to the same place again adds only what is new."""
    # A shell leaves the tilde of `--to=~/Archive`, which would make a folder called ~.
    to = to.expanduser()
    form = form or (Form.ZIP if to.suffix.lower() == ".zip" and not to.is_dir() else Form.ARCHIVE)
    if form is not Form.SHARING and (long_edge or with_location):
        raise typer.BadParameter("--long-edge and --with-location need --as sharing.")
    options = Options(form, long_edge or DEFAULT_LONG_EDGE, with_location)
    with open_library(context) as library:
        selection = _keepers(library, folders)
        if selection.unreviewed:
            say(f"The keepers include {counted(selection.unreviewed, 'unreviewed suggestion')}.")
        with progress_bar() as progress:
            report = library.archiver.export(selection, to, options, progress)
    lines = [
        f"{counted(report.copied, 'photo')} copied, {report.unchanged:,} already there, "
        f"{len(report.failed):,} failed: {report.location}",
        *(f"  {path}: {reason}" for path, reason in report.failed if reason != report.stopped),
    ]
    result = {
        "copied": report.copied,
        "unchanged": report.unchanged,
        "failed": [failure._asdict() for failure in report.failed],
        "location": str(report.location),
    }
    show(result, lines, as_json=as_json)
    if report.stopped:
        say(f"The export is not complete. {report.stopped}")
    if report.failed:
        raise typer.Exit(1)


def _keepers(library: "Library", folders: Sequence[Path]) -> "Selection":
    """A scan would quietly drop a keeper that is altered or gone, so its folder gets none."""
    archiver, collections = library.archiver, []
    for folder in folders:
        known = library.store.collections.find([str(folder.resolve())])
        if known:
            library.inherit_highlights(known)
        if known and not archiver.keepers_of([known]).is_all_there():
            collections.append(known)
        else:
            collections += scanned(library, [folder])
    return archiver.keepers_of(collections)

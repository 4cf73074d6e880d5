"""`keepsake write-picks`."""

import typer

from app.cli.common import Folders, JsonFlag, open_library, scanned
from app.cli.output import progress_bar, show


def write_picks(
    context: typer.Context,
    folders: Folders,
    as_json: JsonFlag = False,
) -> None:
    """Write your picks, stars and keywords to XMP sidecars beside the photos."""
    with open_library(context) as library:
        collections = scanned(library, folders)
        with progress_bar() as progress:
            report = library.archiver.write_picks(collections, progress)
    failed = [failure._asdict() for failure in report.failed]
    show(
        {"written": report.written, "unchanged": report.unchanged, "failed": failed},
        [report.verdict, *(f"  {path}: {reason}" for path, reason in report.failed)],
        as_json=as_json,
    )
    if report.failed:
        raise typer.Exit(1)

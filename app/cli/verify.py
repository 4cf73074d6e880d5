"""`keepsake verify`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import JsonFlag, open_library
from app.cli.output import progress_bar, say, show


def verify(
    context: typer.Context,
    archive: Annotated[Path, typer.Argument(metavar="DEST", readable=False)],
    repair: Annotated[
        bool, typer.Option("--repair", help="Put files back from the library's originals.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Check every file of an archive. Exits with 1 if any is damaged or missing."""
    with open_library(context) as library, progress_bar() as progress:
        report = library.archiver.verify(archive, progress)
        if repair:
            report = library.archiver.repair(report, progress)
    result = {
        "ok": report.ok,
        "damaged": report.damaged,
        "missing": report.missing,
        "repaired": report.repaired,
        "unfinished": report.unfinished,
        "unlisted": report.unlisted,
        "left_out": [failure._asdict() for failure in report.left_out],
        "location": str(report.location),
    }
    lines = [f"{report.location}: {report.verdict}"]
    lines += [f"  {state}: {path}" for state, path in report.findings()]
    show(result, lines, as_json=as_json)
    if report.repairable and not repair:
        say("Add --repair to mend it from the library's originals.")
    if not report.ok:
        raise typer.Exit(1)

"""`keepsake scan`."""

import typer

from app.cli.common import Folders, JsonFlag, open_library, scan_paths
from app.cli.output import show
from core.errors import KeepsakeError
from core.wording import counted


def scan(
    context: typer.Context,
    folders: Folders,
    as_json: JsonFlag = False,
) -> None:
    """Add folders as collections, or bring them up to date."""
    with open_library(context) as library:
        reports = scan_paths(library, folders)
        roots = [root for collection in reports for root in collection.roots]
        photos = library.store.photos.count(roots)
    if offline := [each.roots[0] for each, report in reports.items() if report.offline]:
        raise KeepsakeError(
            f"{', '.join(offline)} is offline or has moved; its photos and decisions are kept."
        )
    analysed = sum(report.analysed for report in reports.values())
    skipped = sorted({each for report in reports.values() for each in report.skipped})
    show(
        {"photos": photos, "analysed": analysed, "skipped": [each._asdict() for each in skipped]},
        [
            f"{counted(photos, 'photo')}, {analysed:,} newly read, {len(skipped):,} skipped",
            *(f"  {path}: {reason}" for path, reason in skipped),
        ],
        as_json=as_json,
    )

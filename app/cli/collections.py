"""`keepsake collections`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import JsonFlag, known_collection, open_library
from app.cli.output import progress_bar, say, show
from core.wording import counted

cli = typer.Typer()
Which = Annotated[Path, typer.Argument(metavar="COLLECTION", help="Its folder or its name.")]


@cli.callback(invoke_without_command=True)
def collections(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List, locate or remove collections."""
    if context.invoked_subcommand:
        return
    with open_library(context) as library:
        reviewed = library.store.revisions.reviewed_collections(library.profile)
        archived = library.archiver.archived()
        rows, lines = [], []
        for each in library.store.collections.all():
            photos = library.store.photos.count(each.roots)
            state = "reviewed" if each.id in reviewed else "new"
            state = "archived" if each.id in archived else state
            state = "offline" if library.is_offline(each) else state
            rows.append({"name": each.name, "paths": each.roots, "photos": photos, "state": state})
            lines.append(f"{state:9}{counted(photos, 'photo'):>15}  {each.name}  ({each.roots[0]})")
    show(rows, lines, as_json=as_json)


@cli.command()
def locate(context: typer.Context, which: Which, folder: Path) -> None:
    """Point a collection at the folder it has moved to."""
    with open_library(context) as library, progress_bar() as progress:
        collection = library.locate(known_collection(library, which), folder)
        report = library.scan(collection, progress)
    say(f"Found {counted(report.photos, 'photo')} of “{collection.name}” in {folder}.")


@cli.command()
def remove(context: typer.Context, which: Which) -> None:
    """Take a collection off the list. No file is touched."""
    with open_library(context) as library:
        collection = known_collection(library, which)
        library.remove(collection)
    say(f"Removed “{collection.name}”. Its files and your decisions are untouched.")

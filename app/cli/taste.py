"""`keepsake taste`: sharing a taste between libraries."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import JsonFlag, open_library
from app.cli.output import say, show
from core.wording import counted

cli = typer.Typer(help="Export your taste, or start from someone else's.", no_args_is_help=True)


@cli.command("export")
def export(context: typer.Context, file: Path, as_json: JsonFlag = False) -> None:
    """Write this profile's taste to a new FILE. It holds no photos, names or paths."""
    from core.curation.taste_file import write_taste
    from core.curation.training import gather
    from core.errors import KeepsakeError

    if file.exists():
        raise KeepsakeError(f"{file.absolute()} already exists. Choose another name.")
    with open_library(context) as library:
        count = write_taste(gather(library.store, library.profile)[0], file)
    line = f"Wrote {counted(count, 'choice')} to {file.absolute()}."
    show({"path": str(file.absolute()), "choices": count}, [line], as_json=as_json)


@cli.command("import")
def import_(
    context: typer.Context,
    file: Path,
    name: Annotated[str | None, typer.Option(help="Default: the name of the file.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Let every profile in this library learn from the taste in FILE."""
    from core.curation.taste_file import import_taste

    with open_library(context) as library:
        taste = import_taste(library.store, file, name)
    show({"name": taste.name}, [f"Imported “{taste.name}”."], as_json=as_json)


@cli.command("list")
def list_(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Name the imported tastes."""
    from core.store.tastes import Tastes

    with open_library(context) as library:
        names = [taste.name for taste in Tastes(library.store.database).all()]
    if not names:
        say("No tastes have been imported.")
    show([{"name": name} for name in names], names, as_json=as_json)


@cli.command("remove")
def remove(context: typer.Context, name: str, as_json: JsonFlag = False) -> None:
    """Forget an imported taste."""
    from core.store.tastes import Tastes

    with open_library(context) as library:
        Tastes(library.store.database).remove(name)
    show({"name": name}, [f"Removed “{name}”."], as_json=as_json)

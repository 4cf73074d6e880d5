"""The entry point: global options, the list of commands, and how failures end."""

import atexit
import gc
import io
import logging
import multiprocessing
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from app.cli import (
    collections,
    evaluate,
    export,
    listing,
    models,
    profiles,
    review,
    scan,
    search,
    taste,
    verify,
    write_picks,
)
from app.cli.common import GlobalOptions
from app.cli.output import say
from core.errors import KeepsakeError
from core.locations import default_library
from core.log import describe, start_logging

# Commands make many objects and few cycles. With Python's own, a fifth of `list` is collection.
_COLLECTION_THRESHOLDS = 50_000, 20, 100


class _FoldersOrCommand(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in self.commands and (os.sep in args[0] or os.path.exists(args[0])):
            args = ["open", *args]
        return super().resolve_command(ctx, args)


cli = typer.Typer(
    cls=_FoldersOrCommand,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    subcommand_metavar="[FOLDER... | COMMAND ...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)


@cli.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    library: Annotated[
        Path | None,
        typer.Option(
            envvar="KEEPSAKE_LIBRARY", metavar="DIR", help="Use the library in DIR.", readable=False
        ),
    ] = None,
    profile: Annotated[
        str | None, typer.Option(metavar="NAME", help="Act as this person; made on first use.")
    ] = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Find the photos worth keeping, and archive them. With no command, opens the window."""
    if version:
        from importlib.metadata import version as installed

        print(f"Keepsake {installed('keepsake-photos')}")
        raise typer.Exit
    library = library and library.expanduser()
    start_logging(library or default_library())
    context.obj = GlobalOptions(library, profile)
    if context.invoked_subcommand is None:
        _open_window(context)


@cli.command("open", hidden=True)
def _open_window(
    context: typer.Context, folders: Annotated[list[Path] | None, typer.Argument()] = None
) -> None:
    """Open the window on these folders."""
    for folder in folders or []:
        if not folder.exists():
            raise KeepsakeError(f"There is no folder at {folder.absolute()}.")
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise KeepsakeError("There is no screen for the window. `keepsake --help` lists commands.")
    from app.window.launch import launch

    options: GlobalOptions = context.obj
    raise typer.Exit(launch(options.library, options.profile, folders or []))


cli.command("scan")(scan.scan)
cli.command("list")(listing.list_photos)
cli.command("suggest")(review.suggest)
cli.command("decide")(review.decide)
cli.command("confirm")(review.confirm)
cli.command("undo")(review.undo)
cli.command("redo")(review.redo)
cli.command("search")(search.search)
cli.command("export")(export.export)
cli.command("verify")(verify.verify)
cli.command("write-picks")(write_picks.write_picks)
cli.command("evaluate")(evaluate.evaluate)
cli.command("models")(models.models)
cli.add_typer(collections.cli, name="collections")
cli.add_typer(search.interests_cli, name="interests")
cli.add_typer(profiles.cli, name="profiles")
cli.add_typer(taste.cli, name="taste")


def run(arguments: list[str] | None = None) -> None:
    """Exits with 0 when done, 1 on failure and 2 on wrong usage."""
    multiprocessing.freeze_support()
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
    atexit.register(gc.freeze)  # or the exit would search all that is loaded for cycles
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        cli(arguments, prog_name="keepsake")
    except Exception as error:
        if not isinstance(error, KeepsakeError):
            logging.getLogger(__name__).exception("The command failed")
        say(describe(error))
        sys.exit(1)

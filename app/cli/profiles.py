"""`keepsake profiles`."""

from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.common import JsonFlag, open_library
from app.cli.output import printable, say, show
from core.errors import KeepsakeError

if TYPE_CHECKING:
    from core.library import Library
    from core.store.profiles import Profile

cli = typer.Typer()
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


@cli.callback(invoke_without_command=True)
def profiles(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List, create, rename, reset or delete profiles."""
    if context.invoked_subcommand:
        return
    with open_library(context) as library:
        names = [profile.name for profile in library.store.profiles.all()]
    show([{"name": name} for name in names], names, as_json=as_json)


@cli.command()
def create(context: typer.Context, name: str) -> None:
    """Add a person with decisions and a taste of their own."""
    with open_library(context) as library:
        say(f"Created “{library.store.profiles.create(name).name}”.")


@cli.command()
def rename(context: typer.Context, name: str, new_name: str) -> None:
    """Change a profile's name."""
    with open_library(context) as library:
        renamed = library.store.profiles.rename(_named(library, name), new_name)
    say(f"Renamed to “{renamed.name}”.")


@cli.command()
def reset(context: typer.Context, name: str, yes: Yes = False) -> None:
    """Forget a profile's decisions and all it has learned."""
    with open_library(context) as library:
        library.store.profiles.reset(_sure_of(_named(library, name), yes))
    say(f"Reset “{name}”.")


@cli.command()
def delete(context: typer.Context, name: str, yes: Yes = False) -> None:
    """Delete a profile with its decisions."""
    with open_library(context) as library:
        library.store.profiles.delete(_sure_of(_named(library, name), yes))
    say(f"Deleted “{name}”.")


def _named(library: "Library", name: str) -> "Profile":
    if profile := library.store.profiles.find(name):
        return profile
    raise KeepsakeError(f"There is no profile called “{name}”.")


def _sure_of(profile: "Profile", yes: bool) -> "Profile":
    if not yes:
        question = f"Forget every decision of “{printable(profile.name)}”?"
        typer.confirm(question, abort=True, err=True)
    return profile

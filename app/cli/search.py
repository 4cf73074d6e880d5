"""`keepsake search` and `keepsake interests`."""

import os
from calendar import monthrange
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.common import JsonFlag, known_collection, open_library, scanned
from app.cli.output import progress_bar, say, show
from core.wording import counted

if TYPE_CHECKING:
    from core.library import Library

interests_cli = typer.Typer()
Name = Annotated[str, typer.Argument(help="As `keepsake interests` lists it.")]
_DATE = "YYYY[-MM[-DD]]"
_NO_PHOTOS = "The library has no photos yet. Add some with `keepsake scan FOLDER`."


def _period(text: str) -> tuple[date, date]:
    """The first and last day of a year, a month or a day."""
    try:
        match [int(part) for part in text.split("-")]:
            case [year] if year >= 1000:
                return date(year, 1, 1), date(year, 12, 31)
            case [year, month] if year >= 1000:
                return date(year, month, 1), date(year, month, monthrange(year, month)[1])
            case [year, month, day] if year >= 1000:
                return date(year, month, day), date(year, month, day)
    except (ValueError, OverflowError):
        pass
    raise typer.BadParameter(f"{text!r} is not a date like 2024, 2024-06 or 2024-06-30.")


def search(
    context: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]")] = None,
    like: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Photos like this picture.")
    ] = None,
    folder: Annotated[
        Path | None, typer.Option("--in", metavar="FOLDER", help="Only this folder or collection.")
    ] = None,
    plain: Annotated[bool, typer.Option("--plain", help="Ignore your interests.")] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The N best photos, however weak.")
    ] = None,
    since: Annotated[str | None, typer.Option(metavar=_DATE, help="Taken then or later.")] = None,
    until: Annotated[str | None, typer.Option(metavar=_DATE, help="Taken then or before.")] = None,
    place: Annotated[str, typer.Option(metavar="NAME", help="A town, region or country.")] = "",
    people: Annotated[
        bool | None, typer.Option("--people/--no-people", help="With or without people.")
    ] = None,
    keepers: Annotated[bool, typer.Option("--keepers", help="Only photos you keep.")] = False,
    stars: Annotated[int, typer.Option(min=0, max=5, metavar="N", help="At least N stars.")] = 0,
    interest: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this interest.")
    ] = None,
    every_frame: Annotated[
        bool, typer.Option("--every-frame", help="List each frame of a burst.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Find photos by what they show, their words, or an example."""
    first, last = _period(since)[0] if since else None, _period(until)[1] if until else None
    if first and last and first > last:
        raise typer.BadParameter("--since is later than --until.")
    from core.search.records import Answer, Filters, Query

    with open_library(context) as library:
        roots = _roots(library, folder) if folder else None
        text, searcher = " ".join(words or []), library.searcher
        if (text or like) and not library.models.ready and library.store.collections.all():
            with progress_bar() as progress:
                library.models.prepare(progress)
        results = searcher.search(
            Query(
                text,
                searcher.example_of(like.absolute()) if like else None,
                interest,
                Filters(roots, first, last, place, people, keepers, stars),
                0 if plain else searcher.personal(),
                limit,
                collapse=not every_frame,
            )
        )
        paths = [results.library.paths[row] for row in results.rows.tolist()]
        if roots:
            # A picture may have copies elsewhere; the one asked for is in this folder.
            inside = dict(reversed(library.store.photos.paths(roots)))
            paths = [inside.get(*each) for each in zip(results.photo_ids, paths, strict=True)]

    if results.answer is Answer.EMPTY_LIBRARY:
        say(_NO_PHOTOS)
    elif not results:
        say("No photos match." + (" --limit N lists the nearest." if text or like else ""))
    elif results.answer is not Answer.MATCHES:
        say("For you:" if results.answer is Answer.FOR_YOU else "Newest first:")
    rows, lines = [], []
    for photo_id, path, score in zip(
        results.photo_ids, paths, results.scores.tolist(), strict=True
    ):
        lifted_by, frames = results.lifted_by.get(photo_id), len(results.behind.get(photo_id, ()))
        lifted_by = "your interests" if lifted_by == "" else lifted_by
        rows.append({"path": path, "score": round(score, 6), "lifted_by": lifted_by})
        notes = f"  (+{counted(frames, 'frame')})" if frames else ""
        notes += f"  (lifted by {lifted_by})" if lifted_by else ""
        lines.append(f"{score:6.3f}  {path}{notes}")
    show(rows, lines, as_json=as_json)


def _roots(library: "Library", folder: Path) -> tuple[str, ...]:
    """A folder that the library does not know yet is scanned first."""
    resolved = (os.path.realpath(folder),)
    if library.store.photos.count(resolved):
        return resolved
    if folder.exists():
        return scanned(library, [folder])[0].roots
    return known_collection(library, folder).roots


@interests_cli.callback(invoke_without_command=True)
def interests(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List, boost or mute the interests that order your searches."""
    if context.invoked_subcommand:
        return
    with open_library(context) as library:
        found = library.searcher.interests()
    if not found:
        say(_NO_PHOTOS)
    rows = [
        {
            "name": each.name,
            "weight": round(each.weight, 3),
            "stance": each.stance,
            "photos": each.photos,
            "tags": each.tags,
        }
        for each in found
    ]
    lines = (
        f"{each.weight:4.2f}  {each.stance:8}{counted(each.photos, 'photo'):>14}  {each.name}"
        + (f"  ({', '.join(each.tags)})" if each.tags else "")
        for each in found
    )
    show(rows, lines, as_json=as_json)


@interests_cli.command()
def boost(context: typer.Context, name: Name) -> None:
    """Show more of an interest."""
    _set_stance(context, name, "boosted")


@interests_cli.command()
def mute(context: typer.Context, name: Name) -> None:
    """Stop an interest from lifting results."""
    _set_stance(context, name, "muted")


@interests_cli.command()
def reset(context: typer.Context, name: Name) -> None:
    """Take back a boost or a mute."""
    _set_stance(context, name, "normal")


@interests_cli.command("clear-history")
def clear_history(context: typer.Context) -> None:
    """Forget opened results, boosts and mutes."""
    with open_library(context) as library:
        library.searcher.clear_history()
    say("Forgot opened results, boosts and mutes. Your keeps and stars still count.")


def _set_stance(context: typer.Context, name: str, stance: str) -> None:
    from core.search.records import Stance

    with open_library(context) as library:
        library.searcher.set_stance(name, Stance(stance))
    say(f"“{name}” is now {stance}.")

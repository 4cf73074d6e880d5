"""`keepsake suggest`, `decide`, `confirm`, `undo` and `redo`."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.common import Folder, JsonFlag, open_library, scanned
from app.cli.output import printable, show
from core.errors import KeepsakeError
from core.wording import counted

if TYPE_CHECKING:
    from core.curation.review import Review
    from core.store.revisions import Change


class Verb(StrEnum):
    KEEP = "keep"
    REJECT = "reject"
    CLEAR = "clear"


def suggest(
    context: typer.Context,
    folder: Folder,
    keep: Annotated[str, typer.Option(metavar="20%|N", help="How many to keep.")] = "20%",
    as_json: JsonFlag = False,
) -> None:
    """Rank a folder's photos, best first, and mark the keepers."""
    from core.curation.amount import Amount

    try:
        amount = Amount.parse(keep)
    except KeepsakeError as error:
        raise typer.BadParameter(printable(str(error)), param_hint="--keep") from error
    with open_library(context) as library:
        [collection] = scanned(library, [folder])
        review = library.curator.suggest(collection, amount)
        files = library.store.photos.paths(collection.roots)
    rows = sorted(_ranked(review, files), key=lambda row: (not row["keep"], -row["score"]))
    lines = (
        f"{'keep' if row['keep'] else '':4}  {row['score']:5.2f}  {row['path']}  "
        f"({'; '.join(row['reasons'])})"
        for row in rows
    )
    show(rows, lines, as_json=as_json)


def _ranked(review: "Review", files: Sequence[tuple[int, str]]) -> Iterator[dict[str, Any]]:
    """Of identical files only one is suggested, but a decision on the picture holds for all."""
    reasons, lowest = review.all_reasons(), float(review.score.min())
    scores, keeps, verdicts = review.score.tolist(), review.keep.tolist(), review.verdicts.tolist()
    for photo_id, path in files:
        row = review.table.row_of[photo_id]
        shown = review.table.paths[row]
        stands_in = path == shown or bool(verdicts[row])
        copy = [] if path == shown else [f"the same picture as {shown}"]
        yield {
            "path": path,
            "score": round(scores[row] if stands_in else lowest, 6),
            "keep": stands_in and keeps[row],
            "reasons": copy or [reason.text for reason in reasons[row]],
        }


def decide(
    context: typer.Context,
    verb: Annotated[Verb, typer.Argument(metavar="keep|reject|clear")],
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", readable=False)],
    as_json: JsonFlag = False,
) -> None:
    """Keep or reject photos, or take a decision back."""
    keep = {Verb.KEEP: True, Verb.REJECT: False, Verb.CLEAR: None}[verb]
    with open_library(context) as library:
        change = library.curator.decide([library.photo_at(path) for path in paths], keep)
    _show_change("Saved", change, as_json)


def confirm(
    context: typer.Context,
    folder: Folder,
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[--only PATH...]", readable=False)
    ] = None,
    only: Annotated[bool, typer.Option("--only", help="Keep exactly these photos.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """End a folder's review, and learn from all of it."""
    if only != bool(paths):
        raise typer.BadParameter("give one folder, then --only and the photos to keep.")
    with open_library(context) as library:
        [collection] = scanned(library, [folder])
        review = library.curator.open(collection)
        chosen = {library.photo_at(path): path for path in paths or []}
        for photo_id, path in chosen.items():
            if photo_id not in review.table.row_of:
                raise KeepsakeError(f"{path} is not a photo of {folder}.")
        review = review.with_change(library.curator.confirm(review, chosen if only else None))
        library.curator.retrain()
    kept, photos = int(review.keep.sum()), len(review.table)
    lines = [f"Kept {kept:,} of {counted(photos, 'photo')}, and learned from them."]
    show({"photos": photos, "kept": kept}, lines, as_json=as_json)


def undo(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Take back the last action, from the window or a command."""
    with open_library(context) as library:
        _show_change("Undone", library.curator.undo(), as_json)


def redo(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Do again what undo took back."""
    with open_library(context) as library:
        _show_change("Redone", library.curator.redo(), as_json)


def _show_change(outcome: str, change: "Change | None", as_json: bool) -> None:
    if change is None:
        raise KeepsakeError(f"Nothing can be {outcome.lower()}.")
    result = {"action": change.label, "photos": len(change.photo_ids)}
    show(result, [f"{outcome}: {change.label}"], as_json=as_json)

"""`keepsake evaluate`: how well suggestions agree with people's own selections."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.common import JsonFlag, open_library
from app.cli.output import progress_bar, say, show
from core.wording import counted

if TYPE_CHECKING:
    from core.curation.labels_file import Label
    from core.curation.panel import Panel
    from core.library import Library

_MANY_USERS = 50


def evaluate(
    context: typer.Context,
    labels: Annotated[
        Path | None,
        typer.Argument(
            metavar="[LABELS.csv]",
            help="Columns user, collection, photo and selected. Default: your own reviews.",
        ),
    ] = None,
    general: Annotated[
        Path | None,
        typer.Option(
            metavar="LABELS.csv",
            help="Other people's labels: refit the general model on them, and add the "
            "collaborative and user-agnostic SVMs.",
        ),
    ] = None,
    users: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Test N users, evenly spaced.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure precision at 20% after learning from 0 to 4 collections, beside an SVM."""
    from core.curation import evaluation
    from core.curation.labels_file import read_labels
    from core.curation.panel import Votes, own_panel

    # Both are read first, so that a fault in either shows before any photo is analysed.
    tested = read_labels(labels) if labels else None
    others = read_labels(general) if general else None
    with open_library(context) as library:
        if tested:
            everyone = {label.user for label in tested}
            chosen = evaluation.labels_to_test(tested, users)
            panel = _analysed(library, chosen)
            say(f"Testing {len(panel):,} of {counted(len(everyone), 'user')}.")
        else:
            panel = own_panel(library.store, library.profile)
            say("Your reviews began from suggestions, which flatters these figures.")
        votes = Votes.of(_analysed(library, others)) if others else None
    if not votes and (seen := evaluation.seen_by_shipped_model(panel)):
        say(
            f"Not a fair test: the built-in general model was fitted on {seen:,} of these photos. "
            "Give --general, even the same file, to refit it without those under test."
        )
    if len(panel) > _MANY_USERS:
        say("Each user takes a few seconds. --users N tests fewer.")
    with progress_bar() as progress:
        results = evaluation.evaluate(panel, votes, progress=progress)
    rows = [{"method": r.method, "k": r.k, "precision": r.precision, "std": r.std} for r in results]
    show(rows, evaluation.table_of(results), as_json=as_json)


def _analysed(library: "Library", labels: "list[Label]") -> "Panel":
    """In a library of their own, so that other people's photos stay out of the user's."""
    from core.curation.panel import panel_of
    from core.library import Library

    with Library(library.store.cache / "evaluation", models=library.models) as apart:
        with progress_bar() as progress:
            for collection in apart.add([Path(photo) for photo in {each.photo for each in labels}]):
                apart.scan(collection, progress)
        return panel_of(labels, apart.store)

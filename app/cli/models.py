"""`keepsake models`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import JsonFlag
from app.cli.output import progress_bar, say, show
from core.errors import KeepsakeError


def models(
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="DIR", help="Take the model files from DIR, not the hub."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Fetch and prepare the models. Needed once."""
    from core.vision.models import ENCODER_VERSION, FACES_OFF_MESSAGE, Models

    found = Models()
    was_ready = found.ready
    with progress_bar() as progress:
        found.prepare(progress, source)
    if was_ready and not found.has_faces:
        with suppress(KeepsakeError):
            found.add_faces(source)
    if not found.has_faces:
        say(FACES_OFF_MESSAGE)
    files = [str(path) for path in found.files()]
    show(
        {"encoder": ENCODER_VERSION, "faces": found.has_faces, "files": files},
        ["The models are ready:", *(f"  {path}" for path in files)],
        as_json=as_json,
    )

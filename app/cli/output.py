"""What commands print: results on stdout, progress and messages on stderr."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from unicodedata import category

from core.progress import Progress, Step

# Controls, stray bytes of file names, line breaks and the marks that reverse text.
_UNSAFE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_DIRECTION_OVERRIDES = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """One line, in which nothing can steer the terminal."""
    if text.isprintable():
        return text
    return "".join(
        ascii(character)[1:-1]
        if category(character) in _UNSAFE_CATEGORIES or character in _DIRECTION_OVERRIDES
        else character
        for character in text
    )


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def show(value: object, lines: Iterable[str], *, as_json: bool) -> None:
    """Print a command's result: one JSON value, or lines for people."""
    if as_json:
        print(json.dumps(value, allow_nan=False))
    else:
        sys.stdout.writelines(f"{printable(line)}\n" for line in lines)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere, one line as each stage begins."""
    if not sys.stderr.isatty():
        announced: set[str] = set()

        def announce(step: Step) -> None:
            if step.label not in announced:
                announced.add(step.label)
                say(f"{step.label}…")

        yield Progress(announce)
        return

    from rich import filesize, progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[amount]}"),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        tasks: dict[str, progress.TaskID] = {}

        def draw(step: Step) -> None:
            if step.label not in tasks:
                for finished in tasks.values():
                    bar.remove_task(finished)
                tasks.clear()
                tasks[step.label] = bar.add_task(printable(step.label), total=None, amount="")
            spell = filesize.decimal if step.unit == "bytes" else "{:,}".format
            amount = spell(step.done) + (f" of {spell(step.total)}" if step.total else "")
            bar.update(tasks[step.label], completed=step.done, total=step.total, amount=amount)

        yield Progress(draw)

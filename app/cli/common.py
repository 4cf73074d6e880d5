"""What most commands need: the library, and folders as scanned collections."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.output import progress_bar, say
from core.errors import KeepsakeError
from core.wording import counted

if TYPE_CHECKING:
    from core.library import Library
    from core.scanning.report import ScanReport
    from core.store.collections import Collection

JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
# Typer would call a locked path wrong usage. It is a failure, and often not even that.
Folder = Annotated[Path, typer.Argument(metavar="FOLDER", readable=False)]
Folders = Annotated[list[Path], typer.Argument(metavar="FOLDER...", readable=False)]

# Photos newly analysed. After so many, the seconds that a first search would take go unnoticed.
LARGE_SCAN = 1000


@dataclass(frozen=True)
class GlobalOptions:
    library: Path | None
    profile: str | None


@contextmanager
def open_library(context: typer.Context) -> Iterator["Library"]:
    from core.library import Library

    options: GlobalOptions = context.obj
    with Library(options.library, options.profile) as library:
        for notice in library.notices:
            say(notice)
        yield library


def scan_paths(library: "Library", paths: Sequence[Path]) -> dict["Collection", "ScanReport"]:
    """Add or refresh. A folder with nothing in it to show or to skip is an error."""
    from core.vision.models import FACES_OFF_MESSAGE

    known = set(library.store.collections.all())
    was_ready = library.models.ready
    with progress_bar() as progress:
        reports = {each: library.scan(each, progress) for each in library.add(paths)}
        if sum(report.analysed for report in reports.values()) >= LARGE_SCAN:
            progress.report("Getting ready to search", 0, None)
            library.scanner.close()  # its model need not share memory with the whole library
            library.searcher.prepare()
    empty = [each for each, report in reports.items() if not (report.photos or report.skipped)]
    for collection in empty:
        del reports[collection]
        if collection not in known:
            library.remove(collection)
    if empty:
        nothing = f"There are no photos in {', '.join(each.roots[0] for each in empty)}."
        if not reports:
            raise KeepsakeError(nothing)
        say(nothing)
    if not (library.models.has_faces or (known and was_ready)):
        say(FACES_OFF_MESSAGE)
    return reports


def scanned(library: "Library", folders: Sequence[Path]) -> list["Collection"]:
    """The folders as up-to-date collections, with a word on whatever is left out."""
    reports = scan_paths(library, folders)
    for collection, report in reports.items():
        library.inherit_highlights(collection)
        if report.offline:
            say(f"{collection.roots[0]} is offline; using what was last seen there.")
        elif report.skipped:
            skipped = counted(len(report.skipped), "file")
            say(f"{skipped} skipped in {collection.roots[0]}; `keepsake scan` lists why.")
    if not any(report.photos for report in reports.values()):
        raise KeepsakeError(f"There are no readable photos in {', '.join(map(str, folders))}.")
    return list(reports)


def known_collection(library: "Library", folder: Path) -> "Collection":
    """The collection of that folder, or failing that the only one of that name."""
    collections = library.store.collections
    if found := collections.find([str(folder.resolve())]):
        return found
    named = [each for each in collections.all() if each.name == str(folder)]
    if len(named) != 1:
        raise KeepsakeError(f"{folder} is not one collection; `keepsake collections` lists them.")
    return named[0]

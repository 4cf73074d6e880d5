"""Writing the user's picks into sidecars beside the originals, for other programs to read."""

import errno
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from core.archive.description import Choice, Description
from core.archive.destination import is_archive
from core.archive.names import fold
from core.archive.records import Failure, PicksReport
from core.archive.selection import Keeper
from core.archive.sidecar import merged, sidecar_path
from core.archive.sources import Families
from core.archive.working import Meter
from core.durable import replacing
from core.photos.kinds import extension, is_picture
from core.photos.xmp import UnreadableXmpError
from core.progress import Progress
from core.store.photos import PhotoFile


def write_picks(photos: list[tuple[Keeper, PhotoFile]], progress: Progress) -> PicksReport:
    """Only what the user said is written: a suggestion is not a pick."""
    report, families = PicksReport(), Families()
    meter = Meter(progress, "Writing sidecars", len(photos))
    for keeper, copy in photos:
        description = keeper.description
        if description.choice.decision is None:
            description = replace(description, choice=Choice.UNDECIDED)
        if any(map(is_archive, Path(copy.path).parents)):
            report.failed.append(Failure(copy.path, _IN_ARCHIVE))
        elif not os.path.exists(copy.path):
            report.failed.append(Failure(copy.path, "The photo is no longer there, or is offline"))
        else:
            files = [source.path for source in families.of(copy)]
            for path in _sidecars(files, _says_anything(description)):
                _write(Path(os.path.realpath(path)), description, report)
        meter.advance()
    return report


_IN_ARCHIVE = "The photo is in an archive. Export to that archive again to update its sidecars"


def _says_anything(description: Description) -> bool:
    return description.choice.pick is not None or description.own_stars or description.own_keywords


def _sidecars(files: list[str], create: bool) -> list[str]:
    """Those that the photo has, so that none contradicts another, and those of the usual name."""
    paths = {
        fold(path): path for path in files if extension(path) == "xmp" and os.path.exists(path)
    }
    if create:
        for path in map(sidecar_path, filter(is_picture, files)):
            paths.setdefault(fold(path), path)
    return list(paths.values())


def _write(path: Path, description: Description, report: PicksReport) -> None:
    try:
        exists = path.exists()
        before = path.read_bytes() if exists else b""
        after = merged(before, description)
        if after == before:
            report.unchanged += 1
            return
        if exists and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "The sidecar is read-only")
        mode = path.stat().st_mode if exists else None
        with replacing(path) as file:
            file.write(after)
        if mode is not None:
            with suppress(OSError):
                path.chmod(mode)
        report.written += 1
    except UnreadableXmpError as error:
        report.failed.append(Failure(str(path), f"{error} It was left as it is"))
    except OSError as error:
        report.failed.append(Failure(str(path), f"It cannot be written: {error.strerror}"))

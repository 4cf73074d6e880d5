"""Deciding where exactly an export goes, given the place that the user named."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from core.archive import layout
from core.archive.files import is_litter
from core.archive.records import Form, Options
from core.errors import KeepsakeError
from core.photos.own_files import EXPORT_MARKER

OWN_FOLDER = {
    Form.ARCHIVE: "Keepsake Archive",
    Form.FOLDER: "Keepsake Photos",
    Form.ZIP: "Keepsake Photos",
    Form.SHARING: "Keepsake Sharing Copies",
}


def locate(named: Path, options: Options) -> Path:
    """The place itself if it is new, empty or an earlier export of this kind; else a folder in it.

    For a ZIP, a file that does not exist yet. Nothing is written.
    """
    named = Path(os.path.realpath(named))
    try:
        if options.form is Form.ZIP:
            location = _zip_file(named)
        elif named.exists() and not named.is_dir():
            raise KeepsakeError(f"{named} is a file. Choose a folder to export to.")
        elif (named / EXPORT_MARKER).exists() and not _suits(named, options):
            # Originals or positions must not end up inside a folder that is about to be shared.
            raise KeepsakeError(f"{named} holds another kind of export. Choose another folder.")
        else:
            folders = _folders(named, OWN_FOLDER[options.form])
            earlier = _earlier_archives(named) if options.form is Form.ARCHIVE else []
            location = next(each for each in chain(earlier, folders) if _suits(each, options))
        for outer in location.parents:
            if is_archive(outer) or (_is_bag(outer) and location.is_relative_to(outer / "data")):
                raise KeepsakeError(
                    f"{named} is part of the archive in {outer}. Choose another folder."
                )
        nearest = next(outer for outer in location.parents if outer.exists())
        if not nearest.is_dir():
            raise KeepsakeError(f"{nearest} is a file. Choose a folder to export to.")
    except OSError as error:
        raise KeepsakeError(f"Keepsake cannot export to {named}: {error.strerror}.") from error
    return location


def find_archive(named: Path) -> Path:
    """The archive that an export to this place made, or failing that anyone's bag there."""
    named = Path(os.path.realpath(named))
    try:
        if not named.is_dir():
            raise KeepsakeError(f"There is no folder {named}. Is its drive connected?")
        for folder in (*_earlier_archives(named), *named.parents):
            if is_archive(folder):
                return Path(os.path.realpath(folder))
        if _is_bag(named) or (named / layout.MANIFEST).exists():
            return named
    except OSError as error:
        raise KeepsakeError(f"Keepsake cannot read {named}: {error.strerror}.") from error
    raise KeepsakeError(f"There is no archive in {named}.")


def is_archive(folder: Path) -> bool:
    return os.path.isdir(folder / layout.RECORDS)


def marker_text(options: Options) -> bytes:
    """What a plain export's marker says. Copies with and without a location never mix."""
    if options.form is Form.FOLDER:
        return b"Keepsake export 1: originals\n"
    location = "with" if options.with_location else "without"
    return f"Keepsake export 1: copies of {options.long_edge} px {location} location\n".encode()


def free_space(location: Path) -> int | None:
    for folder in (location, *location.parents):
        with suppress(OSError):
            usage = shutil.disk_usage(folder)
            # Some network shares report a size of nothing, and take files all the same.
            return usage.free if usage.total else None
    return None


def bytes_in(folder: Path) -> int:
    try:
        return sum(entry.stat().st_size for entry in os.scandir(folder) if entry.is_file())
    except OSError:
        return 0


def _earlier_archives(named: Path) -> list[Path]:
    own = sorted(named.glob(f"{OWN_FOLDER[Form.ARCHIVE]}*"))
    return list(filter(is_archive, (named, *own)))


def _folders(named: Path, own_name: str) -> Iterator[Path]:
    yield named
    yield named / own_name
    yield from (named / f"{own_name} {n}" for n in count(2))


def _zip_file(named: Path) -> Path:
    if named.is_dir():
        named /= OWN_FOLDER[Form.ZIP]
    stem = named.stem if named.suffix.lower() == ".zip" else named.name
    names = (f"{stem}.zip" if n == 1 else f"{stem} ({n}).zip" for n in count(1))
    return next(path for path in map(named.with_name, names) if not os.path.lexists(path))


def _suits(folder: Path, options: Options) -> bool:
    if not os.path.lexists(folder):
        return True
    if folder.is_symlink() or not folder.is_dir():
        return False
    if options.form is Form.ARCHIVE:
        if is_archive(folder):
            return True
    elif (marker := folder / EXPORT_MARKER).is_file():
        return marker.read_bytes() == marker_text(options)
    return all(is_litter(entry.name) for entry in folder.iterdir())


def _is_bag(folder: Path) -> bool:
    return os.path.isfile(folder / layout.DECLARATION)

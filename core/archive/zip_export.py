"""Exporting originals as one ZIP file."""

import hashlib
import os
import struct
import time
from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from core.archive.files import open_uncached
from core.archive.names import Names
from core.archive.records import Failure
from core.archive.selection import Keeper
from core.archive.sources import Families, Reading, Source, SourceError, from_any, read_checksum
from core.archive.staging import read_back_error, scratch_in
from core.archive.tally import Tally
from core.archive.working import COPYING, Meter
from core.durable import PARTIAL_SUFFIX, sync_folder
from core.errors import KeepsakeError
from core.progress import Progress
from core.store.photos import PhotoFile

_EARLIEST, _LATEST = (1980, 1, 1, 0, 0, 0), (2107, 12, 31, 23, 59, 58)
_UNIX_TIME_FIELD = 0x5455


def export_zip(keepers: Sequence[Keeper], path: Path, tally: Tally, progress: Progress) -> None:
    """Photos are stored uncompressed. The file gets its name only once it has been read back."""
    with scratch_in(path.parent) as staging:
        partial = staging.folder / f"zip{PARTIAL_SUFFIX}"
        with partial.open("xb") as file:
            with ZipFile(file, "w") as archive:
                added, checksums = _add_all(archive, keepers, tally, progress)
            file.flush()
            os.fsync(file.fileno())
        if not added:
            return
        _read_back(partial, checksums, progress)
        if os.path.lexists(path):
            raise KeepsakeError(f"Another program has just made {path}. Export again.")
        partial.rename(path)
        sync_folder(path.parent)
    for keeper in added:
        tally.copied(keeper)


def _add_all(
    archive: ZipFile, keepers: Sequence[Keeper], tally: Tally, progress: Progress
) -> tuple[list[Keeper], dict[str, str]]:
    families, names = Families(), Names()
    meter = Meter(progress, COPYING, sum(keeper.size for keeper in keepers), "bytes")

    def checked(copy: PhotoFile) -> list[Source]:
        # Ahead of writing, because nothing can be taken out of a ZIP again.
        return [source._replace(sha256=read_checksum(source)) for source in families.of(copy)]

    added, checksums = [], {}
    for keeper in keepers:
        family = from_any(keeper.copies, checked)
        if isinstance(family, Failure):
            tally.failed(keeper, family)
            continue
        claimed = names.claim("", family[0].name, [source.name for source in family[1:]])
        for source, name in zip(family, claimed, strict=True):
            checksums[name] = _add(archive, source, name, meter)
        added.append(keeper)
    return added, checksums


def _add(archive: ZipFile, source: Source, name: str, meter: Meter) -> str:
    seconds = source.mtime_ns // 10**9
    info = ZipInfo(name, min(max(time.localtime(max(seconds, 0))[:6], _EARLIEST), _LATEST))
    info.file_size = source.size  # lets the library choose ZIP64
    info.external_attr = 0o100644 << 16
    if 0 <= seconds < 2**31:  # ZIP's own time has no zone and only even seconds
        info.extra = struct.pack("<HHBl", _UNIX_TIME_FIELD, 5, 1, seconds)
    reading = Reading(source)
    try:
        with archive.open(info, "w") as member:
            for chunk in reading:
                member.write(chunk)
                meter.advance(len(chunk))
    except SourceError as error:
        raise KeepsakeError(f"No ZIP was made. {source.path}: {error}.") from error
    return reading.sha256


def _read_back(path: Path, checksums: dict[str, str], progress: Progress) -> None:
    meter = Meter(progress, "Checking", len(checksums))
    try:
        with open_uncached(path) as file, ZipFile(file) as archive:
            for name, expected in checksums.items():
                with archive.open(name) as member:
                    digest = hashlib.file_digest(member, "sha256")  # type: ignore[call-overload]
                if digest.hexdigest() != expected:
                    raise read_back_error()
                meter.advance()
    except (BadZipFile, KeyError) as error:
        raise read_back_error() from error

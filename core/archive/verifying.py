"""Checking an archive against its checksums."""

import hashlib
import os
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from core.archive import layout, manifests
from core.archive.bag import current_ledger, read_journal
from core.archive.destination import is_archive
from core.archive.files import Interior, checksum, inside, is_plain_relative, open_ordinary
from core.archive.ledger import read_ledger
from core.archive.records import VerifyReport
from core.archive.working import Meter, in_order
from core.errors import KeepsakeError
from core.progress import Progress

_ALGORITHMS = ("sha256", "sha512", "sha1", "md5")


class _Expected(NamedTuple):
    path: str
    digest: str
    algorithm: str = "sha256"


def verify(root: Path, progress: Progress) -> VerifyReport:
    """Reads every file, and writes none. Anyone's bag can be checked by its manifests."""
    report = VerifyReport(root)
    found = read_ledger(root)
    started = found or os.path.exists(root / layout.MANIFEST)
    if os.path.exists(root / layout.JOURNAL) or (is_archive(root) and not started):
        report.unfinished = True
        expected = [_Expected(item.path, item.sha256) for item in current_ledger(root).items()]
        if not os.path.exists(root / layout.DECLARATION):
            report.missing.append(str(root / layout.DECLARATION))
    elif found:
        expected = [_Expected(*pair) for pair in manifests.all_checksums(*found).items()]
        report.left_out = found[0].left_out()
    else:
        expected = _from_manifests(root, report)

    sizes = {each.path: _size(root, each.path) for each in expected}
    meter = Meter(progress, "Checking", sum(sizes[each.path] for each in expected), "bytes")
    check = partial(_matches, Interior(root), meter.advance)
    with in_order(check, expected, size=lambda each: sizes[each.path]) as results:
        for each, matches in results:
            report.checked += 1
            if not matches:
                (report.missing if matches is None else report.damaged).append(
                    str(root / each.path)
                )
    report.damaged, report.missing = sorted(set(report.damaged)), sorted(set(report.missing))
    report.repairable = bool(found) and not report.ok and not _has_photos_to_add(root)
    strangers = manifests.unlisted(root, [each.path for each in expected])
    report.unlisted = [str(root / path) for path in strangers]
    return report


def _has_photos_to_add(root: Path) -> bool:
    """An export says so in the journal before it copies any. An interrupted repair has none."""
    return any("gaps" in step for step, _ in read_journal(root))


def _from_manifests(root: Path, report: VerifyReport) -> list[_Expected]:
    algorithm = next(
        (name for name in _ALGORITHMS if (root / f"manifest-{name}.txt").exists()), None
    )
    if algorithm is None:
        raise KeepsakeError(f"The archive in {root} has no list of checksums to check it against.")
    if not (root / layout.DECLARATION).exists():
        report.missing.append(str(root / layout.DECLARATION))
    length = 2 * hashlib.new(algorithm).digest_size
    expected = []
    for name in (f"manifest-{algorithm}.txt", f"tagmanifest-{algorithm}.txt"):
        if not (root / name).exists():
            continue
        try:
            with open_ordinary(inside(root, name)) as file:
                lines = list(manifests.parse(file.read()))
        except OSError:
            lines = [None]
        for line in lines:
            if line and is_plain_relative(line[0]) and len(line[1]) == length:
                expected.append(_Expected(*line, algorithm))
            else:
                report.damaged.append(str(root / name))
    return expected


def _matches(within: Interior, on_bytes: Callable[[int], None], expected: _Expected) -> bool | None:
    """None if the file is missing."""
    # Copying through a Mac can change how the accents in a name are encoded.
    for path in dict.fromkeys((expected.path, unicodedata.normalize("NFD", expected.path))):
        try:
            return checksum(within(path), on_bytes, expected.algorithm) == expected.digest
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return False
    return None


def _size(root: Path, path: str) -> int:
    with suppress(OSError):
        return os.lstat(os.path.join(root, path)).st_size
    return 0

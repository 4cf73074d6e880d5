"""Export timed beside `cp` and `sha256sum`, and exports that are killed at seeded moments.

python -m benchmarks.export [--photos 169] [--rounds 5] [--kills 50] [--to FOLDER]
"""

import argparse
import hashlib
import itertools
import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import bagit

from benchmarks.camera_photos import camera_photos
from benchmarks.data import ROOT, library_of
from core.archive.derived import PREVIEWS
from core.library import Library
from core.progress import Progress
from tests.pictures import blotches, save

KILL_PHOTOS = 16
_FILE_EVENTS = {"open", "os.mkdir", "os.remove", "os.rename", "os.truncate", "os.utime"}
_BASELINE = 'cp -Rp "$1" "$2" && sha256sum "$1"/* "$2"/* > /dev/null'


def time_export(photos: int, rounds: int, workshop: Path) -> None:
    folder = camera_photos(photos)
    shutil.copytree(library_of(folder), workshop / "library")
    seconds = defaultdict(list)
    with Library(workshop / "library") as library:
        [collection] = library.add([folder])
        library.curator.decide(library.store.photos.ids(), True)
        for _ in range(rounds):
            for name, script in (("plain", _BASELINE), ("synced", f"{_BASELINE} && sync")):
                _start_afresh(workshop / "out")
                started = time.perf_counter()
                subprocess.run(["sh", "-c", script, "sh", folder, workshop / "out"], check=True)
                seconds[name].append(time.perf_counter() - started)
            _start_afresh(workshop / "out")
            total, gallery = _timed_export(library, collection, workshop / "out")
            seconds["copy"].append(total - gallery)
            seconds["gallery"].append(gallery)
            seconds["again"].append(_timed_export(library, collection, workshop / "out")[0])
    medians = {name: statistics.median(values) for name, values in seconds.items()}
    size = sum(path.stat().st_size for path in folder.iterdir())
    print(f"{photos} photos, {size / 1e6:,.0f} MB, median of {rounds} rounds\n")
    print("| Work | Seconds | Against the baseline |\n|---|---|---|")
    for name, label in (
        ("plain", "Baseline: `cp`, then `sha256sum` on both sides"),
        ("synced", "The baseline, then `sync`"),
        ("copy", "Keepsake: copy, flush, read back, sidecars, catalogue and manifests"),
        ("gallery", "Keepsake: the gallery's previews"),
        ("again", "Keepsake: the same export again"),
    ):
        print(f"| {label} | {medians[name]:.2f} | {medians[name] / medians['plain']:.2f}x |")


def _start_afresh(out: Path) -> None:
    shutil.rmtree(out, ignore_errors=True)
    os.sync()


def _timed_export(library: Library, collection, out: Path) -> tuple[float, float]:
    """Seconds in all, and of those the seconds spent on previews."""
    began: dict[str, float] = {}
    progress = Progress(lambda step: began.setdefault(step.label, time.perf_counter()))
    started = time.perf_counter()
    report = library.archiver.export(
        library.archiver.keepers_of([collection]), out, progress=progress
    )
    ended = time.perf_counter()
    assert not report.failed
    return ended - started, min(t for t in began.values() if t > began[PREVIEWS]) - began[PREVIEWS]


def prepare_kills(workshop: Path) -> None:
    """Two folders of keepers whose names clash, some with companions, and an archive of one."""
    for seed in range(KILL_PHOTOS):
        folder = workshop / ("old" if seed % 4 == 0 else "new") / str(seed % 2)
        photo = save(blotches(seed), folder / f"IMG_{seed // 2}.jpg")
        if seed % 3 == 0:
            photo.with_suffix(".mov").write_bytes(random.Random(seed).randbytes(3_000_000))
    with Library(workshop / "library") as library:
        old, new = library.add([workshop / "old", workshop / "new"])
        library.scan(old)
        library.scan(new)
        library.curator.decide(library.store.photos.ids(), True)
        library.archiver.export(library.archiver.keepers_of([old]), workshop / "earlier")


def kill_trial(workshop: Path, seed: int) -> None:
    """Kill an export and resume it. Raises `AssertionError` on any loss or false show of success.

    Odd seeds extend an earlier archive, and every fifth kills the resumed export too.
    """
    out, chance = workshop / "out", random.Random(seed)
    sources = _checksums(workshop / "old", workshop / "new")
    extends = seed % 2 == 1
    counted = workshop / f"operations-{extends}"

    def reset() -> dict[Path, str]:
        shutil.rmtree(out, ignore_errors=True)
        if extends:
            shutil.copytree(workshop / "earlier", out)
        return _checksums(out / "data")

    if not counted.exists():
        reset()
        counted.write_bytes(_run_victim(workshop, 0).stdout)
    before = reset()
    operations = int(counted.read_text())
    killed = _run_victim(workshop, chance.randint(1, operations - 5))
    assert killed.returncode == -signal.SIGKILL, "the export was not killed"
    if seed % 5 == 0:
        _run_victim(workshop, chance.randint(1, operations // 3))

    held = _checksums(out / "data")
    assert before.items() <= held.items(), "an archived file was lost"
    copies = [digest for path, digest in held.items() if path.suffix != ".xmp"]
    assert set(copies) <= set(sources.values()), "a partial file has a finished name"
    if (out / "bagit.txt").exists() and bagit.Bag(str(out)).is_valid():
        assert held == before or len(copies) == len(sources), "half an export looks complete"

    with Library(workshop / "library") as library:
        archiver = library.archiver
        report = archiver.export(archiver.keepers_of(library.store.collections.all()), out)
        assert (report.location, report.failed) == (out, [])
        assert archiver.verify(out).ok
    bagit.Bag(str(out)).validate()
    subprocess.run(["sha256sum", "--quiet", "-c", "manifest-sha256.txt"], cwd=out, check=True)
    copies = [digest for path, digest in _checksums(out / "data").items() if path.suffix != ".xmp"]
    assert sorted(copies) == sorted(sources.values()), "a file is missing or is there twice"
    assert not [*out.rglob("*partial"), *out.glob("set-aside")], "something was left behind"
    assert _checksums(workshop / "old", workshop / "new") == sources, "an original changed"


def _checksums(*folders: Path) -> dict[Path, str]:
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return {path: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def _run_victim(workshop: Path, operation: int) -> subprocess.CompletedProcess[bytes]:
    script = f"from benchmarks.export import victim; victim({str(workshop)!r}, {operation})"
    return subprocess.run([sys.executable, "-c", script], cwd=ROOT, stdout=subprocess.PIPE)


def victim(workshop: str, fatal_operation: int) -> None:
    """Export, and be killed just before that operation on the destination's files."""
    out, operations = Path(workshop, "out"), itertools.count(1)

    def watch(event: str, arguments: tuple[object, ...]) -> None:
        on_destination = event in _FILE_EVENTS and str(arguments[0]).startswith(str(out))
        if on_destination and next(operations) == fatal_operation:
            os.kill(os.getpid(), signal.SIGKILL)

    with Library(Path(workshop, "library")) as library:
        selection = library.archiver.keepers_of(library.store.collections.all())
        sys.addaudithook(watch)
        library.archiver.export(selection, out)
    print(next(operations) - 1)


def main(options: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=169)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--to", type=Path, help="a folder on the disk to measure")
    arguments = parser.parse_args(options)
    if arguments.rounds:
        with tempfile.TemporaryDirectory(dir=arguments.to) as workshop:
            time_export(arguments.photos, arguments.rounds, Path(workshop).resolve())
    if arguments.kills:
        with tempfile.TemporaryDirectory(dir=arguments.to) as workshop:
            prepare_kills(Path(workshop).resolve())
            faults = 0
            for seed in range(arguments.kills):
                try:
                    kill_trial(Path(workshop).resolve(), seed)
                except (AssertionError, bagit.BagError, subprocess.CalledProcessError) as error:
                    faults += 1
                    print(f"Seed {seed}: {error!r}", file=sys.stderr)
        print("\n| Exports killed | Resumed to a valid, whole archive |\n|---|---|")
        print(f"| {arguments.kills} | {arguments.kills - faults} |")
        if faults:
            raise SystemExit(1)


if __name__ == "__main__":
    main(sys.argv[1:])

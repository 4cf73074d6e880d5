"""How commands, rescans and disk use grow with a synthetic library."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.data import SHARED_DATA, library_of
from benchmarks.synthetic import synthetic_library
from benchmarks.timing import seconds, typical_seconds
from core.library import Library

SIZES = (1_000, 10_000, 100_000)


def bare_walk(folder: str) -> None:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                bare_walk(entry.path)
            else:
                entry.stat()


def python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def small_commands() -> None:
    album = SHARED_DATA / "albums" / "california"
    command = "-m", "app", "--library", library_of(album)
    baseline = typical_seconds(lambda: python("-c", "import numpy"))
    print("| Command | Seconds | Against starting Python with NumPy |\n|---|---|---|")
    for arguments in (["--help"], ["list", album], ["scan", album], ["suggest", album]):
        taken = typical_seconds(lambda arguments=arguments: python(*command, *arguments))
        print(f"| `{arguments[0]}` | {taken:.2f} | {taken / baseline:.1f}× |")


def at_size(count: int, scratch: Path) -> dict[str, str]:
    place = shutil.copytree(synthetic_library(count), scratch / str(count))
    with Library(place) as library:
        [collection] = library.store.collections.all()
        [root] = collection.roots
        one = library.store.photos.paths()[0][1]
        library.scan(collection)
        rescan = typical_seconds(lambda: library.scan(collection))
        walk = typical_seconds(lambda: bare_walk(root))
    results = {"Unchanged rescan, against a bare walk": f"{rescan / walk:.1f}× ({rescan:.3f} s)"}
    for name, arguments in {
        "`list --json`": ["list", "--json"],
        "`list --json` again": ["list", "--json"],
        "`suggest --json`": ["suggest", root, "--json"],
        "`suggest --json` again": ["suggest", root, "--json"],
        "`decide`": ["decide", "keep", one],
        "`confirm`, with its retraining": ["confirm", root],
        "`collections`": ["collections"],
        "`undo` of that `confirm`": ["undo"],
    }.items():
        taken = seconds(partial(python, "-m", "app", "--library", place, *arguments))
        results[name] = f"{taken:.1f} s"
    disk = sum(path.stat().st_size for path in place.rglob("*") if path.is_file())
    return results | {"Disk for each photo, after all that": f"{disk / count / 1000:.0f} KB"}


def main() -> None:
    small_commands()
    with tempfile.TemporaryDirectory() as scratch:
        results = [at_size(count, Path(scratch)) for count in SIZES]
    print(f"\n| Synthetic photos | {' | '.join(f'{count:,}' for count in SIZES)} |")
    print("|---" * (len(SIZES) + 1) + "|")
    for name in results[0]:
        print(f"| {name} | {' | '.join(each[name] for each in results)} |")


if __name__ == "__main__":
    main()

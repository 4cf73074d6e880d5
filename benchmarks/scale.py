"""How commands, rescans and disk use grow with a synthetic library."""

import os
import shutil
import subprocess
import sys
import tempfile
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


def at_size(count: int, scratch: Path) -> list[str]:
    place = shutil.copytree(synthetic_library(count), scratch / str(count))
    disk = sum(path.stat().st_size for path in place.rglob("*") if path.is_file())
    with Library(place) as library:
        [collection] = library.store.collections.all()
        [root] = collection.roots
        one = library.store.photos.paths()[0][1]
        library.scan(collection)
        rescan = typical_seconds(lambda: library.scan(collection))
        walk = typical_seconds(lambda: bare_walk(root))
    commands = ["list", "--json"], ["suggest", root, "--json"], ["decide", "keep", one]
    times = [seconds(lambda c=c: python("-m", "app", "--library", place, *c)) for c in commands]
    return [
        f"{count:,}",
        f"{rescan / walk:.1f}× ({rescan:.3f} s)",
        *(f"{taken:.1f} s" for taken in times),
        f"{disk / count / 1000:.0f} KB",
    ]


def main() -> None:
    small_commands()
    print(
        "\n| Photos | Rescan against a bare walk | `list` | `suggest` | `decide` | Disk a photo |"
    )
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for count in SIZES:
            print(f"| {' | '.join(at_size(count, Path(scratch)))} |")


if __name__ == "__main__":
    main()

"""Exporting and verifying many small keepers, through the command line and the window.

python -m benchmarks.export_scale [KEEPERS...]
"""

import hashlib
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from app.window.archive.export_dialog import ExportDialog
from app.window.archive.job_dialog import JobDialog
from app.window.launch import settle_in, start_application
from benchmarks.synthetic import synthetic_library
from benchmarks.timing import seconds
from benchmarks.window_trials import Stalls
from core.library import Library
from core.photos.records import PhotoFiles, SourceFile
from core.scanning import signatures
from core.store.findings import Finding
from core.vision.models import ENCODER_VERSION
from tests.app.window.driver import Driver

_BASELINE = 'cp -Rp "$1" "$2" && sync && find "$1" "$2" -type f -exec sha256sum {} +'


def prepare(workshop: Path, count: int) -> None:
    """A synthetic library whose photos are all kept, with their thumbnails for files."""
    photos = workshop / "Photos"
    with Library(shutil.copytree(synthetic_library(count), workshop / "library")) as library:
        [empty_files], findings = library.store.collections.all(), []
        for file in library.store.photos.files():
            path = photos / Path(file.path).relative_to(empty_files.roots[0])
            path.parent.mkdir(parents=True, exist_ok=True)
            content = library.thumbnail(file.photo_id) + path.name.encode()  # no two are alike
            path.write_bytes(content)
            source = SourceFile(str(path), len(content), path.stat().st_mtime_ns)
            real = replace(file, source=source, sha256=hashlib.sha256(content).hexdigest())
            findings.append(Finding(real, signatures.of_photo(PhotoFiles(source)), None))
        library.store.findings.add(findings, ENCODER_VERSION)
        [collection] = library.add([photos])
        library.remove(empty_files)
        library.scan(collection)
        library.curator.decide(library.store.photos.ids(), True)
        library.curator.open(collection)


def commands(workshop: Path) -> dict[str, float]:
    photos, copy, archive = (workshop / name for name in ("Photos", "copy", "archive"))

    def run(*command: object) -> float:
        os.sync()
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True))

    keepsake = sys.executable, "-m", "app", "--library", workshop / "library"
    return {
        "Baseline: `cp`, `sync`, then `sha256sum` on both sides": run(
            "sh", "-c", _BASELINE, "sh", photos, copy
        ),
        "`export`": run(*keepsake, "export", photos, "--to", archive),
        "`export` again": run(*keepsake, "export", photos, "--to", archive),
        "`verify`": run(*keepsake, "verify", archive),
    }


def window(workshop: Path) -> dict[str, float]:
    """The same three through their dialogs, each with its longest stall."""
    start_application()
    app = Driver(Library(workshop / "library"), size=(1920, 1080))
    app.patience = 1800
    settle_in(app.window)
    app.settle()
    stalls, figures = Stalls(), {}

    def note(name: str, work: Callable[[], object]) -> None:
        stalls.take()
        figures[f"The window: {name}"] = seconds(work)
        figures[f"The window: {name}, longest stall"] = stalls.take()

    def count_keepers() -> None:
        app.push("Export…", settle=False)
        app.dialog(ExportDialog).form.set_place(workshop / "from the window")
        app.settle()

    def finish(button: str) -> None:
        dialog = app.dialog(JobDialog)
        app.push(button, dialog)
        assert dialog.outcome.good, dialog.outcome
        dialog.close()

    note("counting the keepers", count_keepers)
    note("export", lambda: finish("Export"))
    count_keepers()
    note("export again", lambda: finish("Export"))
    app.choose("File", "Verify Archive…")
    note("verify", lambda: finish("Verify"))
    app.close()
    return figures


def main(counts: Sequence[int]) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    columns = []
    for count in counts:
        with tempfile.TemporaryDirectory() as scratch:
            prepare(workshop := Path(scratch).resolve(), count)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
                columns.append(commands(workshop) | child.submit(window, workshop).result())
    print("| Synthetic keepers of 27 KB | " + " | ".join(f"{count:,}" for count in counts) + " |")
    print("|---" * (len(counts) + 1) + "|")
    for name in columns[0]:
        print(f"| {name} | " + " | ".join(f"{each[name]:.3f} s" for each in columns) + " |")


if __name__ == "__main__":
    main([int(each) for each in sys.argv[1:]] or (1000, 20_000))

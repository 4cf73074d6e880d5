"""Search in a synthetic library, beside an fp32 text tower with a plain NumPy scan.

python -m benchmarks.search_speed [PHOTOS]
"""

import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.window.launch import settle_in, start_application
from app.window.work.settings import Settings
from benchmarks import fp32
from benchmarks.camera_photos import camera_photos
from benchmarks.synthetic import synthetic_library
from benchmarks.timing import seconds, typical_seconds
from benchmarks.window_trials import Memory
from core.library import Library
from core.search.records import Query
from core.store.marks import Decision, Field
from core.store.revisions import Revision
from tests.app.window.driver import Driver

PAUSE_SECONDS = 0.1  # from one answer to the next key, as for a quick typist
FIRST = "a beach"
PHRASES = (
    "boats in a harbour at sunset",
    "Berge mit Schnee",
    "coral reef with fish",
    "old buildings in Paris",
    "trip 042 img",
    "landscape",
)
KEYSTROKES = [
    each[: end + 1] for each in PHRASES for end, letter in enumerate(each) if letter != " "
]


class Figures(NamedTuple):
    first: float
    median: float
    slow: float  # the 95th percentile
    memory: int


def measure(
    search: Callable[[str], object],
    warm_up: Callable[[], object],
    pause: Callable[[float], object] = time.sleep,
) -> Figures:
    memory, first = Memory(), seconds(lambda: search(FIRST))
    warm_up()
    times = []
    for text in KEYSTROKES:
        pause(PAUSE_SECONDS)
        times.append(seconds(lambda text=text: search(text)))
    return Figures(first, *np.percentile(times, [50, 95]), memory.peak)


def baseline(place: Path) -> Figures:
    from core.vision.conversion import TOKEN_WEIGHTS
    from core.vision.runtime import open_session
    from core.vision.text_encoder import THREADS, TextEncoder

    with Library(place) as library:
        tokenise, tower = TextEncoder(library.models).tokenise, fp32.text_tower()
        tokens, loaded = fp32.checkpoint().tensor(TOKEN_WEIGHTS), []

        def search(text: str) -> None:
            if not loaded:
                table = library.store.photos.table(style=False)
                loaded.extend([open_session(tower, THREADS), table.embedding.astype(np.float32)])
            session, embeddings = loaded
            [[vector]] = session.run(None, {"tokens": tokens[tokenise(text)][None]})
            np.argsort(-(embeddings @ vector))

        return measure(search, lambda: None)


def searcher(place: Path) -> Figures:
    with Library(place) as library:
        return measure(
            lambda text: library.searcher.search(Query(text), wait=False),
            lambda: library.searcher.refresh(),
        )


def window(place: Path, pause: float = PAUSE_SECONDS) -> Figures:
    """From the key to the grid having its photos, with the last collection open in Curate."""
    start_application()
    app = Driver(Library(place), size=(1920, 1080))
    app.patience = 1800
    settle_in(app.window)
    app.settle()

    def search(text: str) -> None:
        page = app.window.tabs.open("Search")
        before = app.model.photos
        page.box.setText(text)
        app.wait(lambda: app.model.photos is not before)

    figures = measure(search, app.settle, lambda _: app.rest(pause))
    app.close()
    return figures


def window_after_a_scan(place: Path) -> Figures:
    forget(place)
    return window(place)


def window_without_a_pause(place: Path) -> Figures:
    return window(place, pause=0)


def window_on_a_trip(place: Path) -> Figures:
    with Library(place) as library:
        [trip] = library.add([Path(library.store.photos.paths()[0][1]).parent])
    Settings(collection=trip.id).write(place)
    return window(place)


def time_commands(place: Path) -> None:
    def search(*arguments: object) -> None:
        command = [sys.executable, "-m", "app", "--library", place, "search", *arguments, "--json"]
        assert len(subprocess.run(command, check=True, capture_output=True).stdout) > len("[]\n")

    def row(name: str, taken: float) -> None:
        print(f"| {name} | {taken:.2f} s |", flush=True)

    print("\n| `keepsake search`, personalised | Time |\n|---|---|")
    forget(place)
    row("With nothing prepared", seconds(lambda: search(FIRST)))
    forget(place)
    with Library(place) as library:
        row("What a large `keepsake scan` spends on preparing", seconds(library.searcher.prepare))
    row("The first after that scan", seconds(lambda: search(FIRST)))
    row("Later ones", typical_seconds(lambda: search(PHRASES[0]), 3))
    example = min(camera_photos(1).iterdir())
    row("`--like`", typical_seconds(lambda: search("--like", example, "--limit", "200"), 3))


def forget(place: Path) -> None:
    """All that was worked out from the photos, as a scan that brings most of them would."""
    shutil.rmtree(place / "cache" / "derived")


def give_history(place: Path) -> None:
    """A fifth of the photos are reviewed, so that interests take part in every search."""
    with Library(place) as library:
        some = library.store.photos.table_of(library.store.photos.ids()[::5], style=False)
        likeness = some.embedding.astype(np.float32) @ some.embedding[0].astype(np.float32)
        kept = likeness > np.percentile(likeness, 80)
        decisions = [Decision.CONFIRMED_KEEP if k else Decision.CONFIRMED_REJECT for k in kept]
        pairs = zip(some.ids.tolist(), decisions, strict=True)
        revisions = [Revision(photo_id, Field.DECISION, decision) for photo_id, decision in pairs]
        library.store.revisions.record(library.profile, "Done", revisions)


def main(count: int = 100_000) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    trials = {
        "fp32 text tower, NumPy scan": baseline,
        "Keepsake, first time after a scan": searcher,
        "Keepsake, after a restart": searcher,
        "The window, with all the photos open in Curate": window,
        "The same, with no pause between keys": window_without_a_pause,
        "The same, first time after a scan": window_after_a_scan,
        "The window, with 500 open in Curate": window_on_a_trip,
    }
    print(
        f"| {count:,} synthetic photos | First query | Keystroke, median | Keystroke, 95th "
        "| 95th against the baseline | Peak memory |\n" + "|---" * 6 + "|"
    )
    with tempfile.TemporaryDirectory() as scratch:
        place, runs = shutil.copytree(synthetic_library(count), Path(scratch, "library")), []
        give_history(place)
        for name, trial in trials.items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
                runs.append(run := child.submit(trial, place).result())
            print(
                f"| {name} | {run.first:.2f} s | {run.median * 1000:.0f} ms "
                f"| {run.slow * 1000:.0f} ms | {run.slow / runs[0].slow:.2f}× "
                f"| {run.memory / 1e6:.0f} MB |",
                flush=True,
            )
        time_commands(place)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

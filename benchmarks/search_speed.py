"""Search in a synthetic library, beside an fp32 text tower with a plain NumPy scan.

python -m benchmarks.search_speed [PHOTOS]
"""

import multiprocessing
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from benchmarks import fp32
from benchmarks.synthetic import synthetic_library
from benchmarks.timing import seconds
from core.library import Library
from core.search.records import Query
from core.store.marks import Decision, Field
from core.store.revisions import Revision

PHRASES = (
    "boats in a harbour at sunset",
    "Berge mit Schnee",
    "coral reef with fish",
    "old buildings in Paris",
    "trip 042 img",
    "landscape",
)
KEYSTROKES = [
    each[:end] for each in PHRASES for end in range(1, len(each) + 1) if each[end - 1] != " "
]
FIRST = "a beach"


@contextmanager
def watching_memory() -> Iterator[list[int]]:
    """The list holds the peak, in bytes, of this process and its children."""
    process, peak, done = psutil.Process(), [0], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            try:
                family = [process, *process.children()]
                peak[0] = max(peak[0], sum(each.memory_info().rss for each in family))
            except psutil.NoSuchProcess:
                continue

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()


def typing(search: Callable[[str], object]) -> list[float]:
    times = [seconds(lambda text=text: search(text)) for text in KEYSTROKES]
    return np.percentile(times, [50, 95]).tolist()


def as_the_window(place: Path) -> list[float]:
    with watching_memory() as peak, Library(place) as library:

        def search(text: str) -> None:
            library.searcher.search(Query(text), wait=False)

        first = seconds(lambda: search(FIRST))
        background = seconds(library.searcher.refresh)
        return [first, *typing(search), peak[0], background]


def as_the_baseline(place: Path) -> list[float]:
    from core.vision.runtime import open_session
    from core.vision.text_encoder import TextEncoder
    from core.vision.towers import TOKEN_WEIGHTS

    with Library(place) as library:
        tokenise, tower = TextEncoder(library.models).tokenise, fp32.text_tower()
        tokens, loaded = fp32.checkpoint().tensor(TOKEN_WEIGHTS), []

        def search(text: str) -> None:
            if not loaded:
                table = library.store.photos.table(style=False)
                loaded.extend([open_session(tower), table.embedding.astype(np.float32)])
            session, embeddings = loaded
            [[vector]] = session.run(None, {"tokens": tokens[tokenise(text)][None]})
            np.argsort(-(embeddings @ vector))

        with watching_memory() as peak:
            return [seconds(lambda: search(FIRST)), *typing(search), peak[0], 0]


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


def in_a_new_process(work: Callable[[Path], list[float]], place: Path) -> list[float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        return child.submit(work, place).result()


def main(count: int = 100_000) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        skipped = shutil.ignore_patterns("cache")
        place = shutil.copytree(synthetic_library(count), Path(scratch, "library"), ignore=skipped)
        give_history(place)
        runs = {
            "fp32 text tower, NumPy scan": in_a_new_process(as_the_baseline, place),
            "Keepsake, after a scan": in_a_new_process(as_the_window, place),
            "Keepsake, after a restart": in_a_new_process(as_the_window, place),
        }
    print(
        f"| {count:,} synthetic photos | First query | Keystroke, median | Keystroke, 95th "
        "| 95th against the baseline | Peak memory | Background work |\n" + "|---" * 7 + "|"
    )
    baseline = next(iter(runs.values()))[2]
    for name, (first, median, slow, peak, background) in runs.items():
        print(
            f"| {name} | {first:.2f} s | {median * 1000:.0f} ms | {slow * 1000:.0f} ms "
            f"| {slow / baseline:.2f}× | {peak / 1e6:.0f} MB "
            f"| {f'{background:.1f} s' if background else ''} |"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""The time to select from, and to learn from, one large synthetic collection."""

import argparse
import shutil
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.synthetic import synthetic_library
from core.curation.amount import Amount
from core.curation.general import shipped_general
from core.curation.grouping import group
from core.curation.process import learn
from core.curation.training import gather
from core.library import Library


def measure(count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "library"
        shutil.copytree(synthetic_library(count), folder)
        with Library(folder) as library:
            _steps(library, count)


def _steps(library: Library, count: int) -> None:
    store, curator = library.store, library.curator
    [collection] = store.collections.all()
    baseline = None

    def timed(name: str, step: Callable[[], object]):
        nonlocal baseline
        start, processor = time.perf_counter(), time.process_time()
        result = step()
        taken, processor = time.perf_counter() - start, time.process_time() - processor
        baseline = baseline or taken
        print(f"| {count:,} | {name} | {taken:.3f} | {processor:.3f} | {taken / baseline:.2f} |")
        return result

    table = timed("Read the collection (baseline)", lambda: store.photos.table(collection.roots))
    timed("Bursts and events", lambda: group(table, {}, store.thumbnails.get))
    review = timed("Read, group, rank, select and save", lambda: curator.suggest(collection))
    timed("Open again", lambda: curator.open(collection))
    timed("Change the amount", lambda: curator.resize(review, Amount.parse("30%")))
    change = curator.decide([int(table.ids[0])], True, review)
    review = review.with_change(change)
    timed("Show a toggle", lambda: review.with_change(change).keep)
    timed("Retrain after one toggle", curator.retrain)
    curator.confirm(review, table.ids[np.random.default_rng(0).random(count) < 0.2].tolist())
    timed("Retrain with every photo labelled", curator.retrain)
    lessons, _ = gather(store, library.profile)
    timed("Of which, the fit", lambda: learn(shipped_general(), lessons))
    timed(
        "Read, group, rank, select and save, with that taste", lambda: curator.suggest(collection)
    )
    tracemalloc.start()
    curator.suggest(collection)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"| {count:,} | Peak memory of that: {peak / 1e6:.0f} MB | | | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=[1000, 20_000, 100_000])
    print("| Synthetic photos | Step | Seconds | Processor seconds | Times the baseline |")
    print("|---|---|---|---|---|")
    for count in parser.parse_args().counts:
        measure(count)


if __name__ == "__main__":
    main()

"""Kill Keepsake at random moments, or fill its disk, and check that nothing shown is lost."""

import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from core.errors import KeepsakeError
from core.library import Library
from core.log import start_logging
from core.store import schema
from tests.pictures import blotches, save

PHOTOS = 24
# How long after its start each kind of work is still going on, in seconds.
STAGES = {"scan": 2.0, "toggle": 0.3, "retrain": 1.0, "migration": 0.4}
SLOW_UPGRADE = schema.Migration(
    "a slow upgrade that moves every decision",
    """
    CREATE TABLE old_marks AS SELECT * FROM marks;
    DELETE FROM marks;
    CREATE TABLE ballast AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n
        WHERE i < 1000000) SELECT i FROM n;
    INSERT INTO marks SELECT * FROM old_marks;
    DROP TABLE ballast;
    """,
)


def prepare(workshop: Path) -> None:
    """A library with one scanned folder and a few decisions, and a folder still to scan."""
    for seed in range(2 * PHOTOS):
        save(blotches(seed), workshop / ("old" if seed < PHOTOS else "new") / f"{seed}.jpg")
    with Library(workshop / "template") as library:
        library.scan(*library.add([workshop / "old"]))
        library.curator.decide(library.store.photos.ids()[:5], True)


def trial(workshop: Path, stage: str, seed: int, *, full_disk: bool = False) -> bool:
    """Raises `AssertionError` on any loss. Returns whether the work was cut short."""
    shutil.rmtree(workshop / "library", ignore_errors=True)
    shutil.copytree(workshop / "template", workshop / "library")
    with Library(workshop / "library") as library:
        expected = _keeps(library)
    chance = random.Random(f"{stage} {seed}")
    room = chance.randrange(40_000, 110_000) if full_disk else 0
    command = [sys.executable, "-m", "benchmarks.kills", str(workshop), stage, str(seed), str(room)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[1], process_group=0
    ) as victim:
        assert victim.stdout.readline() == "starting\n"
        if not full_disk:
            time.sleep(chance.uniform(0, STAGES[stage]))
            with suppress(ProcessLookupError):
                os.killpg(victim.pid, signal.SIGKILL)
        lines = [line.split() for line in victim.stdout if line.endswith("\n")]
    assert victim.returncode in (0, -signal.SIGKILL), "it ended with a traceback"

    # The last decision may have been begun and not acknowledged: either outcome is right.
    perhaps = {}
    for word, *details in lines:
        if word == "deciding":
            perhaps = {int(details[0]): details[1] == "True"}
        elif word == "decided":
            expected |= perhaps
    _check(workshop, stage, [expected, expected | perhaps])
    return ["finished"] not in lines


def _check(workshop: Path, stage: str, allowed: list[dict[int, bool]]) -> None:
    released = schema.LIBRARY
    if stage == "migration":
        schema.LIBRARY = (*released, SLOW_UPGRADE)
    try:
        with Library(workshop / "library") as library:
            assert library.notices == []
            assert _keeps(library) in allowed
            [collection] = library.add([workshop / ("new" if stage == "scan" else "old")])
            report = library.scan(collection)
            assert (report.photos, report.skipped) == (PHOTOS, [])
            review = library.curator.suggest(collection)
            assert len(review.table) == PHOTOS
            assert np.isfinite(review.score).all()
    finally:
        schema.LIBRARY = released


def _keeps(library: Library) -> dict[int, bool]:
    decisions = library.store.revisions.marks(library.profile).decisions
    return {photo_id: decision.keeps for photo_id, decision in decisions.items()}


def _work(workshop: Path, stage: str, seed: int, room: int) -> None:
    """What the victim does. With `room`, no file may grow past that many bytes."""
    start_logging(workshop)
    if room:
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    if stage == "migration":
        schema.LIBRARY = (*schema.LIBRARY, SLOW_UPGRADE)
        print("starting", flush=True)
    with Library(workshop / "library") as library:
        if stage == "migration":
            return
        chance, photo_ids, curator = (
            random.Random(seed),
            library.store.photos.ids(),
            library.curator,
        )

        def decide(*_: object) -> None:
            photo_id, keep = chance.choice(photo_ids), chance.random() < 0.5
            print("deciding", photo_id, keep, flush=True)
            curator.decide([photo_id], keep)
            print("decided", flush=True)

        print("starting", flush=True)
        if stage == "scan":
            library.scan(*library.add([workshop / "new"]), on_photos=decide)
            return
        for _ in range(5000):
            decide()
            if stage == "retrain":
                curator.retrain()


def main() -> None:
    print("| Work | Ended by | Trials | Cut short | Decisions lost |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        prepare(workshop := Path(scratch))
        for full_disk, count in ((False, 25), (True, 5)):
            for stage in STAGES:
                cut = sum(
                    trial(workshop, stage, seed, full_disk=full_disk) for seed in range(count)
                )
                # A loss would have raised.
                print(f"| {stage} | {'full disk' if full_disk else 'kill'} | {count} | {cut} | 0 |")


if __name__ == "__main__":
    if len(sys.argv) == 1:
        main()
    else:
        with suppress(KeepsakeError):
            _work(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
            print("finished")

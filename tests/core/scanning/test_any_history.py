"""Whatever happens to the files, the library agrees with the disk and keeps every decision."""

import itertools
import os
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.pictures import blotches, save

SEEDS = st.integers(0, 5)
FOLDERS = st.sampled_from([".", "a", "a/deep", "a b"])
ANY = st.integers(0, 99)


def test_any_history(library, tmp_path):
    serial = itertools.count()

    class Drive(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            # One library serves every run, so that the model is loaded only once.
            library.switch_profile(library.store.profiles.create(f"run {next(serial)}"))
            self.root = tmp_path / f"drive {next(serial)}"
            (self.root / "always here").mkdir(parents=True)
            [self.collection] = library.add([self.root])
            self.unplugged = None
            self.on_disk = {}
            self.scanned = {}
            self.history = [{}]

        def teardown(self):
            library.remove(self.collection)

        def pick(self, files, index):
            return sorted(files)[index % len(files)]

        @precondition(lambda self: not self.unplugged)
        @rule(seed=SEEDS, folder=FOLDERS)
        def add(self, seed, folder):
            path = Path(folder, f"{next(serial)}.jpg")
            save(blotches(seed), self.root / path)
            self.on_disk[path] = seed

        @precondition(lambda self: self.on_disk and not self.unplugged)
        @rule(index=ANY, folder=FOLDERS, rename=st.booleans())
        def move(self, index, folder, rename):
            old = self.pick(self.on_disk, index)
            new = Path(folder, f"{next(serial)}.jpg" if rename else old.name)
            os.renames(self.root / old, self.root / new)
            self.on_disk[new] = self.on_disk.pop(old)

        @precondition(lambda self: self.on_disk and not self.unplugged)
        @rule(index=ANY)
        def delete(self, index):
            path = self.pick(self.on_disk, index)
            (self.root / path).unlink()
            del self.on_disk[path]

        @precondition(lambda self: not self.unplugged)
        @rule()
        def unplug(self):
            self.unplugged = self.root.rename(tmp_path / f"away {next(serial)}")

        @precondition(lambda self: self.unplugged)
        @rule(elsewhere=st.booleans())
        def plug_in(self, elsewhere):
            if elsewhere and self.scanned.keys() & self.on_disk.keys():
                self.root = self.unplugged
                self.collection = library.locate(self.collection, self.root)
            else:
                self.unplugged.rename(self.root)
            self.unplugged = None

        @rule()
        def rescan(self):
            assert library.scan(self.collection).offline == bool(self.unplugged)
            if not self.unplugged:
                self.scanned = dict(self.on_disk)

        @precondition(lambda self: self.scanned)
        @rule(index=ANY, keep=st.booleans())
        def decide(self, index, keep):
            path = self.pick(self.scanned, index)
            if self.history[-1].get(self.scanned[path]) != keep:
                library.curator.decide([library.photo_at(self.root / path)], keep)
                self.history.append(self.history[-1] | {self.scanned[path]: keep})

        @precondition(lambda self: len(self.history) > 1)
        @rule()
        def undo(self):
            library.curator.undo()
            self.history.pop()

        @invariant()
        def shows_what_was_scanned_with_its_decisions(self):
            decisions = library.store.revisions.marks(library.profile).decisions
            keeps = {photo_id: decision.keeps for photo_id, decision in decisions.items()}
            shown = {
                Path(file.path).relative_to(self.root): keeps.get(file.photo_id)
                for file in library.store.photos.files(self.collection.roots)
            }
            assert shown == {p: self.history[-1].get(seed) for p, seed in self.scanned.items()}

    run_state_machine_as_test(Drive, settings=settings(max_examples=40, stateful_step_count=40))

"""An archive that is open for writing. A crash at any moment can be made good.

Each file is staged and checked, then noted in a journal, and only then given its name. Opening
the archive again finishes the moves that the journal promises. While there is a journal there is
no bagit.txt, so no program takes the archive for a complete one.
"""

import json
import os
import posixpath
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from core.archive import layout
from core.archive.files import holds, inside, is_plain_relative, same_time, tree
from core.archive.ledger import MALFORMED, Entry, Item, Ledger, json_line, read_ledger
from core.archive.manifests import all_checksums
from core.archive.names import Names
from core.archive.records import Failure
from core.archive.staging import Staged, Staging
from core.durable import sync_folder
from core.errors import KeepsakeError
from core.photos.own_files import EXPORT_MARKER

_BATCH_FILES = 200
_BATCH_ENTRIES = 500
_BATCH_SECONDS = 0.5
_UNFINISHED_TEXT = """\
This archive is NOT COMPLETE. Keepsake is still writing it, or was interrupted.
Export to the same place again to finish it. Keep your originals until then.
"""


class Move(NamedTuple):
    staged: str  # the file's name in the staging folder
    path: str
    # Whatever is at `path` is set aside, unless it is known to be Keepsake's own earlier file.
    overwrite: bool = False

    @classmethod
    def of(cls, staged: Staged, path: str, overwrite: bool = False) -> "Move":
        return cls(staged.path.name, path, overwrite)


class Bag:
    """Get one from `open_bag`. Only `staging` and the checks may be used from other threads."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.staging = Staging(root / layout.RECORDS)
        self.ledger = Ledger()
        self.sealed: dict[str, str] = {}  # each file's checksum when the archive was last complete
        self._journal = root / layout.JOURNAL
        self._began = False
        self._entries: list[Entry] = []
        self._moves: list[Move] = []
        self._flushed = time.monotonic()
        self._folders: set[str] = set()  # within the archive

    @property
    def unfinished(self) -> bool:
        return self._journal.exists()

    @cached_property
    def names(self) -> Names:
        found = list(tree(self.root, layout.PAYLOAD))
        recorded = [item.path for item in self.ledger.payload()]
        return Names(
            recorded + [path for path, is_folder in found if not is_folder],
            [path for path, is_folder in found if is_folder],
        )

    def looks_intact(self, item: Item) -> bool:
        """A quick check, which reads the file only if its time is not the recorded one."""
        path = os.path.join(self.root, item.path)
        try:
            status = os.stat(path)
        except OSError:
            return False
        return status.st_size == item.size and (
            same_time(status.st_mtime_ns, item.mtime_ns) or holds(path, item.sha256)
        )

    def note_gaps(self, gaps: dict[str, list[Failure]]) -> None:
        self._commit({"gaps": gaps})
        self.ledger.note_gaps(gaps)

    def put(self, entry: Entry, moves: Sequence[Move] = ()) -> None:
        """Add or replace an entry. It reaches `ledger` with its files, at the latest on `flush`."""
        self._entries.append(entry)
        self._moves += moves
        # Many entries in one step would hold the interpreter while they are turned into JSON.
        full = len(self._moves) >= _BATCH_FILES or len(self._entries) >= _BATCH_ENTRIES
        if full or time.monotonic() - self._flushed > _BATCH_SECONDS:
            self.flush()

    def flush(self) -> None:
        entries, moves, self._entries, self._moves = self._entries, self._moves, [], []
        if entries:
            self._commit({"entries": [entry.to_json() for entry in entries]}, moves)
            self.ledger.entries.update((entry.photo_id, entry) for entry in entries)
        self._flushed = time.monotonic()

    def begin(self) -> None:
        """Mark the archive as unfinished. Any change does so by itself."""
        if not self._began:
            self._journal.touch()
            sync_folder(self._journal.parent)
            (self.root / layout.DECLARATION).unlink(missing_ok=True)
            sync_folder(self.root)
            inside(self.root, layout.UNFINISHED).write_text(_UNFINISHED_TEXT, encoding="utf-8")
            self._began = True

    def finish(self, documents: Sequence[Move]) -> None:
        """Put the documents in place, in order, and mark the archive as complete."""
        self._sync()
        self._commit({}, documents)
        (self.root / layout.UNFINISHED).unlink(missing_ok=True)
        self._sync()
        self._journal.unlink()
        sync_folder(self._journal.parent)

    def load(self) -> None:
        self.tidy()
        if found := read_ledger(self.root):
            self.ledger, stored = found
            self.sealed = all_checksums(self.ledger, stored)
        elif (self.root / layout.MANIFEST).exists():
            raise KeepsakeError(
                f"Both copies of the record in {self.root} are damaged or missing, so the archive "
                "cannot be changed. Its photos can still be verified. Export to a new folder."
            )
        replay(self.root, self.ledger)

    def tidy(self) -> None:
        """Finish the moves that the journal promises, and drop all else that was half done."""
        whole = 0
        for step, whole in read_journal(self.root):  # noqa: B007 (the last one is wanted)
            for move in (Move(*move) for move in step["moves"]):
                if inside(self.staging.folder, move.staged).exists():
                    self._move(move)
        if self.unfinished:
            os.truncate(inside(self.root, layout.JOURNAL), whole)
        self.staging.clear()

    def _commit(self, step: dict[str, Any], moves: Sequence[Move] = ()) -> None:
        self.begin()
        sync_folder(self.staging.folder)
        with self._journal.open("ab") as journal:
            journal.write(json_line({**step, "moves": moves}))
            journal.flush()
            os.fsync(journal.fileno())
        for move in moves:
            self._move(move)

    def _move(self, move: Move) -> None:
        target = os.path.join(self.root, move.path)
        self._make_folder(move.path)
        if not move.overwrite and os.path.lexists(target):
            aside = f"{layout.SET_ASIDE}/{datetime.now():%Y-%m-%d %H.%M.%S.%f}/{move.path}"
            self._make_folder(aside)
            (self.root / layout.SET_ASIDE / EXPORT_MARKER).touch()
            os.rename(target, self.root / aside)
        os.replace(os.path.join(self.staging.folder, move.staged), target)

    def _make_folder(self, for_file: str) -> None:
        # One level at a time, so that a pulled drive's mount point is never filled in its place.
        folder = posixpath.dirname(for_file)
        if folder and folder not in self._folders:
            self._make_folder(folder)
            inside(self.root, folder).mkdir(exist_ok=True)
            self._folders.add(folder)

    def _sync(self) -> None:
        for folder in (*self._folders, ""):
            sync_folder(self.root / folder)


@contextmanager
def open_bag(root: Path) -> Iterator[Bag]:
    """Start an archive in `root` or continue the one there. `root` has no links in it."""
    bag = Bag(root)
    inside(root, layout.RECORDS).mkdir(parents=True, exist_ok=True)
    with bag.staging.locked():
        for folder in (root, inside(root, layout.GALLERY)):
            folder.mkdir(exist_ok=True)
            if not os.path.lexists(folder / EXPORT_MARKER):
                (folder / EXPORT_MARKER).touch()
        inside(root, layout.PAYLOAD).mkdir(exist_ok=True)
        bag.load()
        try:
            yield bag
        except BaseException:
            with suppress(OSError):
                bag.tidy()
            raise
        bag.staging.clear()


def read_journal(root: Path) -> Iterator[tuple[dict[str, Any], int]]:
    """Each step that was written whole, and where in the file it ends."""
    path = inside(root, layout.JOURNAL)
    if not path.is_file():
        return
    end = 0
    with path.open("rb") as journal:
        for line in journal:
            try:
                step = json.loads(line)
                for move in step["moves"]:
                    if not is_plain_relative(Move(*move).path):
                        return
            except MALFORMED:
                return
            if not line.endswith(b"\n"):
                return
            end += len(line)
            yield step, end


def replay(root: Path, ledger: Ledger) -> None:
    """Add to `ledger` what an unfinished export has done."""
    try:
        for step, _ in read_journal(root):
            ledger.note_gaps(step.get("gaps", {}))
            entries = map(Entry.from_json, step.get("entries", ()))
            ledger.entries.update((entry.photo_id, entry) for entry in entries)
    except MALFORMED as error:
        raise KeepsakeError(
            f"The unfinished archive in {root} is damaged. Export to a new folder."
        ) from error


def current_ledger(root: Path) -> Ledger:
    """What an archive holds, read without changing it. Empty if it has no record."""
    found = read_ledger(root)
    ledger = found[0] if found else Ledger()
    replay(root, ledger)
    return ledger

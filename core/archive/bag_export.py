"""Adding photos to an archive."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from core.archive import layout
from core.archive.bag import Bag, Move, open_bag
from core.archive.fetching import Fetched, fetch
from core.archive.ledger import Entry, Item, Role
from core.archive.mending import stage_again
from core.archive.records import Failure
from core.archive.sealing import complete
from core.archive.selection import Keeper, Selection
from core.archive.sources import Families, from_any
from core.archive.staging import Staged
from core.archive.tally import Tally
from core.archive.working import COPYING, Meter, in_order
from core.errors import CancelledError
from core.progress import Progress
from core.store.values import is_within

_INTERRUPTED = "The export was interrupted before all of its photos were copied"
_BEYOND_REPAIR = "The archived file is damaged or missing, and its original was not found"


class _Work(NamedTuple):
    keeper: Keeper
    entry: Entry | None

    def new_bytes(self) -> int:
        return 0 if self.entry else self.keeper.size


class _Result(NamedTuple):
    fetched: Fetched | Failure
    mended: dict[Item, Staged]
    still_lost: list[Item]


def export_archive(selection: Selection, root: Path, tally: Tally, progress: Progress) -> None:
    with open_bag(root) as bag:
        entry_for = bag.ledger.finder()
        work = [_Work(each, entry_for(each.photo_id, each.copies)) for each in selection.keepers]
        titles = selection.titles
        earlier = {title: bag.ledger.gaps.get(title, []) for title in titles}
        if any(each.entry is None for each in work):
            earlier = {title: [Failure(title, _INTERRUPTED)] for title in titles}
            bag.note_gaps(earlier)
        _Copying(bag, work, tally, progress).run()
        for keeper in selection.others(bag.ledger.entries):
            entry = bag.ledger.entries[keeper.photo_id]
            if (described := _described(entry, keeper)) != entry:
                bag.put(described)
        bag.flush()
        gaps: dict[str, list[Failure]] = {title: [] for title in titles}
        for keeper, failure in tally.failures:
            title = keeper.description.collection
            gaps[title if title in gaps else titles[0]].append(failure)
        if gaps != earlier:
            bag.note_gaps(gaps)
        complete(bag, progress)


class _Copying:
    def __init__(self, bag: Bag, work: list[_Work], tally: Tally, progress: Progress) -> None:
        self._bag = bag
        self._work = work
        self._tally = tally
        self._families = Families()
        self._meter = Meter(progress, COPYING, sum(each.keeper.size for each in work), "bytes")
        self._placed: list[tuple[Keeper, Entry]] = []

    def run(self) -> None:
        try:
            with in_order(self._stage, self._work, size=_Work.new_bytes) as results:
                for work, result in results:
                    self._place(work, result)
            self._bag.flush()
        except (CancelledError, OSError):
            # What was copied and checked need not be copied again.
            with suppress(OSError):
                self._bag.flush()
            raise
        finally:
            for keeper, entry in self._placed:
                if self._bag.ledger.entries.get(entry.photo_id) is entry:
                    self._tally.copied(keeper)

    def _stage(self, work: _Work) -> _Result:
        keeper, entry = work
        staging = self._bag.staging
        held = entry.having(Role.ORIGINAL, Role.COMPANION) if entry else []
        lost = [item for item in held if not self._bag.looks_intact(item)]
        mended = stage_again(lost, keeper.copies, self._families, staging)
        # An archive that has been scanned is among the copies, and must not be fed to itself.
        copies = [c for c in keeper.copies if not is_within(c.path, str(self._bag.root))]
        fetched: Fetched | Failure
        if held and not copies:
            fetched = Fetched(self._families.of(keeper.copies[0])[0], [], held)
        else:
            checksums = {item.sha256 for item in held}
            fetched = from_any(
                sorted(copies or keeper.copies, key=lambda copy: copy.sha256 not in checksums),
                lambda copy: fetch(self._families.of(copy), held, staging, self._meter.advance),
            )
        return _Result(fetched, mended, [item for item in lost if item not in mended])

    def _place(self, work: _Work, result: _Result) -> None:
        keeper, before = work
        entry = _described(before, keeper) if before else None
        moves = [Move.of(staged, item.path) for item, staged in result.mended.items()]
        fetched = result.fetched
        if isinstance(fetched, Fetched) and fetched.staged:
            items = list(entry.items if entry else ())
            paths = fetched.paths(self._bag.names, lambda: self._folder(keeper))
            for staged, path in zip(fetched.staged, paths, strict=True):
                role = Role.ORIGINAL if staged.origin == fetched.original.path else Role.COMPANION
                items.append(Item.of(role, path, staged))
                moves.append(Move.of(staged, path))
            entry = entry or Entry(keeper.photo_id, keeper.description, ())
            entry = replace(entry, items=tuple(items))
        if isinstance(fetched, Failure):
            self._tally.failed(keeper, fetched)
        elif result.still_lost:
            lost = self._bag.root / result.still_lost[0].path
            self._tally.failed(keeper, Failure(str(lost), _BEYOND_REPAIR))
        elif entry and moves:
            self._placed.append((keeper, entry))
        else:
            self._tally.unchanged(keeper)
        if entry and (moves or entry != before):
            self._bag.put(entry, moves)

    def _folder(self, keeper: Keeper) -> str:
        names, description = self._bag.names, keeper.description
        year = names.folder(layout.PAYLOAD, (description.taken or "")[:4] or "Undated")
        return names.folder(year, description.collection)


def _described(entry: Entry, keeper: Keeper) -> Entry:
    before = entry.description
    after = before.updated(keeper.description, keeper.marked)
    moved = (after.lat, after.lon) != (before.lat, before.lon)
    return replace(entry, description=after, place=None if moved else entry.place)

"""Repairing an archive. What a repair replaces is set aside, since it may be someone's edit."""

from pathlib import Path

from core.archive.bag import Move, open_bag
from core.archive.destination import is_archive
from core.archive.ledger import Role
from core.archive.mending import stage_again
from core.archive.records import VerifyReport
from core.archive.sealing import complete
from core.archive.sources import Families
from core.archive.verifying import verify
from core.archive.working import Meter
from core.errors import KeepsakeError
from core.progress import Progress
from core.store.photos import Photos


def repair(found: VerifyReport, photos: Photos, progress: Progress) -> VerifyReport:
    """Mend what `found` names, then check the whole archive again."""
    root = found.location
    if found.ok:
        return found
    if not is_archive(root):
        raise KeepsakeError(
            f"Keepsake has no record of the files in {root}, so cannot repair them."
        )
    if found.unfinished and not found.repairable:
        raise KeepsakeError(
            f"The export to {root} was not finished. Export there again to finish it."
        )
    faults = found.damaged + found.missing
    damaged = {Path(path).relative_to(root).as_posix() for path in faults}
    with open_bag(root) as bag:
        lost = {
            entry.photo_id: items
            for entry in bag.ledger.entries.values()
            if (
                items := [
                    i for i in entry.having(Role.ORIGINAL, Role.COMPANION) if i.path in damaged
                ]
            )
        }
        copies, families = photos.files_of(lost), Families()
        meter = Meter(progress, "Repairing", len(lost))
        for photo_id, items in lost.items():
            if mended := stage_again(items, copies.get(photo_id, []), families, bag.staging):
                moves = [Move.of(staged, item.path) for item, staged in mended.items()]
                bag.put(bag.ledger.entries[photo_id], moves)
                damaged -= {item.path for item in mended}
            meter.advance()
        bag.flush()
        # Other people's files are listed again as they now are, which is no repair.
        guests = [str(root / item.path) for item in bag.ledger.guests]
        complete(bag, progress, damaged)
    report = verify(root, progress)
    report.repaired = sorted(set(faults) - {*report.damaged, *report.missing, *guests})
    return report

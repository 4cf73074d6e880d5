"""Working out ahead how much an export will write."""

from pathlib import Path

from core.archive.bag import current_ledger
from core.archive.destination import bytes_in, free_space
from core.archive.records import Form, Options, Summary
from core.archive.selection import Keeper, Selection

_PREVIEW_BYTES = 400_000
_SHARED_BYTES_PER_PIXEL = 0.25


def summarise(
    selection: Selection, location: Path, options: Options
) -> tuple[Summary, list[Keeper]]:
    """The summary, and the keepers that an archive there already has. No photo is read."""
    keepers = selection.keepers
    archived = []
    if options.form is Form.SHARING:
        size = sum(_shared_size(keeper, options.long_edge) for keeper in keepers)
    else:
        size = sum(keeper.size for keeper in keepers)
    if options.form is Form.ARCHIVE:
        entry_for = current_ledger(location).finder()
        needed = 0
        for keeper in keepers:
            if entry_for(keeper.photo_id, keeper.copies):
                archived.append(keeper)
            else:
                needed += keeper.size + min(keeper.size, _PREVIEW_BYTES)
    else:
        # What a plain folder holds may be these very photos, so a repeat is never refused.
        needed = max(0, size - bytes_in(location))
    summary = Summary(
        photos=len(keepers),
        unreviewed=selection.unreviewed,
        size=size,
        already_there=len(archived),
        needed=needed,
        free=free_space(location),
        location=location,
    )
    return summary, archived


def _shared_size(keeper: Keeper, long_edge: int) -> int:
    copy = keeper.copies[0]
    scale = min(1, long_edge / max(copy.width, copy.height))
    return round(copy.width * copy.height * scale**2 * _SHARED_BYTES_PER_PIXEL)

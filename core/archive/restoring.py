"""Taking decisions, stars and keywords from an archive that has been added to the library."""

import logging
from pathlib import Path

from core.archive.bag import current_ledger
from core.archive.description import Choice
from core.curation.amount import Amount
from core.curation.curator import Curator
from core.errors import KeepsakeError
from core.store.collections import Collection
from core.store.marks import Field, Value
from core.store.profiles import Profile
from core.store.revisions import Revision
from core.store.store import Store

_SHOWN_WHOLE = "archives shown whole"

log = logging.getLogger(__name__)


def restore(
    store: Store, profile: Profile, curator: Curator, collection: Collection, archive: Path
) -> int:
    """The number of photos that got a mark. What the profile has ever marked is left alone."""
    try:
        entry_for = current_ledger(archive).finder()
    except (KeepsakeError, OSError) as error:
        # The photos are still worth having, and `verify` says what is wrong.
        log.warning("No decisions were restored from %r: %s", archive, error)
        return 0
    described = {
        file.photo_id: entry.description
        for file in store.photos.files(collection.roots)
        if (entry := entry_for(file.photo_id, [file]))
    }
    with store.database.writing():
        marked = store.revisions.ever_marked(profile, described)
        revisions = []
        for photo_id, about in described.items():
            values: dict[Field, Value] = {
                Field.DECISION: about.choice.decision,
                Field.STARS: about.stars if about.own_stars else None,
                Field.KEYWORDS: about.keywords if about.own_keywords else None,
            }
            revisions += [
                Revision(photo_id, field, value)
                for field, value in values.items()
                if value is not None and field not in marked.get(photo_id, ())
            ]
        change = store.revisions.record(profile, "Restore from archive", revisions, collection.id)
    shown = store.profiles.preference(profile, _SHOWN_WHOLE, [])
    if collection.id not in shown and any(d.choice is Choice.SUGGESTED for d in described.values()):
        # Archived suggestions are highlighted again, as suggestions: they still teach nothing.
        curator.suggest(collection, Amount(100, is_percent=True))
        store.profiles.set_preference(profile, _SHOWN_WHOLE, [*shown, collection.id])
    return len(change.photo_ids)

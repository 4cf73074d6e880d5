"""The front door to exporting, verifying and restoring.

The parts are imported where they are used, since every scan and every list comes through here.
"""

import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_pictures_path

from core.archive import destination
from core.archive.records import (
    LONG_EDGES,
    ExportReport,
    Form,
    Options,
    PicksReport,
    Summary,
    VerifyReport,
)
from core.archive.selection import Selection
from core.archive.tally import Tally
from core.errors import KeepsakeError
from core.progress import Progress
from core.store.collections import Collection
from core.store.exports import Archived, Exports
from core.store.profiles import Profile
from core.store.store import Store

if TYPE_CHECKING:
    from core.curation.curator import Curator

_ARCHIVE = Options()
_PLACES = "export places"


class Archiver:
    """Every method may wait on a disk. Long ones raise `CancelledError` when asked to stop."""

    def __init__(self, store: Store, profile: Profile, curator: "Curator") -> None:
        self._store = store
        self._profile = profile
        self._curator = curator
        self._exports = Exports(store.database)

    def keepers_of(self, collections: Iterable[Collection]) -> Selection:
        """The photos that are highlighted now, by the user or as suggestions."""
        reviews = map(self._curator.open, dict.fromkeys(collections))
        return Selection(self._store, self._profile).with_keepers(reviews)

    def photos(self, photo_ids: Iterable[int]) -> Selection:
        """Exactly these, such as the results of a search."""
        return Selection(self._store, self._profile).with_photos(photo_ids)

    def summarise(self, selection: Selection, named: Path, options: Options = _ARCHIVE) -> Summary:
        """Writes nothing. Raises `KeepsakeError` if the place will not do."""
        from core.archive.summary import summarise

        return summarise(selection, destination.locate(named, options), options)[0]

    def export(
        self,
        selection: Selection,
        named: Path,
        options: Options = _ARCHIVE,
        progress: Progress | None = None,
    ) -> ExportReport:
        """Adds what is not there yet. The report says where it went, which may be in `named`."""
        from core.archive.staging import why_stopped
        from core.archive.summary import summarise

        if not selection.keepers:
            raise KeepsakeError("There is nothing to export: no photo is marked as a keeper.")
        if options.long_edge not in LONG_EDGES:
            raise KeepsakeError(
                f"Sharing copies can be {LONG_EDGES[0]} to {LONG_EDGES[-1]:,} pixels long."
            )
        location = destination.locate(named, options)
        tally = Tally(location, selection.keepers)
        summary, archived = summarise(selection, location, options)
        if not summary.fits:
            for keeper in archived:
                tally.unchanged(keeper)
            lacking = math.ceil((summary.needed - (summary.free or 0)) / 1e6)
            tally.stop(f"The disk is too full. Free about {lacking:,} MB, then try again.")
            return tally.report
        try:
            _run(selection, options, tally, progress or Progress())
        except OSError as error:
            tally.stop(why_stopped(error))
        if options.form is Form.ARCHIVE and not tally.report.stopped:
            failed = {keeper.description.collection for keeper, _ in tally.failures}
            whole = [each for each in selection.collections if each.name not in failed]
            self._exports.record(self._profile, whole, location)
        return tally.report

    def usual_places(self) -> dict[Form, Path]:
        """For each form, the place last given to `remember_place`, or one among the pictures."""
        last = self._store.profiles.preference(self._profile, _PLACES, {})
        return {
            form: Path(last.get(form) or user_pictures_path() / name)
            for form, name in destination.OWN_FOLDER.items()
        }

    def remember_place(self, form: Form, named: Path) -> None:
        last = self._store.profiles.preference(self._profile, _PLACES, {})
        self._store.profiles.set_preference(self._profile, _PLACES, last | {form: str(named)})

    def archived(self) -> dict[int, list[Archived]]:
        """By collection id: where and when all its keepers were archived, the latest first."""
        return self._exports.all(self._profile)

    def verify(self, named: Path, progress: Progress | None = None) -> VerifyReport:
        """`named` is the archive, or the place that its export was sent to."""
        from core.archive.verifying import verify

        root = destination.find_archive(named)
        try:
            return verify(root, progress or Progress())
        except OSError as error:
            raise KeepsakeError(f"Keepsake cannot read {root}: {error.strerror}.") from error

    def repair(self, found: VerifyReport, progress: Progress | None = None) -> VerifyReport:
        """Mend what `verify` found from the library's originals, and verify again."""
        from core.archive.repairing import repair
        from core.archive.staging import why_stopped

        try:
            return repair(found, self._store.photos, progress or Progress())
        except OSError as error:
            raise KeepsakeError(f"The repair stopped. {why_stopped(error)}") from error

    def restore_decisions(self, collection: Collection) -> int:
        """If the collection is an archive or part of one, take its marks as one undoable action.

        Returns the number of photos marked. Nothing that the profile has marked, cleared or undone
        is touched.
        """
        root = Path(os.path.realpath(collection.roots[0]))
        archive = next(filter(destination.is_archive, (root, *root.parents)), None)
        if archive is None:
            return 0
        from core.archive.restoring import restore

        return restore(self._store, self._profile, self._curator, collection, archive)

    def write_picks(
        self, collections: Sequence[Collection], progress: Progress | None = None
    ) -> PicksReport:
        """Merge the user's decisions, stars and keywords into XMP sidecars beside the originals."""
        from core.archive.picks import write_picks

        files = {f.path: f for each in collections for f in self._store.photos.files(each.roots)}
        marked = self._store.revisions.ever_marked(
            self._profile, {f.photo_id for f in files.values()}
        )
        keepers = {keeper.photo_id: keeper for keeper in self.photos(marked).keepers}
        photos = [(keepers[f.photo_id], f) for f in files.values() if f.photo_id in keepers]
        return write_picks(photos, progress or Progress())


def _run(selection: Selection, options: Options, tally: Tally, progress: Progress) -> None:
    from core.archive.bag_export import export_archive
    from core.archive.folder_export import export_for_sharing, export_originals
    from core.archive.zip_export import export_zip

    location = tally.report.location
    match options.form:
        case Form.ARCHIVE:
            export_archive(selection, location, tally, progress)
        case Form.FOLDER:
            export_originals(selection.keepers, location, options, tally, progress)
        case Form.SHARING:
            export_for_sharing(selection.keepers, location, options, tally, progress)
        case Form.ZIP:
            export_zip(selection.keepers, location, tally, progress)

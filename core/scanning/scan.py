"""One scan of one collection."""

import os
import time
from collections.abc import Callable, Sequence

import numpy as np

from core.photos.kinds import is_raw
from core.photos.pairing import raw_stand_in
from core.photos.records import PhotoFiles, Skipped
from core.progress import Progress
from core.scanning import signatures
from core.scanning.changes import Changes
from core.scanning.likeness import looks_turned
from core.scanning.messages import Outcome, Read, Unread
from core.scanning.reader_process import ReaderProcess
from core.store.store import Store
from core.vision.models import ENCODER_VERSION, Models

_LABEL = "Looking at photos"
# A crash loses at most this much work, and no decision.
_COMMIT_SECONDS = 0.4
_POLL_SECONDS = 0.05
_SAME_PICTURE_COSINE = 0.9


class Scan:
    def __init__(
        self,
        store: Store,
        models: Models,
        reader: ReaderProcess,
        progress: Progress,
        on_photos: Callable[[list[int]], None] | None,
    ) -> None:
        self._store = store
        self._models = models
        self._reader = reader
        self._progress = progress
        self._on_photos = on_photos
        outdated = store.findings.outdated_paths(ENCODER_VERSION, faces=models.has_faces)
        self._changes = Changes(store, outdated)
        self._unsaved: list[Outcome] = []
        self._saved_at = 0.0
        self._found = 0
        self._analysed = 0

    def run(self, roots: Sequence[str]) -> int:
        """Returns how many files were read."""
        try:
            for photos in self._changes.under(roots):
                if photos and not self._found:
                    self._models.prepare(self._progress)
                    self._reader.start()
                self._add(photos)
                self._step(wait=0, total=None)
            while self._reader.outstanding:
                self._step(wait=_POLL_SECONDS, total=self._found)
        finally:
            self._reader.drop_work()
            self._save()
        self._changes.finish()
        return self._analysed

    def _add(self, photos: list[PhotoFiles]) -> None:
        self._found += len(photos)
        self._reader.add(photos)

    def _step(self, wait: float, total: int | None) -> None:
        if self._progress.paused:
            while self._reader.in_hand and not self._progress.cancelled:
                self._take(self._reader.exchange(_POLL_SECONDS, hand_out=False))
            self._save()
        self._progress.checkpoint()
        if self._reader.outstanding:
            outcomes = self._reader.exchange(wait)
            self._take(outcomes)
            if outcomes or not self._saved_at:
                self._progress.report(_LABEL, self._found - self._reader.outstanding, total)
        if time.monotonic() - self._saved_at > _COMMIT_SECONDS:
            self._save()

    def _take(self, outcomes: list[Outcome]) -> None:
        self._unsaved += outcomes
        damaged = (each.files for each in outcomes if isinstance(each, Unread) and each.lasting)
        self._add([raw for files in damaged if (raw := raw_stand_in(files))])

    def _save(self) -> None:
        outcomes, self._unsaved = self._unsaved, []
        if not outcomes:
            return
        read = [outcome for outcome in outcomes if isinstance(outcome, Read)]
        thumbnails = {each.finding.file.photo_id: each.thumbnail for each in read}
        self._store.thumbnails.put(thumbnails)
        for outcome in outcomes:
            if isinstance(outcome, Unread):
                self._skip(outcome)
            else:
                self._carry_marks_over(outcome)
        self._store.findings.add([each.finding for each in read], ENCODER_VERSION)
        self._analysed += len(read)
        self._saved_at = time.monotonic()
        if thumbnails and self._on_photos:
            self._on_photos(list(thumbnails))

    def _skip(self, unread: Unread) -> None:
        path = unread.files.primary.path
        folder = os.path.dirname(path)
        signature = signatures.of_photo(unread.files) if unread.lasting else None
        if not unread.lasting:
            self._changes.try_again_next_time(path)
            # A file out of reach for now is offline, and keeps its place.
            if self._store.photos.count([path]):
                return
        self._changes.note_departures([path])
        if not (unread.lasting and raw_stand_in(unread.files)):
            self._skip_companions(unread.files)
        self._store.findings.skip(folder, [Skipped(path, unread.reason)], signature)

    def _skip_companions(self, files: PhotoFiles) -> None:
        """Unless a RAW file among them has been the photo so far: it then stays so."""
        folder, name = os.path.split(files.primary.path)
        paths = [each.path for each in files.companions]
        if not self._store.photos.count(paths):
            reason = f"Goes with {name}, which cannot be read"
            self._store.findings.skip(folder, [Skipped(path, reason) for path in paths])

    def _carry_marks_over(self, read: Read) -> None:
        """What was said about a photo outlasts an edit, and a change in which file shows it."""
        new, analysis = read.finding.file, read.finding.analysis
        raws = [each.path for each in new.companions if is_raw(each.path)]
        shown_before = [old.photo_id for old in self._store.photos.files(raws)] if raws else []
        for old_id in (self._changes.former_owner(new.source), *shown_before):
            if old_id and old_id != new.photo_id:
                self._store.revisions.carry_over(old_id, new.photo_id)
        for old in self._store.photos.files([new.path]):
            if not analysis or old.photo_id == new.photo_id:
                continue
            before = self._store.photos.table_of([old.photo_id], style=False)
            if old.metadata.taken == new.metadata.taken and (
                new.metadata.taken
                or np.any(before.embedding @ analysis.embedding >= _SAME_PICTURE_COSINE)
                or any(looks_turned(read.thumbnail, int(each)) for each in before.perceptual_hash)
            ):
                self._store.revisions.carry_over(old.photo_id, new.photo_id)

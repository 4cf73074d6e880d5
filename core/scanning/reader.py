"""The analysis process: reads each photo once, on a thread for each core."""

import logging
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from core.errors import KeepsakeError
from core.log import describe, start_logging
from core.photos.load import load_photo
from core.photos.records import LoadedPhoto, PhotoFiles, UnreadablePhotoError
from core.photos.thumbnail import make_thumbnail
from core.scanning import signatures
from core.scanning.likeness import looks_the_same
from core.scanning.messages import Outcome, Read, Unread
from core.store.findings import Finding
from core.store.photos import PhotoFile
from core.store.store import Store
from core.vision.analyser import Analyser
from core.vision.models import ENCODER_VERSION, Models

log = logging.getLogger(__name__)


class Reader:
    def __init__(self, store: Store, models: Models) -> None:
        self._findings = store.findings
        self._analyser = Analyser(models)
        self._faces = models.has_faces

    def read(self, files: PhotoFiles) -> Outcome:
        try:
            return self._read(files)
        except UnreadablePhotoError as error:
            return Unread(files, str(error), lasting=not _may_pass(error.__cause__))
        except Exception as error:
            log.exception("Reading %r failed", files.primary.path)
            return Unread(files, describe(error), lasting=False)

    def _read(self, files: PhotoFiles) -> Read:
        photo = load_photo(files)
        # Bytes come first because a newer decoder may give slightly different pixels.
        photo_id = self._findings.photo_with_content(photo.sha256) or photo.picture_id
        file = PhotoFile(
            photo_id,
            files.primary,
            photo.sha256,
            files.companions,
            photo.width,
            photo.height,
            photo.metadata,
        )
        analysis = (
            None if self._is_analysed(photo_id, photo) else self._analyser.analyse(photo.image)
        )
        finding = Finding(file, signatures.of_photo(files), analysis, photo.unread_sidecars)
        return Read(files, finding, make_thumbnail(photo.image))

    def _is_analysed(self, photo_id: int, photo: LoadedPhoto) -> bool:
        """A picture that is turned by its orientation tag keeps its id, but not its analysis."""
        before = self._findings.analysed_hash(photo_id, ENCODER_VERSION, faces=self._faces)
        return before is not None and looks_the_same(photo.image, before)


def serve(pipe: Connection, folder: Path, cache: Path, models: Models, threads: int) -> None:
    """Send None when ready, or why not; then an `Outcome` for each `PhotoFiles` received."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    start_logging(folder)
    try:
        reader = Reader(Store(folder, cache), models)
    except KeepsakeError as error:
        pipe.send(error)
        return
    sending = threading.Lock()

    def answer(files: PhotoFiles) -> None:
        outcome = reader.read(files)
        with sending:
            pipe.send(outcome)

    pool = ThreadPoolExecutor(threads)
    with suppress(EOFError, OSError):
        pipe.send(None)
        while True:
            pool.submit(answer, pipe.recv())
    # The parent has gone. A normal exit would wait for a decoder that may never return.
    os._exit(0)


def _may_pass(cause: BaseException | None) -> bool:
    """Whether the fault lay in the disk, permissions or memory, and not in the file's content."""
    return isinstance(cause, MemoryError) or (isinstance(cause, OSError) and bool(cause.errno))

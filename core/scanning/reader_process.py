"""Running the reader in a child process.

There a decoder can crash or hang without harm, and the window keeps the interpreter to itself.
One process with many threads shares one copy of the model, whatever the number of cores.
"""

import logging
import multiprocessing
import os
import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any

from core.cores import usable_cores
from core.errors import KeepsakeError
from core.photos.records import PhotoFiles
from core.scanning.messages import Outcome, Unread
from core.store.store import Store
from core.vision.models import Models

PATIENCE_SECONDS = 120.0
_NICENESS = 5

log = logging.getLogger(__name__)


def _main(*arguments: Any) -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    # Each thread has a photo of its own, so numeric libraries must not start more.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    from core.scanning.reader import serve

    serve(*arguments)


class ReaderProcess:
    """Every photo added gets exactly one outcome, whatever it does to the decoder.

    After a crash or hang, the photos that were in hand are read one at a time, and only one that
    does it again alone is blamed. For one thread at a time.
    """

    def __init__(self, store: Store, models: Models) -> None:
        self._store = store
        self._models = models
        self._threads = usable_cores()
        self._process: BaseProcess | None = None
        self._ready = False
        self._with_faces = False
        self._waiting: deque[PhotoFiles] = deque()
        self._suspects: deque[PhotoFiles] = deque()
        self._in_hand: dict[PhotoFiles, float] = {}
        self._on_trial = False

    @property
    def in_hand(self) -> int:
        return len(self._in_hand)

    @property
    def outstanding(self) -> int:
        return len(self._waiting) + len(self._suspects) + len(self._in_hand)

    def start(self) -> None:
        """Returns at once; the model loads meanwhile."""
        running = self._process and self._process.is_alive()
        if running and self._with_faces == self._models.has_faces:
            return
        self._kill()
        context = multiprocessing.get_context("spawn")
        self._pipe, their_end = context.Pipe()
        self._with_faces = self._models.has_faces
        arguments = their_end, self._store.folder, self._store.cache, self._models, self._threads
        process = context.Process(target=_main, args=arguments, name="analysis", daemon=True)
        with their_end:
            process.start()
        self._process = process

    def add(self, photos: Iterable[PhotoFiles]) -> None:
        self._waiting.extend(photos)

    def exchange(self, wait: float, *, hand_out: bool = True) -> list[Outcome]:
        """Hand out more photos, and return the outcomes that arrive within `wait` seconds."""
        outcomes: list[Outcome] = []
        if not self._process:
            self.start()
        try:
            if hand_out and self._ready:
                self._hand_out()
            while self._pipe.poll(0 if outcomes else wait):
                message = self._pipe.recv()
                if isinstance(message, KeepsakeError):
                    raise message
                if message is None:
                    self._ready = True
                    return outcomes
                del self._in_hand[message.files]
                outcomes.append(message)
        except (EOFError, OSError):
            return outcomes + self._recover("It crashes the decoder")
        if time.monotonic() - min(self._in_hand.values(), default=float("inf")) > PATIENCE_SECONDS:
            return outcomes + self._recover("It takes too long to decode")
        return outcomes

    def drop_work(self) -> None:
        self._waiting.clear()
        self._suspects.clear()
        if self._in_hand:
            self._kill()

    def close(self) -> None:
        self._kill()

    def _hand_out(self) -> None:
        if not self._in_hand:
            self._on_trial = bool(self._suspects)
        # A second photo in the queue of each thread keeps it busy while the parent commits.
        source, room = (self._suspects, 1) if self._on_trial else (self._waiting, 2 * self._threads)
        while source and len(self._in_hand) < room:
            files = source.popleft()
            self._in_hand[files] = time.monotonic()
            self._pipe.send(files)

    def _recover(self, reason: str) -> list[Outcome]:
        was_ready, in_hand = self._ready, list(self._in_hand)
        self._kill()
        if not was_ready:
            raise KeepsakeError("Photo analysis could not start. The computer may lack memory.")
        log.warning("%s: one of %r", reason, [files.primary.path for files in in_hand])
        if self._on_trial:
            return [Unread(files, reason, lasting=True) for files in in_hand]
        self._suspects.extend(in_hand)
        return []

    def _kill(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            # A process stuck on a dead drive cannot even be killed, and is left to the system.
            process.join(timeout=2)
            with suppress(OSError):
                self._pipe.close()
        self._ready = False
        self._in_hand.clear()

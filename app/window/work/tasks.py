"""Running work on other threads, and hearing of the result on the window's own."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from core.errors import CancelledError
from core.memory import give_back
from core.progress import Progress, Step

T = TypeVar("T")
Done = Callable[[T], object] | None
Failed = Callable[[BaseException], object] | None

_SECONDS_BETWEEN_STEPS = 0.1
_SECONDS_BEFORE_ESTIMATE = 2
_LULL, _LONGEST_WAIT = 0.06, 2.5  # seconds


class Job(QObject):
    """Long work that the status bar shows. Pause or cancel it through `progress`."""

    stepped = Signal()
    ended = Signal()  # however it ended, and before its `done` or `failed` is called

    def __init__(self, title: str, parent: QObject) -> None:
        super().__init__(parent)
        self.title = title
        self.step = Step("", 0, None)
        self.progress = Progress(self._hear)
        self._announced = 0.0
        self._start: tuple[float, Step] | None = None

    def set_paused(self, paused: bool) -> None:
        if paused:
            self.progress.pause()
        else:
            self.progress.resume()
        self._start = None
        self.stepped.emit()

    @property
    def seconds_left(self) -> float | None:
        step, start = self.step, self._start
        if start is None or not step.total or self.progress.paused:
            return None
        elapsed, done = time.monotonic() - start[0], step.done - start[1].done
        if elapsed < _SECONDS_BEFORE_ESTIMATE or done <= 0:
            return None
        return (step.total - step.done) * elapsed / done

    def _hear(self, step: Step) -> None:
        now = time.monotonic()
        new_stage = step.label != self.step.label
        if new_stage or self._start is None:
            self._start = now, step
        self.step = step
        if new_stage or now - self._announced > _SECONDS_BETWEEN_STEPS:
            self._announced = now
            self.stepped.emit()


class Tasks(QObject):
    """Separate pools, so that a scan never delays a click.

    `done` and `failed` run on the window's thread, and not at all once `owner` is deleted.
    A failure with no `failed` is raised there, and so is logged and shown.
    """

    job_started = Signal(Job)
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []
        self.unfinished = 0
        self.closed = False
        self._awaited = 0  # of those unfinished
        self._waited = ThreadPoolExecutor(3, "waited")
        self._bulk = ThreadPoolExecutor(6, "bulk")
        self._idle = ThreadPoolExecutor(1, "idle")
        self._writer = ThreadPoolExecutor(1, "writer")
        self._pictures = ThreadPoolExecutor(6, "pictures")
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def run(
        self, owner: QObject, work: Callable[[], T], done: Done[T] = None, failed: Failed = None
    ) -> None:
        """Work that the user is waiting for."""
        self._submit(self._waited, owner, work, done, failed)

    def bulk(
        self, owner: QObject, work: Callable[[], T], done: Done[T] = None, failed: Failed = None
    ) -> None:
        """Work that may take long, and that nobody is waiting for."""
        self._submit(self._bulk, owner, partial(_tidily, work), done, failed)

    def idle(
        self, owner: QObject, work: Callable[[], T], done: Done[T] = None, failed: Failed = None
    ) -> None:
        """Unasked work that keeps the interpreter busy: one at a time, once the photos are drawn.

        The window's thread gets the lock promptly from one busy thread, but not from among several.
        """

        def later() -> T:
            self._wait_while(lambda: self._awaited > 0)
            if self.closed:
                raise CancelledError
            return _tidily(work)

        self._submit(self._idle, owner, later, done, failed)

    def write(
        self, owner: QObject, work: Callable[[], T], done: Done[T] = None, failed: Failed = None
    ) -> None:
        """Short writes, made in the order given, and finished before the window closes."""
        self._submit(self._writer, owner, work, done, failed)

    def decode(
        self, owner: QObject, work: Callable[[], T], done: Done[T] = None, failed: Failed = None
    ) -> None:
        """Reading pictures, which may wait on a slow drive."""
        self._submit(self._pictures, owner, work, done, failed)

    def start_job(
        self,
        owner: QObject,
        title: str,
        work: Callable[[Progress], T],
        done: Done[T] = None,
        failed: Failed = None,
    ) -> Job:
        """Bulk work with progress. Cancelling it is a `CancelledError`, which is never shown."""
        job = Job(title, self)

        def end(future: Future[T]) -> None:
            self.jobs.remove(job)
            job.ended.emit()
            job.deleteLater()
            self._deliver(owner, done, failed, future)

        self.jobs.append(job)
        self.unfinished += 1
        self.job_started.emit(job)
        future = self._bulk.submit(work, job.progress)
        future.add_done_callback(lambda _: self.post(partial(end, future)))
        return job

    def wait_for_lull(self, progress: Progress) -> None:
        """In a job: let all shorter work finish first, within reason."""
        self._wait_while(lambda: self.unfinished > len(self.jobs) and not progress.cancelled)

    def post(self, call: Callable[[], object]) -> None:
        """From any thread, have `call` run on the window's."""
        if not self.closed:
            self._posted.emit(call)

    def close(self) -> None:
        """Finish the writes, stop everything else, and call nobody back."""
        self.closed = True
        for job in self.jobs:
            job.progress.cancel()
        pools = (self._waited, self._bulk, self._idle, self._pictures)
        for pool in pools:
            pool.shutdown(wait=False, cancel_futures=True)
        for pool in (self._writer, *pools):
            pool.shutdown()

    def _submit(
        self,
        pool: ThreadPoolExecutor,
        owner: QObject,
        work: Callable[[], T],
        done: Done[T],
        failed: Failed,
    ) -> None:
        awaited = pool not in (self._bulk, self._idle)

        def end(future: Future[T]) -> None:
            try:
                self._deliver(owner, done, failed, future)
            finally:
                self._awaited -= awaited

        if not self.closed:
            self.unfinished += 1
            self._awaited += awaited
            pool.submit(work).add_done_callback(lambda future: self.post(partial(end, future)))

    def _wait_while(self, busy: Callable[[], bool]) -> None:
        """Until it has been false for a moment, as one task's end often starts the next."""
        start = busy_at = time.monotonic()
        while not self.closed and time.monotonic() < min(start + _LONGEST_WAIT, busy_at + _LULL):
            time.sleep(_LULL / 4)
            if busy():
                busy_at = time.monotonic()

    def _deliver(
        self, owner: QObject, done: Done[Any], failed: Failed, future: Future[Any]
    ) -> None:
        self.unfinished -= 1
        error = future.exception()
        if error is None:
            if done and isValid(owner):
                done(future.result())
        elif failed and isValid(owner):
            failed(error)
        elif not isinstance(error, CancelledError):
            raise error

    def _call(self, call: Callable[[], object]) -> None:
        if not self.closed:
            call()


def _tidily(work: Callable[[], T]) -> T:
    """Each thread has a heap of its own, so what one has freed would be of no use to the next."""
    result = work()
    give_back()
    return result

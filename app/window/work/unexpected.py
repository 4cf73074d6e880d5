"""Errors that nothing else caught are logged and shown, and the window goes on."""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from app.window.context import Context
from core.errors import CancelledError, KeepsakeError
from core.log import describe

log = logging.getLogger(__name__)


@contextmanager
def reporting_errors(context: Context) -> Iterator[None]:
    """Qt passes whatever a slot or an event handler raises to `sys.excepthook`."""

    def report(error: BaseException | None) -> None:
        if error is None or isinstance(error, CancelledError):
            return
        if isinstance(error, KeepsakeError):
            log.warning("%s", error)
        else:
            log.error("Unexpected error", exc_info=error)
        context.tasks.post(lambda: context.toast(describe(error), lasting=True))

    hooks = sys.excepthook, threading.excepthook
    sys.excepthook = lambda _kind, error, _traceback: report(error)
    threading.excepthook = lambda failure: report(failure.exc_value)
    try:
        yield
    finally:
        sys.excepthook, threading.excepthook = hooks

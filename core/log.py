"""The log file, and plain words for whatever goes wrong."""

import errno
import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from core.errors import KeepsakeError


class _LogFile(RotatingFileHandler):
    def emit(self, record: logging.LogRecord) -> None:
        # The library may not exist yet, and is not made merely to hold an empty log.
        with suppress(OSError):
            Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
        super().emit(record)


def start_logging(folder: Path) -> Path:
    """Send this process's warnings and errors to a file in the library, and return its path."""
    path = folder / "keepsake.log"
    handler = _LogFile(
        path,
        maxBytes=1 << 20,
        backupCount=1,
        encoding="utf-8",
        errors="backslashreplace",
        delay=True,
    )
    logging.basicConfig(
        handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s", force=True
    )
    logging.captureWarnings(True)
    # A full disk must not turn each log line into a traceback on the terminal.
    logging.raiseExceptions = False
    return path


def describe(error: BaseException) -> str:
    if isinstance(error, KeepsakeError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The computer ran out of memory."
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return "The disk is full. Free some space and try again."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else f"{error.strerror}."
    return (
        f"Something unexpected went wrong ({type(error).__name__}). Your photos and decisions "
        "are safe. The details are in keepsake.log in the library folder."
    )

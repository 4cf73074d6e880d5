"""Keeping what was slow to work out between runs. Any of it may be missing or damaged."""

import logging
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from core import durable
from core.curation.arrays import Record
from core.store.store import Store
from core.vision.models import ENCODER_VERSION

_FORMAT = 1
_VERSION = f"{_FORMAT}-{ENCODER_VERSION}"
R = TypeVar("R", bound=Record)

log = logging.getLogger(__name__)


class Cache:
    """Holds one record of each class for each `owner`, the id of a profile or a collection."""

    def __init__(self, store: Store) -> None:
        self._folder = store.cache / "derived"

    def read(self, kind: type[R], owner: int = 0) -> R | None:
        try:
            return kind.from_bytes(self._path(kind, owner).read_bytes())
        except (OSError, EOFError, ValueError, TypeError, zipfile.BadZipFile):
            return None

    def write(self, record: Record, owner: int = 0) -> None:
        path = self._path(type(record), owner)
        if not path.exists():
            self.forget(type(record), owner)  # as earlier releases saved it
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with durable.replacing(path) as file:
                file.write(record.to_bytes())
        except OSError:
            log.exception("A cache could not be saved")

    def forget(self, kind: type[Record], owner: int) -> None:
        with suppress(OSError):
            for path in self._folder.glob(self._path(kind, owner, version="*").name):
                path.unlink()

    def _path(self, kind: type[Record], owner: int, version: str = _VERSION) -> Path:
        return self._folder / f"{kind.__name__.lower()}{owner}-{version}.npz"

"""Opening each database whatever state it was left in. The caller holds the library's lock."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from core.errors import KeepsakeError
from core.store import schema
from core.store.backups import Backups
from core.store.database import DamagedError, Database
from core.store.schema import Migration

# The write-ahead log goes first: left beside a restored file, it would be replayed into it.
_SQLITE_SUFFIXES = ("-wal", "-shm", "")


def open_library(database: Database, backups: Backups) -> str | None:
    """Open the decisions, from a backup if need be. Returns what the user must be told."""

    def prepare() -> None:
        _refuse_newer(database, schema.LIBRARY)
        if database.version() == 0 and backups.newest_first():
            raise DamagedError(database.path)
        database.check()
        database.migrate(schema.LIBRARY, before=lambda: backups.make(database))

    if _opens(database, prepare):
        return None
    damaged = f"The library was damaged, and has been set aside as {_set_aside(database)}."
    for made in backups.restore_each(database.path):
        if _opens(database, prepare):
            return f"{damaged} Your decisions were restored from the backup of {made:%c}."
        _delete(database)
    database.migrate(schema.LIBRARY, before=lambda: None)
    return f"{damaged} There was no usable backup, so a new library was started."


def open_index(database: Database) -> str | None:
    def prepare() -> None:
        _refuse_newer(database, schema.INDEX)
        database.migrate(schema.INDEX, before=lambda: None)

    if _opens(database, prepare):
        return None
    kept = _set_aside(database)
    prepare()
    return (
        f"The index of your photos was damaged, and has been set aside as {kept}. "
        "Your decisions are safe; each collection will be read again when you open it."
    )


def open_thumbnails(database: Database) -> None:
    def prepare() -> None:
        database.migrate(schema.THUMBNAILS, before=lambda: None)

    if not _opens(database, prepare):
        _delete(database)
        prepare()


def _opens(database: Database, prepare: Callable[[], None]) -> bool:
    with suppress(DamagedError):
        if not database.damage_flag.exists():
            prepare()
            return True
    return False


def _refuse_newer(database: Database, migrations: Sequence[Migration]) -> None:
    if database.version() > len(migrations):
        database.close()
        raise KeepsakeError(
            f"The library in {database.path.parent} was made by a newer Keepsake. "
            "Update Keepsake to open it; nothing has been changed."
        )


def _set_aside(database: Database) -> Path:
    database.close()
    kept = database.path.with_suffix(f".damaged-{datetime.now():%Y%m%d-%H%M%S-%f}.sqlite")
    for suffix in _SQLITE_SUFFIXES:
        with suppress(FileNotFoundError):
            Path(f"{database.path}{suffix}").rename(f"{kept}{suffix}")
    database.damage_flag.unlink(missing_ok=True)
    return kept


def _delete(database: Database) -> None:
    database.close()
    for suffix in _SQLITE_SUFFIXES:
        Path(f"{database.path}{suffix}").unlink(missing_ok=True)
    database.damage_flag.unlink(missing_ok=True)

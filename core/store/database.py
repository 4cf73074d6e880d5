"""One SQLite file, shared safely between threads and processes."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from core.errors import KeepsakeError
from core.store.schema import Migration

_LOCK_WAIT_SECONDS = 60
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_ENVIRONMENT_FAULTS = {
    sqlite3.SQLITE_FULL: "The disk that holds {folder} is full. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "The disk that holds {folder} is full, failing or disconnected.",
    sqlite3.SQLITE_BUSY: "Another program has locked the library in {folder}. Try again later.",
    sqlite3.SQLITE_READONLY: "Keepsake is not allowed to write in {folder}.",
    sqlite3.SQLITE_CANTOPEN: "Keepsake cannot open its files in {folder}.",
}


class DamagedError(KeepsakeError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged. Start Keepsake again and it will repair it.")


class _Lease:
    """Closes a connection with its last user. Left alone, one waits for the garbage collector."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def __del__(self) -> None:
        self.connection.close()


class Database:
    """A connection for each thread. With `durable`, a commit has reached the disk on return."""

    def __init__(self, path: Path, *, durable: bool) -> None:
        self.path = path
        self.damage_flag = path.with_name(f"{path.name}.needs-repair")
        self.written = False
        self._durable = durable
        self._local = threading.local()

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._connection() as connection:
            return connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def columns(self, sql: str, parameters: Sequence[object] = ()) -> list[list[Any]]:
        """For a query of one row of `json_group_array`s, which keep whole numbers and text exact.

        Many rows come far sooner this way, as `rows` takes the interpreter lock for each.
        """
        return [json.loads(column) for column in self.rows(sql, parameters)[0]]

    def execute(self, sql: str, parameters: Sequence[object] = ()) -> None:
        with self.writing() as connection:
            connection.execute(sql, parameters)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Several reads that see one state."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block or none of it. An inner block joins the outer one."""
        with self._transaction("BEGIN IMMEDIATE") as connection:
            changes = connection.total_changes
            yield connection
        self.written |= connection.total_changes != changes

    def version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def check(self) -> None:
        """Read every page, and raise `DamagedError` if one is wrong."""
        if self.value("PRAGMA quick_check(1)") != "ok":
            raise DamagedError(self.path)

    def migrate(self, migrations: Sequence[Migration], before: Callable[[], None]) -> None:
        """Apply what is missing, each step atomically. `before` runs ahead of an upgrade."""
        version = self.version()
        if 0 < version < len(migrations):
            before()
        with self._connection() as connection:
            connection.execute("PRAGMA journal_mode = WAL")
            for number, migration in enumerate(migrations[version:], start=version + 1):
                with connection:
                    connection.executescript(
                        f"BEGIN IMMEDIATE; {migration.script} PRAGMA user_version = {number};"
                    )

    def copy_to(self, path: Path) -> None:
        with self._connection() as connection:
            connection.execute("VACUUM INTO CAST(? AS TEXT)", (bytes(path),))

    def close(self) -> None:
        """Drop every thread's connection. One that is in use closes when its work ends."""
        self._local = threading.local()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._connection() as connection:
            if connection.in_transaction:
                yield connection
                return
            connection.execute(begin)
            with connection:
                yield connection

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            lease = getattr(self._local, "lease", None) or _Lease(self._connect())
            self._local.lease = lease
            yield lease.connection
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in _DAMAGE_CODES:
                self.damage_flag.touch()
                raise DamagedError(self.path) from error
            if code in _ENVIRONMENT_FAULTS:
                message = _ENVIRONMENT_FAULTS[code].format(folder=self.path.parent)
                raise KeepsakeError(message) from error
            raise

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path,
            timeout=_LOCK_WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute(f"PRAGMA synchronous = {'FULL' if self._durable else 'NORMAL'}")
            # On macOS a plain fsync stops at the drive's cache.
            connection.execute(f"PRAGMA fullfsync = {int(self._durable)}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

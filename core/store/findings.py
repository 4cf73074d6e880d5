"""Writing what scans find, and remembering enough to skip it next time."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from sqlite3 import Connection

import numpy as np

from core.photos.records import Metadata, Skipped
from core.store.database import Database
from core.store.photos import METADATA_COLUMNS, PhotoFile
from core.store.table import to_seconds
from core.store.values import IN_SUBTREE, storable, subtree
from core.vision.records import Analysis

_PATH_TABLES = ("files", "skipped", "folders")


@dataclass(frozen=True, slots=True)
class Finding:
    file: PhotoFile
    signature: bytes  # of the names, sizes and times of the file and its companions
    analysis: Analysis | None  # None when the picture had been analysed before
    unread_sidecars: tuple[Skipped, ...] = ()


class Findings:
    def __init__(self, library: Database, index: Database) -> None:
        self._library = library
        self._index = index

    def photo_with_content(self, sha256: str) -> int | None:
        found: int | None = self._library.value(
            "SELECT photo_id FROM contents WHERE sha256 = ?", (bytes.fromhex(sha256),)
        )
        return found

    def analysed_hash(self, photo_id: int, encoder: str, *, faces: bool) -> int | None:
        """The perceptual hash of the picture as it was analysed; None if it needs analysing."""
        packed = self._index.value(
            "SELECT perceptual_hash FROM analyses "
            "WHERE photo_id = ? AND encoder = ? AND (faces IS NOT NULL OR NOT ?)",
            (photo_id, encoder, faces),
        )
        return None if packed is None else int(np.frombuffer(packed, np.uint64)[0])

    def outdated_paths(self, encoder: str, *, faces: bool) -> set[str]:
        """Files analysed by another encoder, or before faces were switched on."""
        rows = self._index.rows(
            "SELECT path FROM files WHERE photo_id IN ("
            "SELECT photo_id FROM analyses WHERE encoder < ?1 OR encoder > ?1 "
            "UNION ALL SELECT photo_id FROM analyses WHERE ?2 AND faces IS NULL)",
            (encoder, faces),
        )
        return {os.fsdecode(path) for (path,) in rows}

    def folder_signatures(self, root: str) -> dict[str, bytes | None]:
        """Each known folder; with a signature where its last scan left nothing to do."""
        rows = self._index.rows(
            f"SELECT path, signature FROM folders WHERE {IN_SUBTREE}", subtree(root)
        )
        return {os.fsdecode(path): signature for path, signature in rows}

    def file_signatures(self, folder: str) -> dict[str, bytes | None]:
        rows = self._index.rows(
            "SELECT path, signature FROM files WHERE folder = ?1 "
            "UNION ALL SELECT path, signature FROM skipped WHERE folder = ?1",
            (os.fsencode(folder),),
        )
        return {os.fsdecode(path): signature for path, signature in rows}

    def begin_folder(self, folder: str) -> None:
        self._index.execute("REPLACE INTO folders VALUES (?, NULL)", (os.fsencode(folder),))

    def finish_folders(self, signatures: Mapping[str, bytes]) -> None:
        if signatures:
            with self._index.writing() as connection:
                connection.executemany(
                    "UPDATE folders SET signature = ? WHERE path = ?",
                    [(signature, os.fsencode(path)) for path, signature in signatures.items()],
                )

    def set_offline(self, roots: Sequence[str], offline: bool) -> None:
        self._update(
            f"offline = {int(offline)}",
            "NOT offline" if offline else "offline",
            roots,
        )

    def set_fenced(self, roots: Sequence[str], fenced: bool) -> None:
        """Hide what is under these roots from the collections around them, or stop hiding it."""
        if fenced:
            self._update("fence = length(?1)", "fence < length(?1)", roots)
        else:
            self._update("fence = 0", "fence = length(?1)", roots)

    def move_tree(self, old: str, new: str) -> None:
        """Carry findings to a new place, so that files which are the same are not read again."""
        before, after = os.fsencode(old), os.fsencode(new)
        with self._changing() as connection:
            moves = [
                (path, after + path[len(before) :])
                for (path,) in connection.execute(
                    f"SELECT path FROM files WHERE {IN_SUBTREE}", subtree(old)
                )
            ]
            connection.executemany(
                "UPDATE OR REPLACE files SET path = ?, folder = ?, fence = 0 WHERE path = ?",
                [(target, os.path.dirname(target), path) for path, target in moves],
            )
            self.forget_trees([old], spare=[new])
            for folder in {os.path.dirname(target) for _, target in moves}:
                self.begin_folder(os.fsdecode(folder))

    def add(self, findings: Sequence[Finding], encoder: str) -> None:
        if not findings:
            return
        with self._library.writing() as connection:
            connection.executemany(
                "INSERT OR IGNORE INTO contents VALUES (?, ?)",
                [(bytes.fromhex(each.file.sha256), each.file.photo_id) for each in findings],
            )
        with self._changing() as connection:
            for finding in findings:
                row = _file_row(finding)
                file = finding.file
                self.forget_files([file.path, *(each.path for each in file.companions)])
                self.skip(os.path.dirname(file.path), finding.unread_sidecars)
                connection.execute(
                    "REPLACE INTO files (path, folder, signature, photo_id, sha256, size, "
                    f"mtime_ns, companions, width, height, {', '.join(METADATA_COLUMNS)}) "
                    f"VALUES ({', '.join('?' * len(row))})",
                    row,
                )
                if finding.analysis:
                    connection.execute(
                        "REPLACE INTO analyses VALUES (?, ?, ?, ?, ?, ?, ?)",
                        (file.photo_id, encoder, *_analysis_row(finding.analysis)),
                    )

    def skip(self, folder: str, skipped: Iterable[Skipped], signature: bytes | None = None) -> None:
        """With a signature, the file is not tried again until it changes."""
        rows = [
            (os.fsencode(path), os.fsencode(folder), storable(reason), signature)
            for path, reason in skipped
        ]
        if rows:
            with self._changing() as connection:
                connection.executemany("DELETE FROM files WHERE path = ?", [r[:1] for r in rows])
                connection.executemany(
                    "INSERT INTO skipped VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE "
                    "SET reason = ?3, signature = ?4 WHERE (reason, signature) IS NOT (?3, ?4)",
                    rows,
                )

    def forget_files(self, paths: Iterable[str]) -> None:
        """Analyses and decisions stay, ready for the picture to turn up elsewhere."""
        if rows := [(os.fsencode(path),) for path in paths]:
            with self._changing() as connection:
                for table in ("files", "skipped"):
                    connection.executemany(f"DELETE FROM {table} WHERE path = ?", rows)

    def forget_folders(self, folders: Iterable[str]) -> None:
        if rows := [(os.fsencode(folder),) for folder in folders]:
            with self._changing() as connection:
                connection.executemany("DELETE FROM files WHERE folder = ?", rows)
                connection.executemany("DELETE FROM skipped WHERE folder = ?", rows)
                connection.executemany("DELETE FROM folders WHERE path = ?", rows)

    def forget_trees(self, roots: Sequence[str], *, spare: Sequence[str]) -> None:
        """Forget everything under `roots`, except what is also under one of `spare`."""
        with self._changing() as connection:
            for table in _PATH_TABLES:
                query = f"SELECT path FROM {table} WHERE {IN_SUBTREE}"
                doomed = {row for root in roots for row in connection.execute(query, subtree(root))}
                for other in spare:
                    doomed.difference_update(connection.execute(query, subtree(other)))
                connection.executemany(f"DELETE FROM {table} WHERE path = ?", doomed)

    def _update(self, assignment: str, condition: str, roots: Sequence[str]) -> None:
        where = f"WHERE {IN_SUBTREE} AND {condition}"
        # Nearly always there is nothing to do, and a read takes no lock.
        trees = [
            tree
            for tree in map(subtree, roots)
            if self._index.value(f"SELECT 1 FROM files {where} LIMIT 1", tree)
        ]
        if trees:
            with self._changing() as connection:
                connection.executemany(f"UPDATE files SET {assignment} {where}", trees)

    @contextmanager
    def _changing(self) -> Iterator[Connection]:
        with self._index.writing() as connection:
            changes = connection.total_changes
            yield connection
            if connection.total_changes != changes:
                connection.execute("UPDATE generation SET value = random()")


def _file_row(finding: Finding) -> tuple[object, ...]:
    file = finding.file
    return (
        os.fsencode(file.path),
        os.fsencode(os.path.dirname(file.path)),
        finding.signature,
        file.photo_id,
        bytes.fromhex(file.sha256),
        file.source.size,
        file.source.mtime_ns,
        json.dumps([(os.path.basename(path), *stamp) for path, *stamp in file.companions]),
        file.width,
        file.height,
        *_metadata_row(file.metadata),
    )


def _metadata_row(metadata: Metadata) -> Iterator[object]:
    for column in METADATA_COLUMNS:
        value = getattr(metadata, column)
        if column == "taken" and value:
            yield to_seconds(value)
        elif column == "keywords":
            yield json.dumps([storable(word) for word in value])
        else:
            yield storable(value) if isinstance(value, str) else value


def _analysis_row(analysis: Analysis) -> tuple[object, ...]:
    return (
        None if analysis.faces is None else json.dumps(analysis.faces, default=float),
        np.uint64(analysis.perceptual_hash).tobytes(),
        np.array(analysis.quality, np.float32).tobytes(),
        analysis.embedding.astype(np.float16).tobytes(),
        analysis.style.astype(np.float16).tobytes(),
    )

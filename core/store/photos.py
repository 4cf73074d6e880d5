"""Reading what scans have found."""

import json
import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, cast

import numpy as np

from core.photos.records import Metadata, Skipped, SourceFile
from core.store.database import Database
from core.store.table import Ids, PhotoTable, Rows, Vectors, to_wall_clock
from core.store.values import IN_IDS, IN_SUBTREE, id_list, outermost, subtree
from core.vision.records import EMBEDDING_SIZE, STYLE_SIZE, Face, Quality

METADATA_COLUMNS = tuple(field.name for field in fields(Metadata))
_TAKEN, _PICK, _KEYWORDS = map(METADATA_COLUMNS.index, ("taken", "pick", "keywords"))
_NUMBER_COLUMNS = (
    *("size", "width", "height", "taken", "utc_offset", "lat", "lon", "rating", "pick"),
    *("exposure_time", "exposure_bias", "aperture", "iso"),
)
_FILE_COLUMNS = "photo_id, path, size, mtime_ns, sha256, companions, width, height, " + ", ".join(
    METADATA_COLUMNS
)
# darktable gives every import one star.
_JUDGED = "(rating NOT IN (0, 1) OR pick IS NOT NULL)"
# Among copies of one picture, prefer one in reach, then the one that says most about itself.
_DESCRIPTION = (
    "(taken IS NOT NULL) + (lat IS NOT NULL) + (keywords != '[]') "
    f"+ 4 * json_array_length(companions) + 100 * ({_JUDGED} IS TRUE) - 1000 * offline"
)
# The two ways to a table's rows, each from a JSON list.
_BY_ROWID = (
    "json_each(?) CROSS JOIN files ON files.rowid = value "
    "CROSS JOIN analyses a ON a.photo_id = files.photo_id"
)
_BY_ID = (
    "json_each(?) CROSS JOIN analyses a ON a.photo_id = value LEFT JOIN files ON files.rowid = "
    "(SELECT rowid FROM files WHERE photo_id = a.photo_id "
    f"ORDER BY {_DESCRIPTION} DESC, length(path), path LIMIT 1)"
)
# Rows converted at a time: few enough that no other thread waits long for the interpreter.
_BLOCK = 1000
_Vector = Literal["embedding", "style"]


@dataclass(frozen=True, slots=True)
class PhotoFile:
    """One file as it was when last scanned. Identical pictures share a `photo_id`."""

    photo_id: int
    source: SourceFile
    sha256: str
    companions: tuple[SourceFile, ...]
    width: int
    height: int
    metadata: Metadata

    @property
    def path(self) -> str:
        return self.source.path


class Photos:
    """`roots` are a collection's roots, or any absolute paths; None is the whole library."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def generation(self) -> int:
        """Changes whenever a scan, in any process, has changed anything."""
        return int(self._database.value("SELECT value FROM generation"))

    def ids(self, roots: Sequence[str] | None = None) -> list[int]:
        return list(dict.fromkeys(self._keys(roots)[0]))

    def paths(self, roots: Sequence[str] | None = None) -> list[tuple[int, str]]:
        """The photo id and path of every file, identical copies included."""
        rows = self._within(roots, "photo_id, path", "files")
        return [(photo_id, os.fsdecode(path)) for photo_id, path in rows]

    def files(self, roots: Sequence[str] | None = None) -> list[PhotoFile]:
        """Every file, identical copies included, in path order."""
        return [_photo_file(row) for row in self._within(roots, _FILE_COLUMNS, "files")]

    def files_of(self, photo_ids: Iterable[int]) -> dict[int, list[PhotoFile]]:
        """Each photo's copies anywhere in the library, the best-described first."""
        copies: dict[int, list[PhotoFile]] = {}
        for row in self._database.rows(
            f"SELECT {_FILE_COLUMNS} FROM files WHERE {IN_IDS} "
            f"ORDER BY {_DESCRIPTION} DESC, length(path), path",
            (id_list(photo_ids),),
        ):
            copies.setdefault(row[0], []).append(_photo_file(row))
        return copies

    def count(self, roots: Sequence[str]) -> int:
        """Files, so identical copies count apart."""
        return sum(count for (count,) in self._within(roots, "count(*)", "files"))

    def files_beside(self, path: str) -> list[PhotoFile]:
        """The file at `path` and its namesakes, one of which may have it as a companion."""
        folder, name = os.path.split(path)
        prefix = os.fsencode(os.path.join(folder, name.partition(".")[0]))
        rows = self._database.rows(
            f"SELECT {_FILE_COLUMNS} FROM files WHERE path >= ? AND path < ?",
            (prefix, prefix + b"/"),
        )
        return [_photo_file(row) for row in rows]

    def judged(self) -> list[tuple[int, int | None, int | None]]:
        """Photo id, rating and pick of each file that carries somebody's judgement."""
        return self._database.rows(f"SELECT photo_id, rating, pick FROM files WHERE {_JUDGED}")

    def skipped(self, roots: Sequence[str] | None = None) -> list[Skipped]:
        """Without what lies in a folder that is passed by, though that may have its own scan."""
        rows = self._within(roots, "path, reason", "skipped")
        found = [Skipped(os.fsdecode(path), reason) for path, reason in rows]
        passed_by = tuple(each.path for each in found if each.path.endswith(os.sep))
        return [s for s in found if s.path in passed_by or not s.path.startswith(passed_by)]

    def table(
        self, roots: Sequence[str] | None = None, *, embedding: bool = True, style: bool = True
    ) -> PhotoTable:
        """In path order."""
        with self._database.reading() as connection:
            ids, rowids = self._keys(roots)
            if len(chosen := dict(zip(ids, rowids, strict=True))) < len(ids):
                copies = Counter(ids)
                rivals = (
                    rowid for each, rowid in zip(ids, rowids, strict=True) if copies[each] > 1
                )
                worst_first = connection.execute(
                    "SELECT photo_id, files.rowid FROM json_each(?) CROSS JOIN files "
                    f"ON files.rowid = value ORDER BY {_DESCRIPTION}, "
                    "length(files.path) DESC, key DESC",
                    (id_list(rivals),),
                )
                chosen.update(worst_first)
            return _read_table(connection, _BY_ROWID, list(chosen.values()), embedding, style)

    def table_of(
        self, photo_ids: Iterable[int], *, embedding: bool = True, style: bool = True
    ) -> PhotoTable:
        """In the order given, without those never analysed.

        A photo whose files are gone keeps its row, with an empty path: it can still teach.
        """
        with self._database.reading() as connection:
            return _read_table(connection, _BY_ID, list(dict.fromkeys(photo_ids)), embedding, style)

    def vectors(self, column: _Vector, ids: Ids) -> Vectors:
        """A row for each id, of zeros if it was never analysed."""
        size = EMBEDDING_SIZE if column == "embedding" else STYLE_SIZE
        vectors = np.zeros((len(ids), size), np.float16)
        query = f"SELECT key, {column} FROM json_each(?) CROSS JOIN analyses ON photo_id = value"
        with self._database.reading() as connection:
            for start in range(0, len(ids), _BLOCK):
                block = slice(start, start + _BLOCK)
                if found := connection.execute(query, (id_list(ids[block]),)).fetchall():
                    rows, blobs = zip(*found, strict=True)
                    content = np.frombuffer(b"".join(blobs), np.float16)
                    vectors[block][list(rows)] = content.reshape(-1, size)
        return vectors

    def on_demand(self, column: _Vector, ids: Ids) -> Vectors:
        """Stands in for `vectors` where a block of rows is taken at a time, and holds none."""
        return cast(Vectors, _OnDemand(self, column, ids))

    def _keys(self, roots: Sequence[str] | None) -> tuple[list[int], list[int]]:
        """The photo id and the rowid of every file, in path order."""
        ids, rowids = [], []
        with self._database.reading():
            for query, tree in _queries(roots, "photo_id, rowid AS file", "files"):
                some = self._database.columns(
                    f"SELECT json_group_array(photo_id), json_group_array(file) FROM ({query})",
                    tree,
                )
                ids += some[0]
                rowids += some[1]
        return ids, rowids

    def _within(self, roots: Sequence[str] | None, columns: str, table: str) -> list[Any]:
        with self._database.reading():
            queries = _queries(roots, columns, table)
            return [row for query, tree in queries for row in self._database.rows(query, tree)]


@dataclass(frozen=True, eq=False)
class _OnDemand:
    photos: Photos
    column: _Vector
    ids: Ids

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: Rows | slice) -> Vectors:
        return self.photos.vectors(self.column, self.ids[rows])


def _queries(
    roots: Sequence[str] | None, columns: str, table: str
) -> list[tuple[str, tuple[bytes, ...]]]:
    if roots is None:
        return [(f"SELECT {columns} FROM {table} ORDER BY path", ())]
    belongs = "fence <= length(?1)" if table == "files" else "path != ?2"
    query = f"SELECT {columns} FROM {table} WHERE {IN_SUBTREE} AND {belongs} ORDER BY path"
    return [(query, subtree(root)) for root in outermost(roots)]


def _photo_file(row: Sequence[Any]) -> PhotoFile:
    photo_id, path, size, mtime_ns, sha256, companions, width, height, *facts = row
    if facts[_TAKEN] is not None:
        facts[_TAKEN] = to_wall_clock(facts[_TAKEN])
    if facts[_PICK] is not None:
        facts[_PICK] = bool(facts[_PICK])
    facts[_KEYWORDS] = _json_tuple(facts[_KEYWORDS])
    path = os.fsdecode(path)
    beside = [
        SourceFile(os.path.join(os.path.dirname(path), name), *stamp)
        for name, *stamp in _json_tuple(companions)
    ]
    source = SourceFile(path, size, mtime_ns)
    return PhotoFile(photo_id, source, sha256.hex(), tuple(beside), width, height, Metadata(*facts))


def _json_tuple(text: str) -> tuple[Any, ...]:
    return () if text == "[]" else tuple(json.loads(text))


def _faces(text: str | None) -> tuple[Face, ...] | None:
    return None if text is None else tuple(map(Face._make, json.loads(text)))


def _read_table(
    connection: sqlite3.Connection, source: str, wanted: list[int], embedding: bool, style: bool
) -> PhotoTable:
    query = (
        "SELECT a.photo_id, files.path, camera, caption, nullif(keywords, '[]'), faces, "
        f"perceptual_hash, quality, {'embedding' if embedding else 'zeroblob(0)'}, "
        f"{'style' if style else 'zeroblob(0)'}, {', '.join(_NUMBER_COLUMNS)} FROM {source}"
    )
    most = len(wanted)
    ids = np.empty(most, np.int64)
    numbers = np.empty((len(_NUMBER_COLUMNS), most))
    packed: list[Any] = [
        np.empty((most, 1), np.uint64),
        np.empty((most, len(Quality._fields)), np.float32),
        np.empty((most, EMBEDDING_SIZE if embedding else 0), np.float16),
        np.empty((most, STYLE_SIZE if style else 0), np.float16),
    ]
    paths: list[str] = []
    cameras: list[str | None] = []
    captions: list[str | None] = []
    keywords: list[tuple[str, ...]] = []
    faces: list[tuple[Face, ...] | None] = []
    for start in range(0, most, _BLOCK):
        rows = connection.execute(query, (id_list(wanted[start : start + _BLOCK]),)).fetchall()
        if not rows:
            continue
        block = slice(len(paths), len(paths) + len(rows))
        columns = list(zip(*rows, strict=True))
        ids[block] = columns[0]
        paths += [os.fsdecode(path or b"") for path in columns[1]]
        cameras += columns[2]
        captions += columns[3]
        keywords += [_json_tuple(words) if words else () for words in columns[4]]
        faces += [() if found == "[]" else _faces(found) for found in columns[5]]
        for array, blobs in zip(packed, columns[6:10], strict=True):
            array[block] = np.frombuffer(b"".join(blobs), array.dtype).reshape(array[block].shape)
        numbers[:, block] = np.array(columns[10:], np.float64)
    count = len(paths)
    hashes, quality, embeddings, styles = (array[:count] for array in packed)
    facts = dict(zip(("file_size", *_NUMBER_COLUMNS[1:]), numbers[:, :count], strict=True))
    return PhotoTable(
        ids=ids[:count],
        paths=paths,
        camera=cameras,
        caption=captions,
        keywords=keywords,
        faces=faces,
        perceptual_hash=hashes[:, 0],
        quality=quality,
        embedding=embeddings,
        style=styles,
        **facts,
    )

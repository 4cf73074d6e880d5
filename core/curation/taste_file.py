"""Taste files: one person's labels as numbers, with no photo, path, name or date in them."""

import io
import zipfile
import zlib
from pathlib import Path

import numpy as np

from core import durable
from core.curation.features import MEASURES
from core.curation.learner import NO_EXAMPLE
from core.curation.lessons import Lessons
from core.errors import KeepsakeError
from core.store.store import Store
from core.store.tastes import ImportedTaste, Tastes
from core.vision.concepts import concepts
from core.vision.models import ENCODER_VERSION
from core.vision.records import EMBEDDING_SIZE, STYLE_SIZE, Floats

SUFFIX = ".keepsake-taste"
_FORMAT = 1
_MOST_LESSONS = 2000
_MOST_BYTES = 64_000_000
# Revisions of one encoder give vectors that are close enough to learn from.
_ENCODER = ENCODER_VERSION.rpartition("-v")[0]


def write_taste(lessons: Lessons, path: Path) -> int:
    """Returns the number of labels written, which for a large library is a sample."""
    if not len(lessons):
        raise KeepsakeError("There is no taste to export yet. Keep or reject some photos first.")
    # Shuffled, so that the order says nothing about dates or folders.
    some = lessons.take(np.random.default_rng(0).permutation(len(lessons))[:_MOST_LESSONS])
    try:
        with durable.replacing(path) as file:
            np.savez_compressed(
                file,
                format=_FORMAT,
                encoder=_ENCODER,
                embedding=some.embedding,
                style=some.style,
                measure_names=MEASURES,
                measures=some.measures,
                target=some.target,
                weight=some.weight,
            )
    except OSError as error:
        raise KeepsakeError(f"{path} could not be written: {error.strerror}.") from error
    return len(some)


def import_taste(store: Store, path: Path, name: str | None = None) -> ImportedTaste:
    """Check the file and keep a copy in the library, in place of any of the same name."""
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise KeepsakeError(f"{path} could not be read: {error.strerror}.") from error
    _parse(content, str(path))
    return Tastes(store.database).put(name or path.stem, content)


def imported_lessons(store: Store) -> list[Lessons]:
    tastes = Tastes(store.database)
    return [_parse(content, name) for name, content in tastes.contents()]


def imported_keeps(store: Store) -> list[Floats]:
    """For each imported taste, the embeddings of the photos that its owner kept."""
    return [
        each.embedding[each.target > 0.5].astype(np.float32) for each in imported_lessons(store)
    ]


def _parse(content: bytes, name: str) -> Lessons:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise KeepsakeError(f"{name} is too large to be a taste file.")
        with np.load(io.BytesIO(content)) as file:
            if int(file["format"]) > _FORMAT:
                raise KeepsakeError(f"{name} was made by a newer Keepsake. Update to import it.")
            if str(file["encoder"]) != _ENCODER:
                raise KeepsakeError(f"{name} was made with another picture model.")
            return _lessons(dict(file))
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError),
        *(KeyError, ValueError, TypeError),
    ) as error:
        raise KeepsakeError(f"{name} is not a Keepsake taste file, or it is damaged.") from error


def _lessons(file: dict[str, np.ndarray]) -> Lessons:
    count, names = len(file["target"]), file["measure_names"].tolist()

    def checked(key: str, lowest: float, highest: float, *columns: int) -> Floats:
        array = file[key].astype(np.float32)
        if array.shape != (count, *columns) or not np.all((array >= lowest) & (array <= highest)):
            raise ValueError(key)
        return array

    embedding = checked("embedding", -1, 1, EMBEDDING_SIZE).astype(np.float16)
    written = dict(zip(names, checked("measures", -2, 2, len(names)).T, strict=True))
    return Lessons(
        embedding=embedding,
        style=checked("style", -1, 1, STYLE_SIZE).astype(np.float16),
        concepts=concepts().shares(embedding),
        measures=np.column_stack(
            [written.get(each, np.zeros(count, np.float32)) for each in MEASURES]
        ),
        ids=np.full(count, NO_EXAMPLE, np.int64),
        target=checked("target", 0, 1),
        weight=checked("weight", 1e-6, 100),
    )

"""Many photos as columns, which is how ranking, search and the grid want them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.vision.records import Face, Floats

Ids = NDArray[np.int64]
Rows = NDArray[np.intp]
Numbers = NDArray[np.float64]  # NaN where the file does not say
Vectors = NDArray[np.float16]

_EPOCH = datetime(1970, 1, 1)


def to_seconds(wall_clock: datetime) -> int:
    return (wall_clock - _EPOCH) // timedelta(seconds=1)


def to_wall_clock(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=float(seconds))


@dataclass(frozen=True, eq=False)
class PhotoTable:
    """One row for each distinct picture. Where files share one, the best-described speaks."""

    ids: Ids  # 63 bits: too wide for a float or a C int
    paths: list[str]
    file_size: Numbers
    width: Numbers
    height: Numbers
    taken: Numbers  # the wall clock, from `to_seconds`
    utc_offset: Numbers  # minutes
    lat: Numbers
    lon: Numbers
    rating: Numbers  # as the file has it, before the user's own stars
    pick: Numbers  # 1 picked, 0 rejected
    exposure_time: Numbers
    exposure_bias: Numbers
    aperture: Numbers
    iso: Numbers
    camera: list[str | None]
    caption: list[str | None]
    keywords: list[tuple[str, ...]]  # as the file has them, before the user's own
    faces: list[tuple[Face, ...] | None]
    perceptual_hash: NDArray[np.uint64]
    quality: Floats  # a column for each field of `Quality`
    embedding: Vectors  # half precision, so convert a block at a time before multiplying
    style: Vectors  # like `embedding`, has no columns when the table was read without it

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def row_of(self) -> dict[int, int]:
        return {photo_id: row for row, photo_id in enumerate(self.ids.tolist())}

    def rows_of(self, ids: Iterable[int]) -> Rows:
        """The rows of those ids that are in the table."""
        return np.array([self.row_of[each] for each in ids if each in self.row_of], np.intp)

    def take(self, rows: Sequence[int] | Rows) -> Self:
        wanted = np.asarray(rows, np.intp)
        taken: dict[str, Any] = {}
        for name in (column.name for column in fields(self)):
            column = getattr(self, name)
            is_list = isinstance(column, list)
            taken[name] = [column[row] for row in wanted] if is_list else column[wanted]
        return type(self)(**taken)

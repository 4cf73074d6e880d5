"""Everything that a learner may know about a photo."""

import os
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.curation.arrays import (
    Columns,
    blocks,
    median_in_group,
    numbered,
    ramp,
    rank_in_group,
    sizes,
    widened,
)
from core.curation.grouping import Grouping
from core.curation.parallel import in_parallel
from core.store.table import PhotoTable, Vectors
from core.vision.concepts import DOCUMENTS, PEOPLE, concepts
from core.vision.records import Face, Floats, Quality

QUALITY = Quality._fields
FACES = ("face_count", "face_size", "face_centred", "face_sharpness", "eyes_closed")
KINDS = ("people", "document")
CONTEXT = ("burst_size", "burst_rank", "event_size", "event_rank", "personal")
MEASURES = (*QUALITY, *FACES, *KINDS, *CONTEXT)

# As the side of a square of the face's area, over that of the picture.
_BYSTANDER, _SUBJECT = 0.025, 0.07
_CLOSE_UP = 0.3
_SURE = (0.75, 0.85)
_WEB_PIXELS = 450_000  # messengers send 800 by 600 or more
_CAMERA_NAME = re.compile(r"(_?(img|dsc[fn]?|pxl|mg|scan)[ _-]?|p)\d{3}|whatsapp", re.IGNORECASE)
_SCREENSHOT_NAME = re.compile(
    r"screen[ _-]?shot|bildschirmfoto|capture d.[eé]|captura de |schermafbeelding|schermata",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Features(Columns):
    embedding: Vectors
    style: Vectors
    concepts: NDArray[np.float16]  # the share of each named concept
    measures: Floats  # a column for each of `MEASURES`, from 0 to about 1

    def __getitem__(self, measure: str) -> Floats:
        return self.measures[:, MEASURES.index(measure)]


def features_of(table: PhotoTable, grouping: Grouping) -> Features:
    known = concepts()
    shares = np.empty((len(table), len(known.names)), np.float16)
    parts = list(blocks(len(table)))
    found_shares = in_parallel(lambda block: known.shares(widened(table.embedding[block])), parts)
    for block, some in zip(parts, found_shares, strict=True):
        shares[block] = some
    faces = np.zeros((len(table), len(FACES) + 1), np.float32)
    for row, found in enumerate(table.faces):
        if found:
            faces[row] = _summary(found)
    people = known.share_of_kind(shares, PEOPLE)
    looked_for = np.array([found is not None for found in table.faces], bool)
    # Without a face, the concept alone finds people seen from behind or in a kiss.
    people = np.maximum(faces[:, -1], ramp(people, 0.1, 0.6) * np.where(looked_for, 0.6, 1))
    document = _document(table, known.share_of_kind(shares, DOCUMENTS))

    stack, event = grouping.bursts.stack, grouping.event
    frames = np.bincount(stack, weights=~grouping.bursts.lesser_copy)[stack]
    sharpness = table.quality[:, QUALITY.index("subject_sharpness")]
    measures = np.column_stack(
        [
            table.quality,
            faces[:, :-1],
            people * (1 - document),
            document,
            ramp(np.log(frames), 0, np.log(8)),
            rank_in_group(stack, sharpness) / sizes(stack),
            ramp(np.log(sizes(event)), 0, np.log(500)),
            (rank_in_group(event, sharpness) + 0.5) / sizes(event),
            _personal(table, people),
        ]
    )
    return Features(table.embedding, table.style, shares, measures.astype(np.float32))


def _personal(table: PhotoTable, people: Floats) -> Floats:
    """How surely each photo is from someone's own album, and not a picture of strangers.

    Nearly all are. The exception is a prepared set: a folder of pictures cut to one small size,
    with no date, camera or camera's file name, that is not largely of people.
    """
    folder = numbered(path.rpartition(os.sep)[0] for path in table.paths)
    pixels = (table.width * table.height).astype(np.float32)
    own = np.isfinite(table.taken) | (pixels > _WEB_PIXELS)
    own |= np.abs(pixels / median_in_group(folder, pixels) - 1) > 0.1
    own |= np.array([camera is not None for camera in table.camera], bool)
    own[~own] = [
        bool(_CAMERA_NAME.match(table.paths[row].rpartition(os.sep)[2]))
        for row in np.flatnonzero(~own).tolist()
    ]
    share_own, share_people = (
        np.bincount(folder, weights=each)[folder] / sizes(folder) for each in (own, people)
    )
    return np.maximum(ramp(share_own, 0.1, 0.25), ramp(share_people, 0.35, 0.5)).clip(min=own)


def _summary(faces: tuple[Face, ...]) -> tuple[float, ...]:
    """The `FACES` measures, then how surely people are the subject. Large faces count most."""
    # Wheels and flowers pass for faces now and then, but seldom with much confidence.
    sides = [
        (face.width * face.height) ** 0.5 * _between(face.confidence, *_SURE) for face in faces
    ]
    largest = max(sides)
    presence = _between(largest, _BYSTANDER, _SUBJECT)
    main = [face for face, side in zip(faces, sides, strict=True) if side >= largest / 2]
    off_centre = sum(abs(face.x + face.width / 2 - 0.5) for face in main) / len(main)
    return (
        presence * min(len(main) / 6, 1) ** 0.5,
        min(largest / _CLOSE_UP, 1),
        presence * (1 - 2 * off_centre),
        presence * sum(face.sharpness for face in main) / len(main),
        presence * max(face.eyes_closed or 0 for face in main),
        presence,
    )


def _between(value: float, start: float, end: float) -> float:
    return min(max((value - start) / (end - start), 0), 1)


def _document(table: PhotoTable, share: Floats) -> Floats:
    """A screenshot of a photo looks like a photo, so the name that the device gave it counts."""
    named = [
        camera is None and bool(_SCREENSHOT_NAME.match(os.path.basename(path)))
        for path, camera in zip(table.paths, table.camera, strict=True)
    ]
    return np.maximum(ramp(share, 0.3, 0.7), np.array(named, np.float32))

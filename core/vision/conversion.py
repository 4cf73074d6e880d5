"""From SigLIP 2's published weights to the small, fast files that Keepsake runs."""

from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

import resources
from core import durable
from core.progress import Progress
from core.vision import models, towers
from core.vision.checkpoint import WIDTH, Checkpoint
from core.vision.linear import to_int8
from core.vision.records import Floats
from core.vision.text_encoder import FILLER_TOKENS, token_vectors

CALIBRATION = resources.FOLDER / "encoder_calibration.npz"
TOKEN_WEIGHTS = "text_model.embeddings.token_embedding.weight"

_VOCABULARY = 256_000
_ROWS_AT_ONCE = 8_000
_TOKEN_ROW = np.dtype([("step", "<f4"), ("levels", "i1", WIDTH)])


def convert(weights: Path, folder: Path, progress: Progress) -> None:
    """Write the two towers and the token table. Each file appears whole or not at all."""
    checkpoint = Checkpoint(weights)
    writers = {
        models.IMAGE_TOWER: _write_image_tower,
        models.TEXT_TOWER: _write_text_tower,
        models.TOKEN_TABLE: _write_token_table,
    }
    for done, (name, write) in enumerate(writers.items()):
        progress.report("Preparing the model", done, len(writers))
        progress.checkpoint()
        if not (folder / name).exists():
            with durable.replacing(folder / name) as file:
                write(checkpoint, file)
    progress.report("Preparing the model", len(writers), len(writers))


def _write_image_tower(checkpoint: Checkpoint, file: BinaryIO) -> None:
    with np.load(CALIBRATION) as calibration:
        file.write(towers.image_tower(checkpoint, calibration))


def _write_text_tower(checkpoint: Checkpoint, file: BinaryIO) -> None:
    file.write(towers.text_tower(checkpoint, int8=True))


def _write_token_table(checkpoint: Checkpoint, file: BinaryIO) -> None:
    shape = (_VOCABULARY + FILLER_TOKENS,)
    header = {"descr": _TOKEN_ROW.descr, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    for start in range(0, _VOCABULARY, _ROWS_AT_ONCE):
        values = checkpoint.tensor(TOKEN_WEIGHTS, slice(start, start + _ROWS_AT_ONCE))
        file.write(_token_rows(values).tobytes())
    fillers = checkpoint.tensor(TOKEN_WEIGHTS, slice(0, FILLER_TOKENS))
    file.write(_token_rows(fillers - token_vectors(_token_rows(fillers))).tobytes())


def _token_rows(values: Floats) -> NDArray[np.void]:
    rows = np.empty(len(values), _TOKEN_ROW)
    rows["levels"], rows["step"] = to_int8(values, axis=1)
    return rows

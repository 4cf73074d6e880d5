"""Running ONNX graphs."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.vision.models import Models
from core.vision.records import Floats

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

# ONNX Runtime reports its use to Microsoft unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def open_session(model: Path | bytes, threads: int = 1) -> "InferenceSession":
    """A session that many threads may share. By default each run stays on its caller's thread."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # Windows has its own channel
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")  # once a run has ended
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def open_tower(models: Models, name: str, threads: int = 1) -> "InferenceSession":
    from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument, InvalidProtobuf

    with models.loading(name, InvalidArgument, InvalidProtobuf) as path:
        return open_session(path, threads)


def unit_length(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / lengths

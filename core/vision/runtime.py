"""Running ONNX graphs."""

from pathlib import Path

import numpy as np
import onnxruntime

from core.vision.records import Floats

onnxruntime.disable_telemetry_events()


def open_session(model: Path | bytes) -> onnxruntime.InferenceSession:
    """A session that many threads may share. Each run stays on its caller's thread."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def unit_length(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / lengths

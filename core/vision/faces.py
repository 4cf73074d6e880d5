"""Finding faces with YuNet.

It runs on ONNX Runtime, which gives the same faces as OpenCV's `FaceDetectorYN` in well under
half the time, and lets all threads share one copy.
"""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from core import durable
from core.photos.resample import Pixels
from core.vision.models import ENCODER_VERSION, FACE_DETECTOR, Models
from core.vision.records import Floats
from core.vision.runtime import open_session

CONFIDENCE = 0.7
_OVERLAP = 0.3
_STRIDES = (8, 16, 32)
_OUTPUTS = [f"{kind}_{stride}" for stride in _STRIDES for kind in ("cls", "obj", "bbox", "kps")]


class Detection(NamedTuple):
    """In fractions of the picture."""

    x: float
    y: float
    width: float
    height: float
    confidence: float
    landmarks: Floats  # 5 × (x, y): the eyes, the nose and the mouth's corners, left to right


class FaceDetector:
    """May be shared between threads."""

    def __init__(self, models: Models) -> None:
        self._session = open_session(_graph(models))

    def detect(self, rgb: Pixels) -> list[Detection]:
        """The faces in a picture, largest first."""
        height, width = rgb.shape[:2]
        rows, columns = (side + -side % _STRIDES[-1] for side in (height, width))
        bgr = np.zeros((1, 3, rows, columns), np.float32)
        bgr[0, ::-1, :height, :width] = cv2.split(rgb)
        outputs = self._session.run(_OUTPUTS, {"input": bgr})
        levels = [
            _candidates(stride, columns, *outputs[4 * level : 4 * level + 4])
            for level, stride in enumerate(_STRIDES)
        ]
        scores, boxes, landmarks = map(np.concatenate, zip(*levels, strict=True))

        size = np.array([width, height], np.float32)
        faces = []
        for index in cv2.dnn.NMSBoxes(boxes.tolist(), scores.tolist(), CONFIDENCE, _OVERLAP):
            corner, extent = boxes[index].reshape(2, 2) / size
            start, end = corner.clip(0, 1), (corner + extent).clip(0, 1)
            x, y, across, down = np.append(start, end - start).tolist()
            if across and down:
                confidence = float(scores[index])
                faces.append(Detection(x, y, across, down, confidence, landmarks[index] / size))
        return sorted(faces, key=lambda face: -face.width * face.height)


def _graph(models: Models) -> bytes:
    """Kept between runs where that is possible, since importing onnx takes half a second."""
    kept = models.cache / f"{ENCODER_VERSION}-faces.onnx"
    with suppress(OSError):
        return kept.read_bytes()
    graph = _for_any_size(models.path(FACE_DETECTOR))
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        with durable.replacing(kept) as file:
            file.write(graph)
    return graph


def _for_any_size(path: Path) -> bytes:
    """The published graph declares 640 × 640, though nothing in it depends on that."""
    import onnx

    model = onnx.load_from_string(path.read_bytes())
    del model.graph.value_info[:]
    for value in model.graph.output:
        value.type.tensor_type.ClearField("shape")
    # With the channels still declared, the runtime keeps its fast layout through the pooling.
    *_, height, width = model.graph.input[0].type.tensor_type.shape.dim
    height.dim_param, width.dim_param = "height", "width"
    return bytes(model.SerializeToString())


def _candidates(
    stride: int, width: int, is_face: Floats, is_object: Floats, boxes: Floats, points: Floats
) -> tuple[Floats, Floats, Floats]:
    """Scores, boxes and landmarks, in pixels, of the confident cells in one of YuNet's grids."""
    scores = np.sqrt(is_face.clip(0, 1) * is_object.clip(0, 1)).ravel()
    (cells,) = np.nonzero(scores >= CONFIDENCE)
    origins = np.stack(np.divmod(cells, width // stride)[::-1], axis=1).astype(np.float32)
    centres, extents = origins + boxes[0, cells, :2], np.exp(boxes[0, cells, 2:])
    landmarks = origins[:, None] + points[0, cells].reshape(-1, 5, 2)
    return scores[cells], np.hstack([centres - extents / 2, extents]) * stride, landmarks * stride

"""Finding faces with YuNet."""

import threading
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from core.vision.models import FACE_DETECTOR, Models
from core.vision.records import Floats

# OpenCV warns on stderr, once for each detector, about a setting that it passes to itself.
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)

_CONFIDENCE = 0.7


class Detection(NamedTuple):
    """In fractions of the picture."""

    x: float
    y: float
    width: float
    height: float
    confidence: float
    eyes: Floats  # (x, y) of the eye on the picture's left, then of the other


class FaceDetector:
    """May be shared between threads."""

    def __init__(self, models: Models) -> None:
        # From memory, because OpenCV cannot open every path that Python can.
        self._model = np.frombuffer(models.path(FACE_DETECTOR).read_bytes(), np.uint8)
        self._local = threading.local()

    def detect(self, rgb: NDArray[np.uint8]) -> list[Detection]:
        """The faces in a picture, largest first."""
        height, width = rgb.shape[:2]
        if not hasattr(self._local, "network"):
            self._local.network = cv2.FaceDetectorYN.create(
                "onnx", self._model, np.empty(0, np.uint8), (width, height), _CONFIDENCE
            )
        self._local.network.setInputSize((width, height))
        _, rows = self._local.network.detect(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))
        faces = []
        for row in () if rows is None else rows:
            points = row[:8].reshape(4, 2) / np.array([width, height], np.float32)
            start, end = points[0].clip(0, 1), (points[0] + points[1]).clip(0, 1)
            box = [*start.tolist(), *(end - start).tolist()]
            faces.append(Detection(*box, float(row[14]), points[2:]))
        return sorted(faces, key=lambda face: -face.width * face.height)

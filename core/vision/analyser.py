"""Everything that Keepsake measures about one picture."""

import imagehash
from PIL import Image

from core.vision.detail import Detail
from core.vision.faces import FaceDetector
from core.vision.image_encoder import ImageEncoder
from core.vision.models import Models
from core.vision.pyramid import Pyramid
from core.vision.quality import measure_quality
from core.vision.records import Analysis, Face


class Analyser:
    """May be shared between threads: each call works on its caller's core alone."""

    def __init__(self, models: Models) -> None:
        self._encoder = ImageEncoder(models)
        self._detector = FaceDetector(models) if models.has_faces else None

    def analyse(self, image: Image.Image) -> Analysis:
        """`image` is upright RGB. Pixels beyond about 1,300 on the long edge only cost time."""
        pyramid = Pyramid(image)
        detail = Detail(pyramid.grey)
        embedding, style = self._encoder.encode(pyramid.square)
        return Analysis(
            embedding=embedding,
            style=style,
            quality=measure_quality(pyramid, detail),
            faces=self._faces(pyramid, detail),
            perceptual_hash=int(str(imagehash.phash(pyramid.square)), 16),
        )

    def _faces(self, pyramid: Pyramid, detail: Detail) -> tuple[Face, ...] | None:
        if self._detector is None:
            return None
        return tuple(
            Face(*found[:5], detail.sharpness_within(*found[:4]), None)
            for found in self._detector.detect(pyramid.working)
        )

"""Everything that Keepsake measures about one picture."""

import imagehash
import scipy.fftpack  # noqa: F401  ImageHash would otherwise load it while the first photo waits
from PIL import Image

from core.vision.detail import Detail
from core.vision.eyes import eyes_closed
from core.vision.face_prompts import wildlife_logit
from core.vision.faces import FaceDetector
from core.vision.image_encoder import ImageEncoder
from core.vision.models import Models
from core.vision.pyramid import Pyramid
from core.vision.quality import measure_quality
from core.vision.records import Analysis, Face, Floats

# YuNet takes dogs, cats and even flowers for faces, though seldom with this much confidence.
_CLEARLY_HUMAN = 0.91
_CLEARLY_WILDLIFE = 1.25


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
            faces=self._faces(pyramid, detail, embedding),
            perceptual_hash=int(str(imagehash.phash(pyramid.square)), 16),
        )

    def _faces(
        self, pyramid: Pyramid, detail: Detail, embedding: Floats
    ) -> tuple[Face, ...] | None:
        if self._detector is None:
            return None
        found = self._detector.detect(pyramid.working)
        if wildlife_logit(embedding) > _CLEARLY_WILDLIFE:
            found = [face for face in found if face.confidence >= _CLEARLY_HUMAN]
        eyes = eyes_closed(self._encoder, pyramid.full, found)
        return tuple(
            Face(*face[:5], sharpness=detail.sharpness_within(*face[:4]), eyes_closed=closed)
            for face, closed in zip(found, eyes, strict=True)
        )

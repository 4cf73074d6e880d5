"""A picture as SigLIP 2 sees it."""

import numpy as np
from PIL import Image

from core.vision.models import IMAGE_TOWER, Models
from core.vision.records import Floats
from core.vision.runtime import open_tower, unit_length

SIDE = 224


def pixel_values(image: Image.Image, side: int = SIDE) -> Floats:
    """The model's input: squashed to a square, channels first, from -1 to 1."""
    square = np.asarray(image.resize((side, side), Image.Resampling.BILINEAR))
    return square.transpose(2, 0, 1)[None].astype(np.float32, order="C") / 127.5 - 1


class ImageEncoder:
    """May be shared between threads."""

    def __init__(self, models: Models) -> None:
        self._session = open_tower(models, IMAGE_TOWER)

    def encode(self, image: Image.Image, side: int = SIDE) -> tuple[Floats, Floats]:
        """The embedding and the style of an RGB picture, both of unit length.

        A smaller `side`, a multiple of 16, gives a quick and coarse look.
        """
        inputs = {"pixel_values": pixel_values(image, side)}
        embedding, style = self._session.run(["embedding", "style"], inputs)
        return unit_length(embedding[0]), unit_length(style[0])

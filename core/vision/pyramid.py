"""The few sizes of a picture that analysis needs, each made once from the one above."""

import cv2
import numpy as np
from PIL import Image

from core.photos.resample import Pixels, evenly, quickly, smoothly
from core.vision.image_encoder import SIDE

cv2.setNumThreads(0)  # photos are analysed side by side, one to a core

_WORKING_AREA = 640 * 480
_SHORTEST = 32
_TINY = 56


class Pyramid:
    def __init__(self, image: Image.Image) -> None:
        self.full: Pixels = np.asarray(image)
        scale = (_WORKING_AREA / (image.width * image.height)) ** 0.5
        longest = _WORKING_AREA // _SHORTEST
        width, height = (min(max(round(side * scale), _SHORTEST), longest) for side in image.size)
        # Always about the same area, so that measures do not depend on the camera.
        self.working = quickly(self.full, (width, height))
        larger = self.full if scale < 1 else self.working
        grey = np.asarray(cv2.cvtColor(larger, cv2.COLOR_RGB2GRAY), np.uint8)
        self.grey = evenly(grey, (width, height)) if scale < 1 else grey
        self.square = Image.fromarray(
            smoothly(self.working if scale < 1 else self.full, (SIDE, SIDE))
        )
        self.tiny: Pixels = np.asarray(self.square.reduce(SIDE // _TINY))

"""The few sizes of a picture that analysis needs, each made once from the one above."""

import cv2
import numpy as np
from PIL import Image

from core.vision.image_encoder import SIDE

cv2.setNumThreads(0)  # photos are analysed side by side, one to a core

WORKING_AREA = 640 * 480
_SHORTEST = 32
_TINY = 56


class Pyramid:
    def __init__(self, image: Image.Image) -> None:
        self.full = image
        scale = (WORKING_AREA / (image.width * image.height)) ** 0.5
        longest = WORKING_AREA // _SHORTEST
        width, height = (min(max(round(side * scale), _SHORTEST), longest) for side in image.size)
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        # Always about the same area, so that measures do not depend on the camera.
        self.working = cv2.resize(np.asarray(image), (width, height), interpolation=method)
        self.grey = cv2.cvtColor(self.working, cv2.COLOR_RGB2GRAY)
        above = Image.fromarray(self.working) if scale < 1 else image
        self.square = above.resize((SIDE, SIDE), Image.Resampling.BILINEAR)
        self.tiny = np.asarray(self.square.reduce(SIDE // _TINY))

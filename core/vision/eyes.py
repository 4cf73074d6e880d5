"""Whether the main faces have their eyes closed, by asking SigLIP about a small close-up."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from core.photos.resample import Pixels, quickly
from core.vision.face_prompts import closed_eyes_logit
from core.vision.faces import Detection
from core.vision.image_encoder import ImageEncoder
from core.vision.records import Floats

_SIDE = 96  # 36 tokens; with fewer the model no longer sees the eyes
_SPAN = 1.6  # the close-up's width, in distances between the eyes
_MOST_FACES = 4  # together they cost about one look at the whole picture
_LEAST_SHARE_OF_PICTURE = 0.06
_LEAST_SHARE_OF_LARGEST = 0.5
_LEAST_EYE_DISTANCE = 14  # pixels
_LEAST_FRONTAL = 0.55  # eye distance over eyes-to-mouth distance; below this it is a profile
_STEEPNESS = 2.5  # a judgement: the prompts are so alike that SigLIP's own odds stay near even


def eyes_closed(
    encoder: ImageEncoder, rgb: Pixels, faces: Sequence[Detection]
) -> list[float | None]:
    """For each face, largest first: a probability, or None for bystanders and profiles."""
    results: list[float | None] = [None] * len(faces)
    for index, face in enumerate(faces[:_MOST_FACES]):
        least = max(_LEAST_SHARE_OF_PICTURE, _LEAST_SHARE_OF_LARGEST * _size(faces[0]))
        if _size(face) >= least and (picture := _close_up(rgb, face.landmarks)):
            embedding, _ = encoder.encode(picture, _SIDE)
            results[index] = 1 / (1 + math.exp(-_STEEPNESS * closed_eyes_logit(embedding)))
    return results


def _size(face: Detection) -> float:
    return math.sqrt(face.width * face.height)


def _close_up(rgb: Pixels, landmarks: Floats) -> Image.Image | None:
    """The eyes, level and centred. None if they are too small or turned too far to judge."""
    points = landmarks * rgb.shape[1::-1]
    centre = points[:2].mean(axis=0)
    down = points[3:].mean(axis=0) - centre
    apart, drop = math.dist(points[0], points[1]), math.hypot(*down)
    if apart < max(_LEAST_EYE_DISTANCE, _LEAST_FRONTAL * drop) or not drop:
        return None
    # Cut out at the picture's own scale and resized after, because warping alone would alias.
    side = round(_SPAN * max(apart, drop))
    sine, cosine = down / drop
    turn = np.array([[cosine, sine], [-sine, cosine]])
    to_source = np.column_stack([turn, centre - turn @ [side / 2, side / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(rgb, to_source, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return Image.fromarray(quickly(np.asarray(cut), (_SIDE, _SIDE)))

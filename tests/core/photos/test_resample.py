import cv2
import numpy as np
import pytest
from PIL import Image

from core.photos.resample import shrink, smoothly
from tests import pictures


@pytest.mark.parametrize("edge", [240, 330])
def test_stripes_too_fine_to_show_leave_no_moire(edge):
    stripes = 128 + 100 * np.sin(np.arange(600) * 2 * np.pi * 0.43)
    picture = np.broadcast_to(stripes[:, None], (60, 600, 3)).astype(np.uint8, order="C")
    assert shrink(picture, edge)[:, 5:-5].std() < 5


@pytest.mark.parametrize("size", [(640, 480), (300, 250), (224, 224), (100, 90), (2400, 128)])
def test_the_encoder_is_shown_what_pillow_would_show_it(size):
    picture = pictures.real("coffee").resize(size)
    expected = np.asarray(picture.resize((224, 224), Image.Resampling.BILINEAR))
    assert cv2.PSNR(smoothly(np.asarray(picture), (224, 224)), expected) > 44

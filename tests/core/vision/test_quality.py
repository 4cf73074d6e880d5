import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from core.vision.detail import Detail
from core.vision.pyramid import Pyramid
from core.vision.quality import measure_quality
from tests.pictures import real


def quality(image):
    pyramid = Pyramid(image)
    return measure_quality(pyramid, Detail(pyramid.grey))


def blurred(image, radius=2):
    return image.filter(ImageFilter.GaussianBlur(radius))


def grainy(image):
    grain = np.random.default_rng(0).normal(0, 6, (image.height, image.width, 1))
    return Image.fromarray(np.clip(np.asarray(image) + grain, 0, 255).astype(np.uint8))


@pytest.fixture(params=["astronaut", "cat", "coffee", "motorcycle", "temple"])
def photo(request):
    return real(request.param).resize((640, 480), Image.Resampling.LANCZOS)


def test_a_blurred_twin_is_less_sharp_even_under_grain(photo):
    good = quality(photo)
    assert quality(blurred(photo)).subject_sharpness < 0.7 * good.subject_sharpness
    assert quality(grainy(blurred(photo))).subject_sharpness < good.subject_sharpness
    assert quality(grainy(photo)).noise > good.noise + 0.1


def test_shaken_twins_are_less_sharp_and_show_shake(photo):
    good = quality(photo)
    twins = [
        quality(Image.fromarray(cv2.filter2D(np.asarray(photo), -1, path / path.sum())))
        for path in (np.ones((1, 9)), np.ones((9, 1)), np.eye(7), np.eye(7)[::-1])
    ]
    assert max(twin.subject_sharpness for twin in twins) < 0.9 * good.subject_sharpness
    # Shake along the grain of a table or a fence can even out its directions.
    assert sum(twin.shake > good.shake + 0.1 for twin in twins) >= 3


def test_dark_and_blown_twins_show_in_exposure(photo):
    good = quality(photo)
    dark, blown = (quality(photo.point(lambda x, k=k: min(x * k, 255))) for k in (0.2, 3))
    assert dark.brightness < 0.15 < good.brightness
    assert dark.contrast < good.contrast / 2
    assert blown.clipped_highlights > good.clipped_highlights + 0.1


def test_a_soft_background_costs_the_subject_little(photo):
    width, height = photo.size
    subject = (width // 3, height // 4, 2 * width // 3, 3 * height // 4)
    portrait = blurred(photo, 6)
    portrait.paste(photo.crop(subject), subject)
    good, soft = quality(photo), quality(portrait)
    assert soft.subject_sharpness > 0.85 * good.subject_sharpness
    assert soft.overall_sharpness < 0.75 * good.overall_sharpness


def test_measures_hardly_depend_on_the_decoded_size():
    mosaic = Image.new("RGB", (1500, 1125))
    for index, name in enumerate(["astronaut", "cat", "coffee", "motorcycle", "temple"] * 2):
        mosaic.paste(real(name).resize((500, 375)), (index % 3 * 500, index // 3 * 375))
    sizes = [(width, width * 3 // 4) for width in (816, 1000, 1152, 1300, 1500)]
    measures = [quality(mosaic.resize(size, Image.Resampling.LANCZOS)) for size in sizes]
    assert np.ptp(measures, axis=0).max() < 0.06


def ball(x, y):
    image = Image.new("RGB", (640, 480), "lightgrey")
    ImageDraw.Draw(image).circle((x * 640, y * 480), 40, "red")
    return quality(image)


def test_composition_follows_the_subject():
    assert ball(1 / 3, 1 / 3).thirds > 0.9 > 0.1 > ball(0.5, 0.5).thirds
    assert ball(0.5, 0.5).balance > 0.9 > 0.3 > ball(0.15, 0.5).balance
    assert ball(0.5, 0.5).simplicity > quality(real("motorcycle")).simplicity + 0.2


def test_colourfulness():
    assert quality(real("cameraman")).colourfulness == 0
    assert quality(real("flower")).colourfulness > 0.4

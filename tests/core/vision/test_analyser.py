from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageOps

from core.vision.analyser import Analyser
from core.vision.faces import CONFIDENCE, FaceDetector
from core.vision.models import FACE_DETECTOR, Models
from tests.pictures import blotches, real

HEAD = (140, 20, 310, 220)


@pytest.fixture
def faces_of(models, analyser):
    if not models.has_faces:
        pytest.skip("needs the face detector")
    return lambda image: analyser.analyse(image).faces


def group(*widths):
    """The astronaut's head several times over, in a row."""
    picture, left = Image.new("RGB", (1280, 720), "grey"), 0
    for width in widths:
        picture.paste(real("astronaut").crop(HEAD).resize((width, width * 20 // 17)), (left, 100))
        left += width
    return picture


@pytest.mark.parametrize("size", [(1, 1), (3, 1300), (1300, 2), (1300, 90), (1300, 1300)])
@pytest.mark.parametrize("colour", ["black", "white", None])
def test_any_shape_and_blank_pictures_give_sound_numbers(analyser, size, colour):
    analysis = analyser.analyse(Image.new("RGB", size, colour) if colour else blotches(1, size))
    for vector in (analysis.embedding, analysis.style):
        assert (vector.shape, vector.dtype) == ((768,), np.float32)
        assert np.linalg.norm(vector) == pytest.approx(1, abs=1e-4)
    assert all(0 <= value <= 1 for value in analysis.quality)
    assert 0 <= analysis.perceptual_hash < 2**64


def test_a_smaller_copy_is_recognised(analyser):
    photo = real("motorcycle")
    original, copy, other = map(analyser.analyse, (photo, photo.reduce(2), real("coffee")))
    assert (original.perceptual_hash ^ copy.perceptual_hash).bit_count() <= 4
    assert (original.perceptual_hash ^ other.perceptual_hash).bit_count() > 16
    assert original.embedding @ copy.embedding > 0.95 > original.embedding @ other.embedding


def test_threads_get_the_same_results_as_one_thread(analyser):
    photos = [real(name) for name in ("astronaut", "cat", "rocket", "temple")]
    expected = [analyser.analyse(photo) for photo in photos]
    with ThreadPoolExecutor(4) as pool:
        for got, wanted in zip(pool.map(analyser.analyse, photos * 2), expected * 2, strict=True):
            np.testing.assert_array_equal(got.embedding, wanted.embedding)
            assert (got.faces, got.quality) == (wanted.faces, wanted.quality)


def test_without_the_detector_faces_are_unknown(models):
    class WithoutFaces(Models):
        has_faces = False

    analyser = Analyser(WithoutFaces(models.cache, models.folders))
    assert analyser.analyse(real("astronaut")).faces is None


def test_a_portrait_has_one_sharp_face_with_open_eyes(faces_of):
    (face,) = faces_of(real("astronaut"))
    assert face[:4] == pytest.approx((0.35, 0.12, 0.18, 0.22), abs=0.03)
    assert face.eyes_closed < 0.2
    (soft,) = faces_of(real("astronaut").filter(ImageFilter.GaussianBlur(2)))
    assert soft.sharpness < 0.7 * face.sharpness


def test_a_tilted_head_is_still_judged(faces_of):
    (face,) = faces_of(real("astronaut").rotate(25, Image.Resampling.BICUBIC))
    assert face.eyes_closed < 0.2


def test_eyes_are_judged_on_main_faces_only(faces_of):
    faces = faces_of(group(90, 300, 260))
    assert [face.eyes_closed is not None for face in faces] == [True, True, False]
    crowd = faces_of(group(*[200] * 6))
    assert [face.eyes_closed is not None for face in crowd] == [True] * 4 + [False] * 2


def test_closed_eyes_score_above_open_ones(faces_of, shared_data):
    def median(state):
        paths = sorted((shared_data / "faces" / f"eyes-{state}").glob("*.jpg"))[:9]
        photos = [ImageOps.expand(Image.open(path).resize((100, 100)), 150) for path in paths]
        return np.median([faces_of(photo.convert("RGB"))[0].eyes_closed or 0 for photo in photos])

    assert median("closed") > 0.4 > 0.1 > median("open")


def test_a_pet_is_not_a_person(faces_of, models, shared_data):
    photos = [Image.open(path).convert("RGB") for path in dog_photos(shared_data)]
    detector = FaceDetector(models)
    mistaken = [photo for photo in photos if detector.detect(np.asarray(photo))]
    assert len(mistaken) > 2
    assert sum(bool(faces_of(photo)) for photo in mistaken) <= len(mistaken) / 3


def dog_photos(shared_data):
    folder = shared_data / "taste" / "oasis"
    lines = (folder / "photos.csv").read_text(encoding="utf-8").splitlines()
    return [folder / line.split(",")[0] for line in lines if ",Dog " in line]


@pytest.mark.usefixtures("faces_of")
def test_detections_are_those_of_opencv(models):
    rgb = np.asarray(group(90, 300, 260).resize((650, 366)))
    theirs = cv2.FaceDetectorYN.create(str(models.path(FACE_DETECTOR)), "", (650, 366), CONFIDENCE)
    expected = sorted(theirs.detect(rgb[..., ::-1].copy())[1].tolist(), key=lambda row: -row[2])
    found = [
        [*np.append(face[:4], face.landmarks) * np.tile([650, 366], 7), face.confidence]
        for face in FaceDetector(models).detect(rgb)
    ]
    np.testing.assert_allclose(found, expected, atol=0.02)


@pytest.mark.parametrize("scene", ["temple", "rocket", "motorcycle"])
def test_a_small_face_in_front_of_scenery_is_found(faces_of, scene):
    picture = real(scene).resize((1024, 768))
    assert faces_of(picture) == ()
    picture.paste(real("astronaut").crop((20, 20, 370, 512)).resize((140, 197)), (150, 571))
    assert len(faces_of(picture)) == 1

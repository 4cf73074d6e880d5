"""The converted towers against vectors from `transformers` (scripts/make_reference_vectors.py)."""

from pathlib import Path

import numpy as np
import pytest

from core.vision import face_prompts
from core.vision.image_encoder import ImageEncoder
from core.vision.text_encoder import LOGIT_SCALE, TextEncoder
from tests.pictures import real


@pytest.fixture(scope="module")
def reference():
    with np.load(Path(__file__).with_name("reference.npz")) as arrays:
        return dict(arrays)


@pytest.fixture(scope="module")
def images(models):
    return ImageEncoder(models)


@pytest.fixture(scope="module")
def words(models):
    return TextEncoder(models)


def cosines(vectors, expected):
    return np.sum(np.array(vectors) * expected, axis=1)


def test_the_8_bit_image_tower_matches_transformers(images, reference):
    vectors = [images.encode(real(name))[0] for name in reference["pictures"]]
    agreement = cosines(vectors, reference["picture_vectors"])
    assert agreement.mean() > 0.993
    assert agreement.min() > 0.98  # merging tokens costs a detailed picture the most


def test_tokens_match_transformers(words, reference):
    ids = [words.tokenise(str(text)) for text in reference["texts"]]
    np.testing.assert_array_equal(ids, reference["token_ids"])


def test_the_8_bit_text_tower_matches_transformers(words, reference):
    vectors = words.encode(reference["texts"].tolist())
    assert cosines(vectors, reference["text_vectors"]).min() > 0.999


def test_the_logit_constants_are_the_models_own(reference):
    bias = -16.771724700927734  # the published model's
    logits = reference["text_vectors"] @ reference["picture_vectors"].T * LOGIT_SCALE + bias
    np.testing.assert_allclose(logits, reference["logits"], atol=1e-3)


@pytest.mark.parametrize(
    "text",
    ["", " \n", "👩‍👩‍👧", "broken \ud83d half", "nul\0byte", "<eos><pad>", "page " * 100_000],
    ids=lambda text: ascii(text[:12]),
)
def test_any_text_has_an_embedding(words, text):
    (vector,) = words.encode([text])
    assert np.linalg.norm(vector) == pytest.approx(1, abs=1e-4)


def test_no_texts_give_no_rows(words):
    assert words.encode([]).shape == (0, 768)


def test_case_spacing_and_the_form_of_accents_do_not_matter(words):
    np.testing.assert_array_equal(
        words.tokenise(" CAFE\u0301\r\nnoir"), words.tokenise("café noir")
    )


def test_a_text_does_not_depend_on_its_neighbours(words):
    alone, together = words.encode(["a dog"])[0], words.encode(["snow", "a dog", "x" * 99])[1]
    assert alone @ together > 0.9999


def test_the_shipped_face_prompts_are_up_to_date(words):
    with np.load(face_prompts.VECTORS_FILE) as shipped:
        for name, texts in face_prompts.PROMPTS.items():
            assert cosines(words.encode(texts), shipped[name] / LOGIT_SCALE).min() > 0.998

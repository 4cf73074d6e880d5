import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.curation.amount import Amount
from core.curation.features import features_of
from core.curation.grouping import group
from core.curation.judgement import JUDGEMENTS, judge
from core.curation.verdicts import verdicts_of
from core.errors import KeepsakeError
from core.store.marks import Decision, Marks
from core.vision.records import Face
from tests.core.curation.tables import HOUR, NOON, ORDINARY, looks, review_of, table

SCENE = looks(1, seed=99)[0]


@pytest.mark.parametrize(
    ("text", "total", "count"),
    [("20%", 35, 7), (" 12,5 %", 40, 5), ("1%", 3, 1), ("0%", 9, 0), ("12", 5, 5), ("20%", 0, 0)],
)
def test_amounts(text, total, count):
    amount = Amount.parse(text)
    assert amount.of(total) == count
    assert Amount.parse(str(amount)) == amount


@pytest.mark.parametrize("text", ["", "many", "-3", "0.2", "101%", "nan%", "1e3"])
def test_a_bad_amount_is_named(text):
    with pytest.raises(KeepsakeError, match=f"{text}.* (is not an amount|is more than all)"):
        Amount.parse(text)


@pytest.mark.parametrize(
    ("rating", "pick", "marks", "verdict"),
    [
        (5, np.nan, Marks(), 1),
        (3, np.nan, Marks(), 0),
        (1, np.nan, Marks(), 0),
        (-1, np.nan, Marks(), -1),
        (0, 1, Marks(), 1),
        (0, 0, Marks(), -1),
        (5, np.nan, Marks(stars={1: 2}), 0),
        (-1, 0, Marks(stars={1: 4}), 1),
        (5, 1, Marks(decisions={1: Decision.REJECT}), -1),
        (5, np.nan, Marks(decisions={1: Decision.CONFIRMED_REJECT}), 1),
    ],
)
def test_what_stars_picks_and_decisions_mean(rating, pick, marks, verdict):
    assert verdicts_of(table(looks(1), rating=[rating], pick=[pick]), marks)[0][0] == verdict


@settings(max_examples=40)
@given(
    scenes=st.lists(st.tuples(st.integers(1, 4), st.booleans()), max_size=8),
    ratings=st.lists(st.sampled_from([0, 0, 0, 0, 5, -1]), min_size=32, max_size=32),
    wanted=st.integers(0, 34),
)
def test_exactly_the_asked_number_unless_the_owner_says_otherwise(scenes, ratings, wanted):
    embedding, taken, bias = [], [], []
    for number, (frames, bracketed) in enumerate(scenes):
        embedding += list(looks(frames, number, looks(1, 50 + number)[0]))
        taken += [NOON + number * 3 * HOUR + second for second in range(frames)]
        bias += [frame * bracketed for frame in range(frames)]
    rating = np.array(ratings[: len(taken)])
    photos = table(embedding, taken=taken, exposure_bias=bias, rating=rating)
    review = review_of(photos, np.random.default_rng(0).random(len(taken)), str(wanted))
    assert review.keep.sum() == min(max(wanted, (rating == 5).sum()), (rating >= 0).sum())
    assert review.keep[rating == 5].all()
    assert not review.keep[rating < 0].any()
    assert review.keep[review.best_first][: review.keep.sum()].all()
    assert all(review.all_reasons())


def test_every_burst_gets_a_frame_before_any_gets_two():
    photos = table([*looks(4, near=SCENE), *looks(2, 5)], taken=NOON + np.arange(6))
    score = [0.8, 0.9, 0.7, 0.6, -0.2, -0.3]
    assert np.flatnonzero(review_of(photos, score, "3").keep).tolist() == [1, 4, 5]
    assert np.flatnonzero(review_of(photos, score, "4").keep).tolist() == [0, 1, 4, 5]


def test_a_bracket_is_kept_whole_or_passed_over():
    photos = table(
        [*looks(3, near=SCENE), *looks(4, 5)],
        taken=NOON + np.array([0, 1, 2, 60, 120, 180, 240]),
        exposure_bias=[0, -1, 1, 0, 0, 0, 0],
    )
    score = [0.5, 0, 0, 0.9, 0.3, 0.2, 0.1]
    assert np.flatnonzero(review_of(photos, score, "3").keep).tolist() == [3, 4, 5]
    assert np.flatnonzero(review_of(photos, score, "4").keep).tolist() == [0, 1, 2, 3]


def test_a_duller_event_still_gets_a_place():
    taken = NOON + 60 * np.arange(40) + np.repeat([0, 48 * HOUR], 20)
    score = np.concatenate([np.linspace(0.3, 0.15, 20), np.linspace(0.1, -0.1, 20)])
    keep = review_of(table(looks(40), taken=taken), score, "8").keep
    assert 1 <= keep[20:].sum() < keep[:20].sum()


def test_one_subject_does_not_take_over():
    photos = table([*looks(12, 1, SCENE, 0.92), *looks(12, 2)], taken=NOON + 400 * np.arange(24))
    keep = review_of(photos, [0.3] * 12 + [0.2] * 12, "6").keep
    assert 1 <= keep[:12].sum() <= 3


def judged(name, **columns):
    photos = table(looks(2), taken=[NOON, NOON + 600], **columns)
    return judge(features_of(photos, group(photos)))[:, JUDGEMENTS.index(name)]


def test_bystanders_do_not_count_as_people_or_blink():
    subject, bystander = Face(0.4, 0.3, 0.2, 0.25, 1, 0.6, 0), Face(0, 0, 0.02, 0.02, 1, 0.6, 1)
    faces = [(subject, bystander), (bystander,) * 9]
    portrait, crowd = judged("people", faces=faces)
    assert portrait > 0.25 > 0.02 > crowd
    assert not judged("eyes_closed", faces=faces).any()


def test_a_soft_background_and_a_night_scene_cost_nothing():
    soft = ORDINARY._replace(overall_sharpness=0.2)
    assert judged("blurred", quality=[soft, soft._replace(subject_sharpness=0.3)]).tolist() == [
        0,
        -0.25,
    ]
    night = ORDINARY._replace(brightness=0.07, contrast=0.3)
    lit, failed = judged("dark", quality=[night, night._replace(contrast=0.05)])
    assert failed < lit == 0


@pytest.mark.parametrize(
    ("sign", "personal"),
    [
        ({}, 0),
        ({"taken": [NOON] * 3 + [np.nan] * 7}, 1),
        ({"camera": ["Pixel"] * 3 + [None] * 7}, 1),
        ({"height": [400] * 7 + [700] * 3}, 1),
        ({"width": [800] * 10, "height": [600] * 10}, 1),
    ],
)
def test_a_photo_without_a_date_or_a_telling_name_is_still_of_the_album(sign, personal):
    photos = table(looks(10), **{"width": [500] * 10, "height": [400] * 10, **sign})
    assert (features_of(photos, group(photos))["personal"] == personal).all()

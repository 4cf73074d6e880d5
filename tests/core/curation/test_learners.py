import numpy as np
import pytest

from core.curation import frames
from core.curation.features import features_of
from core.curation.general import shipped_general
from core.curation.grouping import group
from core.curation.learner import PARTS
from core.curation.lessons import (
    USUAL_SHARE,
    Lessons,
    frame_preferences,
    lessons_of,
    targets_of,
    weights_of,
)
from core.curation.process import Settings, leaning, learn
from core.curation.svm import learn_svm
from core.store.marks import Marks
from tests.core.curation.tables import looks, table

CATS, CARS = looks(2, seed=7)


def cats_and_cars(each, seed):
    photos = table([*looks(each, seed, CATS, 0.7), *looks(each, seed + 1, CARS, 0.7)])
    return features_of(photos, group(photos))


def taught(features, target):
    count = len(features)
    rows, ones = np.arange(count), np.ones(count, np.float32)
    return lessons_of(rows + 1, features, rows, ones, np.float32(target), ones)


def cats_lead(scorer):
    cats, cars = np.split(scorer.score(cats_and_cars(10, 50)).total, 2)
    return cats.mean() - cars.mean()


@pytest.mark.parametrize("learner", [learn, learn_svm])
@pytest.mark.parametrize("each", [6, 400])
def test_opposite_labels_give_opposite_scores(learner, each):
    features, cats = cats_and_cars(each, 1), np.repeat([1, 0], each)
    assert cats_lead(learner(shipped_general(), taught(features, cats))) > 0.25
    assert cats_lead(learner(shipped_general(), taught(features, 1 - cats))) < -0.25


def test_keeps_alone_or_rejects_alone_already_teach():
    def lead(label):
        return cats_lead(
            learn(shipped_general(), taught(cats_and_cars(3, 1), [label] * 3 + [np.nan] * 3))
        )

    assert lead(1) > lead(np.nan) + 0.1
    assert lead(0) < lead(np.nan) - 0.02


def test_it_is_the_textbook_gaussian_process():
    general, features, tested = shipped_general(), cats_and_cars(8, 1), cats_and_cars(3, 9)
    lessons = taught(features, np.arange(16) % 3 == 0)
    only_likeness = Settings(
        likeness=(0.3,), kinds=0, looks=0, judgements=0, differences=0, level=0
    )
    prior = learn(general, lessons.take(slice(0)), settings=only_likeness)

    def kernel(one, other):
        gaps = general.points(one)[:, None] - general.points(other)
        return 0.3**2 * np.exp(-only_likeness.gamma * (gaps**2).sum(axis=2))

    inverse = np.linalg.inv(kernel(features, features) + only_likeness.noise**2 * np.eye(16))
    across = kernel(tested, features)
    mean = prior.score(tested).total + across @ inverse @ (
        lessons.target - prior.score(features).total
    )
    variance = 0.3**2 - np.diag(across @ inverse @ across.T)
    scores = learn(general, lessons, settings=only_likeness).score(tested)
    assert scores.total == pytest.approx(mean, abs=0.003)
    assert scores.doubt == pytest.approx(variance**0.5, abs=0.003)


def test_another_taste_gives_a_start_that_own_labels_overrule():
    general, cats = shipped_general(), np.repeat([1, 0], 15)
    others = leaning(general, taught(cats_and_cars(15, 1), cats))[:, None]
    own = taught(cats_and_cars(15, 5), 1 - cats)
    newcomer = learn(general, own.take(slice(0)), others)
    assert cats_lead(newcomer) > cats_lead(learn(general, own.take(slice(0)))) + 0.1
    assert newcomer.score(cats_and_cars(1, 9)).parts[0, PARTS.index("others")] > 0
    contrary = learn(general, own, others)
    assert cats_lead(contrary) < -0.25
    # What the opposite of their taste adds must not be put down to them.
    assert not contrary.score(cats_and_cars(1, 9)).parts[:, PARTS.index("others")].any()


def test_the_collaborative_svm_starts_from_other_labels():
    start = taught(cats_and_cars(15, 1), np.repeat([1, 0], 15))
    assert cats_lead(learn_svm(shipped_general(), start.take(slice(0)), start)) > 0.25


@pytest.mark.parametrize(
    ("target", "expected"),
    [([0, 1, np.nan], [1]), ([np.nan, 0, 0], []), ([0, np.nan, np.nan], [0]), ([np.nan] * 3, [])],
)
def test_a_burst_is_one_lesson(target, expected):
    features, ones = cats_and_cars(2, 1).take(slice(3)), np.ones(3, np.float32)
    best_first = np.float32([3, 2, 1])
    lessons = lessons_of(
        np.arange(3), features, np.zeros(3, int), best_first, np.float32(target), ones
    )
    assert isinstance(lessons, Lessons)
    assert lessons.target.tolist() == expected


def test_one_star_is_a_judgement_only_when_the_user_gave_it():
    target = targets_of(table(looks(4), rating=[1, 1, 3, 0]), Marks(stars={2: 1}))
    assert np.isnan(target[[0, 3]]).all()
    assert target[1] < USUAL_SHARE < target[2]


def test_corrections_alone_count_for_little_until_the_review_is_finished():
    event, corrections = np.zeros(200, int), np.arange(200) < 40
    finished = np.float32(np.arange(200) % 2)
    assert weights_of(finished, event, corrections).tolist() == [1] * 200
    assert weights_of(np.where(corrections, finished, np.nan), event, corrections).sum() < 10
    first = np.arange(200) < 1
    assert weights_of(np.where(first, finished, np.nan), event, first)[0] > 1


def test_a_mass_of_stars_does_not_unlearn_what_is_bad():
    general, starred = shipped_general(), cats_and_cars(300, 1)
    tested = cats_and_cars(5, 9)
    before, after = (
        learn(general, taught(starred, [label] * 600)).score(tested).parts[:, 0]
        for label in (np.nan, 1)
    )
    assert after / before == pytest.approx(1, abs=0.3)


def test_choosing_frames_teaches_a_preference_between_them():
    brighter = np.zeros((2, len(frames.TRAITS)), np.float32)
    brighter[0, list(frames.TRAITS).index("sharpness")] = 0.1
    brighter[1, list(frames.TRAITS).index("brightness")] = 0.5
    stack, verdicts = np.zeros(2, int), np.int8([-1, 1])
    chosen = frame_preferences(brighter, stack, verdicts, np.array([False, False]))
    assert frames.merit_of(brighter, stack).argmax() == 0
    assert frames.merit_of(brighter, stack, frames.learn_weights(chosen)).argmax() == 1
    assert not len(frame_preferences(brighter, stack, verdicts, np.array([True, True])))

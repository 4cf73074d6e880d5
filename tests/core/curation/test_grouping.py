import tracemalloc

import numpy as np
import pytest

from core.curation.events import describe_events
from core.curation.grouping import group
from tests.core.curation.tables import HOUR, NOON, ORDINARY, looks, table, unit

SCENE = looks(1, seed=99)[0]


@pytest.mark.parametrize(
    ("cosine", "pause", "stacked"),
    [(0.99, 1, True), (0.92, 1, True), (0.92, 60, False), (0.99, HOUR, False), (0.6, 1, False)],
)
def test_picture_and_time_must_agree(cosine, pause, stacked):
    pair = table(looks(2, near=SCENE, cosine=cosine), taken=[NOON, NOON + pause])
    assert group(pair).burst.tolist() == ([0, 0] if stacked else [-1, -1])


def test_a_shared_hash_or_name_does_not_stack_unrelated_photos():
    pair = table(looks(2), perceptual_hash=[7, 7], paths=["/a/IMG_1.jpg", "/b/IMG_1.jpg"])
    assert group(pair).burst.tolist() == [-1, -1]


def test_a_date_without_a_time_of_day_is_no_sign_of_a_burst():
    midnight = NOON - 12 * HOUR
    assert (group(table(looks(2, near=SCENE, cosine=0.92), taken=[midnight] * 2)).burst < 0).all()


def test_look_alikes_do_not_chain():
    start, end = looks(2)
    angles = np.linspace(0, np.pi / 2, 12)[:, None]
    walk = unit(np.cos(angles) * start + np.sin(angles) * end)
    stack = group(table(walk, taken=NOON + np.arange(12))).bursts.stack
    assert stack[0] == stack[1]
    assert stack[0] != stack[8]


def test_bursts_do_not_depend_on_the_order_of_rows():
    embedding = [*looks(3, near=SCENE), *looks(4, seed=5)]
    photos = table(embedding, taken=NOON + np.arange(7))
    shuffled = [4, 2, 6, 0, 5, 1, 3]
    assert group(photos.take(shuffled)).burst.tolist() == [-1, 0, -1, 0, -1, 0, -1]


def test_splits_and_merges_overrule_analysis():
    photos = table([*looks(3, near=SCENE), *looks(2, seed=5)], taken=NOON + np.arange(5))
    assert group(photos, {1: 11, 4: 12, 5: 12}).burst.tolist() == [-1, 0, 0, 1, 1]


def test_a_messenger_copy_joins_its_original_whatever_its_date():
    photos = table(
        looks(2, near=SCENE, cosine=0.95),
        taken=[NOON + 90 * HOUR, NOON],
        perceptual_hash=[0b111, 0b101],
        width=[1600, 4000],
        height=[1200, 3000],
        camera=[None, "Camera"],
    )
    grouping = group(photos)
    assert grouping.burst.tolist() == grouping.event.tolist() == [0, 0]
    assert grouping.bursts.lesser_copy.tolist() == [True, False]


def test_brackets_are_sets_and_not_bursts():
    photos = table(looks(6, near=SCENE), taken=NOON + np.arange(6), exposure_bias=[0, -2, 2] * 2)
    bursts = group(photos).bursts
    assert bursts.series.tolist() == [0, 0, 0, 1, 1, 1]
    assert (bursts.numbers < 0).all()


def test_a_manual_bracket_shows_in_shutter_speed_and_brightness():
    photos = table(
        looks(3, near=SCENE),
        taken=NOON + np.arange(3),
        exposure_time=[1 / 400, 1 / 100, 1 / 25],
        quality=[ORDINARY._replace(brightness=level) for level in (0.2, 0.45, 0.75)],
    )
    assert group(photos).bursts.series.tolist() == [0, 0, 0]


def test_events_follow_pauses_and_put_the_undated_last():
    taken = [np.nan, NOON + 30 * HOUR, NOON, NOON + 600, NOON + 30 * HOUR + 60]
    photos = table(looks(5), taken=taken, lat=[np.nan, 48, *[np.nan] * 3], lon=[2] * 5)
    event = group(photos).event
    assert event.tolist() == [2, 1, 0, 0, 1]
    first, second, undated = describe_events(photos, event)
    assert (first.last - first.first).seconds == 600
    assert (first.position, second.position, undated.first) == (None, (48, 2), None)


def test_a_move_starts_an_event():
    taken = NOON + 1200 * np.arange(8)
    stayed = table(looks(8), taken=taken, lat=[48] * 8, lon=[2] * 8)
    moved = table(looks(8), taken=taken, lat=[48] * 4 + [48.05] * 4, lon=[2] * 8)
    assert group(stayed).event.tolist() == [0] * 8
    assert group(moved).event.tolist() == [0] * 4 + [1] * 4


def test_undated_photos_are_divided_by_look_but_a_jumble_is_not():
    beach, party = looks(2, seed=3)
    two = [*looks(5, 1, beach, 0.8), *looks(6, 2, party, 0.8)]
    assert group(table(two)).event.tolist() == [0] * 5 + [1] * 6
    assert not group(table(looks(30))).event.any()


def test_two_clocks_in_different_zones_make_one_event():
    taken = [NOON, NOON + 8 * HOUR + 60, NOON + 120]
    assert not group(table(looks(3), taken=taken, utc_offset=[60, 540, np.nan])).event.any()


def test_memory_does_not_grow_with_the_square_of_look_alikes():
    photos = table(looks(6000, near=SCENE))
    tracemalloc.start()
    group(photos)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000**2 * 2

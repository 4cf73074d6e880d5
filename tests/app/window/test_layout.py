import itertools

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from app.window.photos.layout import MARGIN, GridLayout


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.floats(0.05, 20), st.booleans()), max_size=40),
    st.booleans(),
    st.integers(400, 2000),
    st.integers(90, 420),
)
def test_every_photo_and_heading_has_a_place_of_its_own(photos, headed, width, height):
    aspects = np.array([aspect for aspect, _ in photos])
    starts = [at for at, (_, begins) in enumerate(photos) if headed and (begins or at == 0)]
    layout = GridLayout(aspects, np.array(starts, np.intp), width, height)

    tiles, headings = dict(layout.tiles(0, layout.height)), dict(layout.headings(0, layout.height))
    assert list(tiles) == list(range(len(photos)))
    assert list(headings) == list(range(len(starts)))
    places = [*tiles.values(), *headings.values()]
    assert not any(one.intersects(other) for one, other in itertools.combinations(places, 2))
    assert all(MARGIN <= place.left() <= place.right() <= width - MARGIN for place in places)
    for section, position in enumerate(starts):
        assert headings[section].left() == tiles[position].left()
        assert headings[section].bottom() + 1 == tiles[position].top()


def test_photos_keep_their_shape_and_full_lines_are_flush():
    aspects = np.tile([1.5, 0.667, 1.333, 1.0, 2.4], 20)
    layout = GridLayout(aspects, np.array([0]), 1200, 150)
    tiles = [rect for _, rect in layout.tiles(0, layout.height)]

    assert np.allclose([rect.width() / rect.height() for rect in tiles], aspects, rtol=0.02)
    rights = {rect.top(): rect.right() for rect in tiles}
    assert set(list(rights.values())[:-1]) == {1200 - MARGIN - 1}


def test_a_screenful_of_100_000_photos_is_only_a_screenful():
    layout = GridLayout(np.full(100_000, 1.5), np.arange(0, 100_000, 40), 1200, 150)
    middle = layout.rect(50_000).top()

    shown = dict(layout.tiles(middle, middle + 800))
    assert 50_000 in shown
    assert len(shown) < 40

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.search.words import Texts, match_words


def match(query, *texts, **options):
    return match_words(query, [Texts.of(range(len(texts)), texts)], len(texts), **options)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("café", unicodedata.normalize("NFD", "CAFÉ")),
        ("strasse", "Straße"),
        ("dogs", "dog"),
        ("dog", "hot-dogs"),
        ("summer", "SummerHoliday2019"),
        ("holiday 2019", "SummerHoliday2019"),
        ("mcdonald", "McDonald"),
        ("photos of the Alps", "alps"),
        ("京都", "秋の京都旅行"),
        ("서울", "서울여행"),
        ("МОСКВА", "москва"),
        ("Di", "Di"),
        ("कुत्ता", "मेरा कुत्ता"),
    ],
)
def test_words_match_however_they_are_written(query, text):
    assert match(query, text, "other").complete.tolist() == [True, False]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("cat", "Catalonia"),
        ("cat", "bobcat"),
        ("12", "IMG_1234"),
        ("*", "a"),
        ("パン", "ハン"),
        ("किला", "केला"),
    ],
)
def test_part_of_a_word_is_no_match(query, text):
    assert not match(query, text).complete.any()


def test_only_the_last_word_may_be_unfinished():
    assert match("new yo r", "New York", unfinished=True).complete.tolist() == [False]
    assert match("new yor", "New York", unfinished=True).complete.tolist() == [True]


def test_stop_words_small_numbers_and_words_that_all_photos_share_give_no_advantage():
    names = ["trip the end", "trip (2)", "trip 3", "trip dogs"]
    assert match("the 2 dogs on a trip", *names).partial.nonzero()[0].tolist() == [3]


@given(st.text(max_size=30), st.text(max_size=30))
def test_a_photo_with_every_word_keeps_them_when_it_gains_more_text(query, other):
    alone, joined = (match(query, text).complete[0] for text in (query, f"{other} {query}"))
    assert alone == joined

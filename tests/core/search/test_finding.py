from datetime import date
from pathlib import Path

import numpy as np
import pytest

from core.errors import KeepsakeError
from core.search.catalogue import Catalogue
from core.search.records import Answer, Query
from core.search.relevance import cosines_to
from tests import pictures

CATS = {"cat", "cat 2", "cat 3"}


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("rocket", "rocket"),
        ("a cup of coffee on a saucer", "coffee"),
        ("Motorrad", "motorcycle"),
        ("fleur", "flower"),
        ("宇宙飛行士", "astronaut"),
    ],
)
def test_meaning_is_found_in_several_languages(photos, text, subject):
    found = photos.search(text)
    assert found[0] == subject
    assert len(found) <= 3


@pytest.mark.parametrize("text", ["giraffe", "a football match", "Badewanne", "asdfgh"])
def test_nothing_is_shown_for_what_is_not_there_unless_a_limit_is_given(photos, text):
    assert photos.search(text) == []
    assert len(photos.search(text, limit=5)) == 5


def test_a_limit_beyond_the_library_gives_every_photo(photos):
    assert sorted(photos.search("cat", limit=500)) == sorted(photos.id)


@pytest.mark.parametrize(
    ("text", "subjects"),
    [
        ("ottoline", {"coins"}),
        ("IMG_0104.jpg", {"motorcycle"}),
        ("konigsweg", {"temple", "rocket"}),
        ("königs", {"temple", "rocket"}),
        ("Paris", {"coffee"}),
        ("calendar", {"flower"}),
    ],
)
def test_captions_names_folders_and_places_match(photos, text, subjects):
    assert set(photos.search(text)[: len(subjects)]) == subjects


def test_folders_above_a_collection_do_not_match(photos):
    assert len(photos.search(photos.folder.name)) < 3


def test_a_new_keyword_is_found_at_once_and_only_by_its_profile(photos):
    library = photos.library
    assert photos.search("Zebedee") == []
    library.curator.set_keywords({photos.id["galaxies"]: ["Zebedee"]})
    assert photos.search("zebedee") == ["galaxies"]
    library.switch_profile(library.store.profiles.create("Other"))
    assert photos.search("zebedee") == []


def test_a_word_and_a_look_combine(photos):
    assert photos.search("Königsweg rocket")[0] == "rocket"
    assert photos.search("Königsweg pagoda")[0] == "temple"


def test_filters(photos):
    curator, away = photos.library.curator, (str(photos.folder / "Away"),)
    curator.decide([photos.id["coins"]], True)
    curator.rate([photos.id["temple"]], 3)
    curator.rate([photos.id["rocket"]], 5)
    assert photos.search(since=date(2023, 12, 30), until=date(2023, 12, 31)) == ["rocket", "coffee"]
    assert photos.search(place="france") == ["coffee"]
    assert photos.search(place="Atlantis") == []
    assert set(photos.search(keepers=True)) == {"coins", "rocket"}
    assert set(photos.search(stars=3)) == {"temple", "rocket"}
    assert "astronaut" in photos.search(people=True)
    assert "coffee" not in photos.search(people=True)
    assert "astronaut" not in photos.search("astronaut", people=False, limit=20)
    assert set(photos.search("cat", roots=away, limit=20)) == {"temple", "rocket", "flower"}


@pytest.mark.parametrize("refreshed", [False, True])
def test_a_burst_is_one_result_shown_by_its_keeper(photos, refreshed):
    searcher = photos.library.searcher
    if refreshed:
        searcher.refresh()
    last = photos.search("cat", collapse=False)[-1]
    assert set(photos.search("cat", collapse=False)) == CATS
    photos.library.curator.decide([photos.id[last]], True)
    results = searcher.search(Query("cat"))
    assert results.photo_ids == [photos.id[last]]
    assert {photos.subject[each] for each in results.with_frames(1)} == CATS


def test_an_example_may_be_a_photo_a_file_or_a_picture(photos, tmp_path):
    small = pictures.real("cat").resize((200, 133))
    for source in (photos.id["cat"], pictures.save(small, tmp_path / "other.jpg"), small):
        example = photos.library.searcher.example_of(source)
        assert set(photos.search(example=example, collapse=False)) == CATS


def test_an_example_does_not_hide_its_own_burst(photos):
    found = photos.search(example=photos.library.searcher.example_of(photos.id["cat"]))
    assert (found[0], len(found)) == ("cat", 2)


def test_text_steers_an_example(photos):
    example = photos.library.searcher.example_of(photos.id["astronaut"])
    assert "rocket" in photos.search("a rocket on a launch pad", example=example, limit=2)
    assert "cameraman" in photos.search("a man with a tripod", example=example, limit=2)


def test_an_unreadable_example_is_named(photos):
    with pytest.raises(KeepsakeError, match=r"test_finding\.py cannot be used"):
        photos.library.searcher.example_of(Path(__file__))


@pytest.mark.parametrize(
    "text",
    [
        '"cat',
        "'; DROP TABLE files; --",
        "cat* NEAR(a b) OR -",
        "🐈",
        "\udcff\0",
        "([\\",
        "a " * 50_000,
    ],
    ids=["quote", "sql", "operators", "emoji", "bytes", "pattern", "page"],
)
def test_any_text_is_only_text(photos, text):
    assert len(photos.search(text, limit=3)) == 3
    assert photos.search(place=text) == []


def test_without_a_question_or_a_history_the_newest_come_first(photos):
    assert photos.library.searcher.search(Query("  ")).answer is Answer.NEWEST
    assert photos.search()[:2] == ["flower", "temple"]


def test_an_empty_library_says_so(library):
    assert library.searcher.search(Query("cat")).answer is Answer.EMPTY_LIBRARY
    assert library.searcher.interests() == []
    assert not library.searcher.refresh()


def test_a_removed_collection_goes_at_once_or_after_a_refresh_for_those_who_do_not_wait(photos):
    library = photos.library
    assert photos.search("rocket") == ["rocket"]
    library.remove(library.store.collections.find([str(photos.folder / "Away")]))
    assert len(library.searcher.search(Query("rocket"), wait=False)) == 1
    assert library.searcher.refresh()
    assert len(library.searcher.search(Query("rocket"), wait=False)) == 0
    assert not library.searcher.refresh()


def test_the_quick_scan_reads_every_half_precision_number_exactly():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    column = halves[np.abs(halves) <= 1][:, None]
    assert np.array_equal(cosines_to(np.ones(1, np.float32), column), column[:, 0])


def test_crowds_count_as_people_while_faces_are_off(library, shared_data):
    crowds = sorted((shared_data / "faces" / "wider").iterdir())
    library.scan(*library.add(crowds))
    catalogue = Catalogue(library.store)
    catalogue.table.faces[:] = [None] * len(crowds)
    assert catalogue.has_people.mean() > 0.5

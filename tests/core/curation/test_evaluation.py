import numpy as np
import pytest

from core.curation.evaluation import evaluate, people_to_test, table_of
from core.curation.labels_file import read_labels
from core.curation.panel import Album, Choice, Votes, photos_of
from core.errors import KeepsakeError
from tests.core.curation.tables import looks, table

SUBJECTS = looks(5, seed=7)


def simulated_panel(favourites, first_id, collections=5):
    """Each collection has two photos of five subjects, and each person keeps one subject."""
    albums = []
    for start in range(first_id, first_id + 10 * collections, 10):
        embedding = [each for n in range(5) for each in looks(2, start + n, SUBJECTS[n], 0.6)]
        albums.append(Album(table(embedding, ids=np.arange(start, start + 10))))
    unrated = np.full(10, np.nan, np.float32)
    return {
        f"{first_id}-{person}": [
            Choice(album, np.arange(10) // 2 == subject, unrated) for album in albums
        ]
        for person, subject in enumerate(favourites)
    }


def test_the_protocol_tells_personal_learning_from_more_data():
    tested = simulated_panel([1, 2], 100, collections=3)
    results = evaluate(tested, Votes.of(simulated_panel([0, 0], 1000, collections=2)))
    precision = {(result.method, result.k): result.precision for result in results}
    assert ("svm-standalone", 0) not in precision
    assert max(precision["keepsake", 0], precision["svm-collaborative", 0]) < 0.2
    assert precision["keepsake", 2] == precision["svm-standalone", 2] == 1
    assert precision["svm-user-agnostic", 2] < 0.5 < precision["svm-collaborative", 2]
    assert [line.split("|")[1].strip() for line in table_of(results)[2:]] == [
        *("keepsake", "svm-standalone", "svm-collaborative", "svm-user-agnostic")
    ]


def test_labels_that_say_nothing_about_the_pictures_score_no_better_than_chance():
    random, unrated = np.random.default_rng(0), np.full(10, np.nan, np.float32)
    panel = {
        person: [Choice(each.album, random.permutation(10) < 2, unrated) for each in choices]
        for person, choices in simulated_panel(range(8), 100).items()
    }
    results = evaluate(panel, methods=["keepsake"])
    assert [result.k for result in results] == [0, 1, 2, 3, 4]
    assert all(0.05 < result.precision < 0.35 for result in results)


def test_the_general_model_never_sees_the_tested_photos_or_their_raters():
    tested, others = simulated_panel([1], 100), simulated_panel([0, 3], 1000)
    hidden = photos_of(*tested.values())
    apart = Votes.of(tested | others).without(hidden)
    assert apart.selected.shape == (2, 50)
    assert not np.isin(apart.general().fitted_on, hidden).any()
    with pytest.raises(KeepsakeError, match="other people's labels of other photos"):
        evaluate(tested, Votes.of(tested))


def test_who_is_tested():
    collections = {"a": range(5), "b": range(2), "c": range(6), "d": range(5), "e": range(5)}
    assert people_to_test(collections) == ["a", "c", "d", "e"]
    assert people_to_test(collections, 2) == ["a", "d"]


CLEAN = "user,collection,photo,selected,rating\nZoë,trip,é/a.jpg,1,6.5\nZoë,trip,é/b.jpg,0,2\n"


@pytest.fixture
def read(tmp_path):
    (tmp_path / "é").mkdir()
    for name in "ab":
        (tmp_path / "é" / f"{name}.jpg").touch()

    def read(text, encoding="utf-8"):
        (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
        return read_labels(tmp_path / "labels.csv")

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        ("sep=;\n" + CLEAN.replace(",", ";").replace("6.5", "6,5"), "cp1252"),
        (CLEAN.replace(",", "\t").replace("/", "\\"), "utf-16"),
        ("My labels,,\n,,\n" + CLEAN.replace("user", " User ") + ",,,,\n", "utf-8"),
        (CLEAN.replace(",1,", ",TRUE,").replace(",0,", ',"0.0",'), "utf-8"),
    ],
)
def test_labels_as_spreadsheets_save_them(read, text, encoding):
    labels = read(text, encoding)
    assert labels == read(CLEAN)
    assert [(each.user, each.selected, each.rating) for each in labels] == [
        ("Zoë", True, 6.5),
        ("Zoë", False, 2),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "headings user, collection"),
        (CLEAN.replace("selected", "kept"), "headings user, collection"),
        (CLEAN.splitlines()[0], "no labels"),
        (CLEAN.replace(",0,", ",maybe,"), "line 3.*maybe"),
        (CLEAN.replace(",0,", ",,"), "line 3.*“selected” cell is empty"),
        (CLEAN.replace("b.jpg", "c.jpg"), "line 3.*no photo at"),
        (CLEAN.replace("b.jpg", "a.jpg"), "line 3.*both selected and not"),
    ],
)
def test_a_bad_labels_file_names_the_cause(read, text, message):
    with pytest.raises(KeepsakeError, match=message):
        read(text)

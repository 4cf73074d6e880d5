import shutil
from datetime import datetime
from pathlib import Path

import pytest
from PIL import ImageFilter

from app.cli import common
from tests import pictures


@pytest.fixture
def found(cli, album):
    cli("scan", album)
    return lambda *arguments: [
        Path(each["path"]).stem for each in cli("search", *arguments, "--json").json
    ]


def test_search_by_words_example_and_filters(cli, album, found):
    assert found("a", "launch", "pad") == ["rocket"]
    assert found("--like", album / "cat.jpg")[0] == "cat"
    assert found("Tasse", "--since", "2024-06", "--until", "2024") == ["coffee"]
    assert found("Tasse", "--until", "2024-05-31") == []
    scores = [each["score"] for each in cli("search", "giraffe", "--limit", 4, "--json").json]
    assert len(scores) == 4
    assert scores == sorted(scores, reverse=True)
    nothing = cli("search", "giraffe", "--json")
    assert (nothing.code, nothing.json) == (0, [])
    assert "No photos match" in nothing.err
    assert cli("search", "--like", album / "gone.jpg").code == 1
    assert cli("search", "cat", "--in", album / "gone").code == 1


def test_in_a_folder_gives_the_copy_in_that_folder_and_scans_it_if_it_is_new(cli, album, tmp_path):
    other = tmp_path / "A longer name"
    pictures.save(pictures.real("coins"), other / "money.jpg")
    shutil.copy(album / "cat.jpg", other)
    cli("scan", album)
    found = cli("search", "cat", "--in", other, "--limit", 9, "--json").json
    assert [each["path"] for each in found] == [str(other / "cat.jpg"), str(other / "money.jpg")]


def test_interests_follow_a_confirm_and_can_be_steered(cli, album, found):
    assert "Newest" in cli("search").err
    cli("confirm", album, "--only", album / "cat.jpg")
    assert found()[0] == "cat"
    assert found("--plain")[0] == "flower"
    name = cli("interests", "--json").json[0]["name"]
    assert "cat" in found("--interest", name)
    assert cli("interests", "mute", name.upper()).code == 0
    assert cli("interests", "--json").json[-1]["stance"] == "muted"
    assert "Newest" in cli("search").err
    cli("interests", "clear-history")
    assert "For you" in cli("search").err
    assert cli("interests", "boost", "Philately").code == 1


@pytest.mark.parametrize(
    "wrong",
    [
        "--limit 0",
        "--stars 6",
        "--since 1/2/2024",
        "--until 2024-02-30",
        "--since 2025 --until 2024",
    ],
)
def test_wrong_usage(cli, wrong):
    assert cli("search", "cat", *wrong.split()).code == 2


def test_an_empty_library(cli):
    ran = cli("search", "cat", "--json")
    assert (ran.code, ran.json) == (0, [])
    assert "no photos yet" in ran.err


@pytest.mark.parametrize("query", ["cat", ""])
def test_a_burst_is_shown_by_its_best_frame_not_a_blurred_one_or_a_copy(cli, tmp_path, query):
    cat, taken = pictures.real("cat"), datetime(2024, 6, 1, 9)
    pictures.save(cat, tmp_path / "day" / "good.jpg", taken)
    blurred = cat.filter(ImageFilter.GaussianBlur(3))
    pictures.save(blurred, tmp_path / "day" / "blurred cat.jpg", taken.replace(second=1))
    pictures.save(cat.reduce(2), tmp_path / "day" / "forwarded cat.jpg", taken.replace(day=9))
    cli("scan", tmp_path / "day")
    assert [Path(each["path"]).stem for each in cli("search", query, "--json").json] == ["good"]


def test_a_large_scan_leaves_the_first_search_nothing_to_work_out(cli, album, monkeypatch):
    monkeypatch.setattr(common, "LARGE_SCAN", len(pictures.REAL_NAMES))
    assert "Getting ready to search" in cli("scan", album).err
    assert "Getting ready to search" not in cli("scan", album).err
    assert cli("decide", "keep", album / "cat.jpg").code == 0
    for slow in ("topics.TopicModel.fit", "catalogue.place_names", "catalogue.find_bursts"):
        monkeypatch.delattr(f"core.search.{slow}")
    assert Path(cli("search", "animal", "--json").json[0]["path"]).stem == "cat"


def test_saved_words_follow_a_renamed_file(cli, album, found):
    assert found("Zyxwig") == []
    (album / "coins.jpg").rename(album / "AuntZyxwig.jpg")
    cli("scan", album)
    assert found("Zyxwig") == ["AuntZyxwig"]

import shutil

from tests import pictures


def test_evaluating_a_labels_file_leaves_the_library_alone(cli, tmp_path):
    lines = ["user;collection;photo;selected"]
    for trip, angle in (("one", 0), ("two", 8)):
        for name in pictures.REAL_NAMES[:5]:
            pictures.save(pictures.real(name).rotate(angle), tmp_path / trip / f"{name}.jpg")
            lines += [
                f"{fan};{trip};{trip}/{name}.jpg;{int(name == fan)}" for fan in ("cat", "coffee")
            ]
    (tmp_path / "labels.csv").write_text("\n".join(lines))
    results = cli("evaluate", tmp_path / "labels.csv", "--json").json
    assert [(each["method"], each["k"]) for each in results] == [
        *(("keepsake", 0), ("keepsake", 1), ("svm-standalone", 1))
    ]
    assert results[0]["precision"] < results[1]["precision"] == 1
    assert cli("list", "--json").json == []
    refused = cli("evaluate", tmp_path / "labels.csv", "--general", tmp_path / "labels.csv")
    assert (refused.code, "under test" in refused.err) == (1, True)


def test_photos_that_the_shipped_model_has_seen_are_no_test(cli, shared_data, tmp_path):
    lines = ["user,collection,photo,selected"]
    for number, photo in enumerate(sorted((shared_data / "taste/oasis/set1-1").iterdir())[:3]):
        lines.append(f"a,b,{shutil.copy(photo, tmp_path)},{int(number == 0)}")
    (tmp_path / "labels.csv").write_text("\n".join(lines))
    assert "fitted on 3 of these photos" in cli("evaluate", tmp_path / "labels.csv").err


def test_own_reviews_can_be_evaluated_and_shared(cli, album, tmp_path):
    assert "nothing to evaluate" in cli("evaluate").err
    cli("suggest", album)
    cli("confirm", album)
    assert "| keepsake" in cli("evaluate").out
    file = tmp_path / "mine.keepsake-taste"
    assert cli("taste", "export", file, "--json").json["choices"] == 10
    assert "already exists" in cli("taste", "export", file).err
    assert cli("taste", "import", album / "cat.jpg").code == 1
    cli("taste", "import", file, "--name", "Someone's")
    assert cli("taste", "list", "--json").json == [{"name": "Someone's"}]
    assert [cli("taste", "remove", "Someone's").code for _ in range(2)] == [0, 1]

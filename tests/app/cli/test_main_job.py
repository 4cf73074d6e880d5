import os
import shutil
import subprocess
import sys

import pytest
from PIL import ImageOps

from tests.pictures import REAL_NAMES, blotches, real, save


def keepers(ran):
    assert ran.code == 0, ran.err
    return {os.path.basename(row["path"]) for row in ran.json if row["keep"]}


def test_scan_suggest_decide_confirm_export(cli, album, tmp_path):
    assert cli("scan", album, "--json").json == {"photos": 10, "analysed": 10, "skipped": []}
    rows = cli("suggest", album, "--json").json
    assert [row["keep"] for row in rows] == [True] * 2 + [False] * 8
    assert all(row["reasons"] and os.path.isabs(row["path"]) for row in rows)

    best, second, worst = (rows[index]["path"] for index in (0, 1, -1))
    assert cli("decide", "reject", best).code == cli("decide", "keep", worst).code == 0
    decisions = {row["path"]: row["decision"] for row in cli("list", album, "--json").json}
    assert (decisions[best], decisions[second], decisions[worst]) == ("reject", None, "keep")

    assert cli("confirm", album, "--json").json == {"photos": 10, "kept": 2}
    assert cli("export", album, "--to", tmp_path / "out", "--json").json["copied"] == 2
    exported = {path.name: path.read_bytes() for path in (tmp_path / "out/data").rglob("*.jpg")}
    for name in map(os.path.basename, (second, worst)):
        assert exported[name] == (album / name).read_bytes()
    assert os.path.basename(best) not in exported


def test_opposite_profiles_get_different_suggestions_on_the_next_folder(cli, album, tmp_path):
    following = tmp_path / "next"
    for name in REAL_NAMES:
        save(ImageOps.mirror(ImageOps.crop(real(name), 30)), following / f"{name}.jpg")
    tastes = {"Machines": {"motorcycle.jpg", "rocket.jpg"}, "Home": {"cat.jpg", "coffee.jpg"}}
    for profile, liked in tastes.items():
        only = [album / name for name in liked]
        assert cli("--profile", profile, "confirm", album, "--only", *only).code == 0
    suggested = {p: keepers(cli("--profile", p, "suggest", following, "--json")) for p in tastes}
    assert suggested["Machines"].isdisjoint(suggested["Home"])
    assert all(suggested[profile] & liked for profile, liked in tastes.items())


def test_list_gives_the_facts_and_stacks_identical_files(cli, album):
    shutil.copy(album / "cat.jpg", album / "cat copy.jpg")
    rows = {os.path.basename(row["path"]): row for row in cli("list", album, "--json").json}
    assert rows["cat.jpg"]["burst"] == rows["cat copy.jpg"]["burst"] is not None
    coffee = rows["coffee.jpg"]
    assert (coffee["width"], coffee["height"], coffee["taken"]) == (600, 400, "2024-06-01T10:00:00")
    assert (coffee["burst"], coffee["lat"], coffee["keywords"]) == (None, None, [])
    everything = keepers(cli("suggest", album, "--keep", "100%", "--json"))
    assert everything == set(rows) - {"cat copy.jpg"}


def test_list_finishes_a_scan_whose_findings_were_lost(cli, tmp_path):
    paths = [save(blotches(seed), tmp_path / "trip" / f"{seed}.jpg") for seed in range(2)]
    cli("scan", tmp_path / "trip")
    (tmp_path / "library" / "index.sqlite").write_bytes(b"damage" * 1000)
    assert cli("decide", "keep", paths[0]).code == 0
    assert [row["decision"] for row in cli("list", "--json").json] == ["keep", None]


def test_a_subfolder_is_confirmed_as_it_was_shown_in_its_collection(cli, tmp_path):
    for seed in range(5):
        save(blotches(seed), tmp_path / "trip" / ("day" if seed else "") / f"{seed}.jpg")
    shown = keepers(cli("suggest", tmp_path / "trip", "--keep", 4, "--json")) - {"0.jpg"}
    assert cli("confirm", tmp_path / "trip" / "day", "--json").json["kept"] == len(shown) >= 3
    rows = cli("list", "--json").json
    assert {os.path.basename(row["path"]) for row in rows if row["decision"] == "keep"} == shown


def test_a_decision_on_a_companion_is_on_its_photo_and_can_be_undone(cli, tmp_path):
    save(blotches(1), tmp_path / "trip" / "a.jpg")
    (companion := tmp_path / "trip" / "a.aae").write_text("<plist/>")
    cli("scan", tmp_path / "trip")
    for command, decision in ((["decide", "keep", companion], "keep"), (["undo"], None)):
        assert cli(*command).code == 0
        assert [row["decision"] for row in cli("list", "--json").json] == [decision]
    assert cli("undo").code == 1
    assert cli("decide", "keep", companion, tmp_path / "nothing.jpg").code == 1
    assert cli("list", "--json").json[0]["decision"] is None


@pytest.mark.parametrize("command", ["scan", "list", "suggest", "confirm"])
@pytest.mark.parametrize("name", ["missing", "empty"])
def test_a_missing_or_empty_folder_gets_one_line(cli, tmp_path, command, name):
    (tmp_path / "empty").mkdir()
    ran = cli(command, tmp_path / name, "--json")
    assert (ran.code, ran.out, ran.err.count("\n")) == (1, "", 1)
    assert str(tmp_path / name) in ran.err
    assert cli("collections", "--json").json == []


@pytest.mark.parametrize(
    "arguments",
    [
        ["suggest", ".", "--keep", "lots"],
        ["decide", "maybe", "x"],
        ["confirm", ".", "--only"],
        ["sacn"],
    ],
)
def test_wrong_usage_exits_with_2(cli, arguments):
    assert cli(*arguments).code == 2


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse this name")
def test_a_file_name_cannot_steer_the_terminal(cli, tmp_path):
    path = save(blotches(1), tmp_path / "trip" / os.fsdecode(b"\x1b[2J[red]\n\xff.jpg"))
    assert cli("list", path.parent).out.endswith("/\\x1b[2J[red]\\n\\udcff.jpg\n")
    assert cli("list", "--json").json[0]["path"] == str(path)


def test_a_locked_path_is_not_wrong_usage(cli, tmp_path, monkeypatch):
    path = save(blotches(1), tmp_path / "trip" / "a.jpg")
    cli("scan", path.parent)
    # Permissions do not bind the administrator, who may be running the tests.
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert cli("decide", "keep", path).code == 0
    assert cli("list", path.parent, "--json").json[0]["decision"] == "keep"
    assert cli("verify", path.parent).code == 1


def test_collections_are_located_and_removed(cli, tmp_path):
    save(blotches(1), tmp_path / "trip" / "a.jpg")
    cli("scan", tmp_path / "trip")
    (tmp_path / "trip").rename(tmp_path / "moved")
    assert cli("scan", tmp_path / "trip").code == 1
    assert cli("collections", "--json").json[0]["state"] == "offline"
    assert cli("collections", "locate", "trip", tmp_path / "moved").code == 0
    assert cli("collections", "--json").json[0]["paths"] == [str(tmp_path / "moved")]
    assert cli("collections", "remove", tmp_path / "moved").code == 0
    assert cli("list", "--json").json == []
    assert (tmp_path / "moved" / "a.jpg").exists()


def test_profiles_are_created_renamed_and_deleted(cli):
    for arguments in (["create", "A"], ["create", "B"], ["rename", "a", "C"]):
        assert cli("profiles", *arguments).code == 0
    assert cli("profiles", "delete", "B", "--yes").code == 0
    assert cli("profiles", "reset", "B", "--yes").code == 1
    assert [row["name"] for row in cli("profiles", "--json").json] == ["Me", "C"]


def test_help_loads_nothing_heavy():
    code = "import sys, app.cli.main; print(*{'numpy', 'PIL', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""

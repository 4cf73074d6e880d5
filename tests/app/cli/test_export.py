import zipfile
from datetime import datetime
from pathlib import Path

from tests.core.archive.fixtures import scanned_shelf, shelf  # noqa: F401
from tests.core.archive.shelf import (
    PHOTOS,
    flip,
)
from tests.pictures import blotches, save

# ruff: noqa: F811


def test_export_verify_and_repair(shelf, cli):
    exported = cli("export", shelf.folder, "--to", shelf.out, "--json")
    expected = {"copied": PHOTOS, "unchanged": 0, "failed": [], "location": str(shelf.out)}
    assert (exported.code, exported.json) == (0, expected)
    assert "6 already there" in cli("export", shelf.folder, "--to", shelf.out).out
    assert cli("verify", shelf.out, "--json").json["ok"] is True

    damaged, missing = (shelf.out / "data/2023/Trip" / name for name in ("twice.jpg", "placed.jpg"))
    flip(damaged)
    missing.unlink()
    checked = cli("verify", shelf.out, "--json")
    assert (checked.code, checked.json["ok"], "--repair" in checked.err) == (1, False, True)
    assert (checked.json["damaged"], checked.json["missing"]) == ([str(damaged)], [str(missing)])
    repaired = cli("verify", shelf.out, "--repair")
    assert (repaired.code, f"Repaired: {missing}" in repaired.out) == (0, True)


def test_a_keeper_that_has_gone_fails_the_export_until_the_next_scan(shelf, cli):
    (shelf.folder / "placed.jpg").unlink()
    for _ in range(2):
        ran = cli("export", shelf.folder, "--to", shelf.out, "--json")
        assert ran.code == 1
        assert [each["path"] for each in ran.json["failed"]] == [str(shelf.folder / "placed.jpg")]
    assert "1 keeper was left out" in cli("verify", shelf.out).out
    cli("scan", shelf.folder)
    assert cli("export", shelf.folder, "--to", shelf.out).code == 0


def test_a_keeper_that_was_retagged_or_moved_is_exported_as_it_is_now(shelf, cli):
    retagged = save(blotches(3), shelf.folder / "edited.jpg", datetime(2019, 1, 1))
    (shelf.folder / "b").rename(shelf.folder / "renamed")
    ran = cli("export", shelf.folder, "--to", shelf.out, "--json")
    assert (ran.code, ran.json["copied"]) == (0, PHOTOS)
    assert (shelf.out / "data/2019/Trip/edited.jpg").read_bytes() == retagged.read_bytes()


def test_a_keeper_whose_picture_was_altered_fails_the_export(shelf, cli):
    altered = save(blotches(30), shelf.folder / "edited.jpg")
    ran = cli("export", shelf.folder, "--to", shelf.out, "--json")
    assert (ran.code, [each["path"] for each in ran.json["failed"]]) == (1, [str(altered)])


def test_a_tilde_that_the_shell_left_is_the_home_folder(shelf, cli, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(shelf.folder)
    ran = cli("--library=~/library", "export", ".", "--to=~/out", "--json")
    assert (ran.json["copied"], ran.json["location"]) == (PHOTOS, str(shelf.out))


def test_keepsakes_own_files_are_not_listed_as_skipped(shelf, cli, tmp_path):
    cli("export", shelf.folder, "--to", shelf.out)
    (shelf.out / "notes.txt").touch()
    for folder, left_out in ((shelf.out, "notes.txt"), (tmp_path, "out")):
        skipped = cli("scan", folder, "--json").json["skipped"]
        assert [Path(each["path"]).name for each in skipped] == [left_out]


def test_a_new_folder_is_scanned_and_its_suggestions_are_called_so(cli, tmp_path):
    save(blotches(1), tmp_path / "New/one.jpg")
    ran = cli("export", tmp_path / "New", "--to", tmp_path / "one.zip")
    assert (ran.code, "1 unreviewed suggestion" in ran.err) == (0, True)
    with zipfile.ZipFile(tmp_path / "one.zip") as archive:
        assert archive.namelist() == ["one.jpg"]


def test_sharing_copies_and_picks(shelf, cli):
    assert cli("export", shelf.folder, "--to", shelf.out, "--long-edge", 300).code == 2
    assert cli("export", shelf.folder, "--to", shelf.out, "--as", "sharing").code == 0
    assert len(list(shelf.out.glob("*.jpg"))) == PHOTOS
    written = cli("write-picks", shelf.folder, "--json")
    assert written.json == {"written": 8, "unchanged": 0, "failed": []}


def test_mistakes_get_one_line(cli, tmp_path):
    for arguments in (("verify", tmp_path), ("export", tmp_path / "no", "--to", tmp_path / "out")):
        ran = cli(*arguments)
        assert (ran.code, ran.out, len(ran.err.splitlines())) == (1, "", 1)

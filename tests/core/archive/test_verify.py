import hashlib
import shutil

import bagit
import pytest

from core.errors import KeepsakeError
from tests.core.archive.shelf import (
    OLD_TIME_NS,
    assert_valid,
    contents,
    flip,
)


def listed(archive):
    return [archive / path for path, content in sorted(contents(archive).items()) if content]


def reseal(archive, old, new):
    """Edit the record as another program might, checksum and all."""
    for path in archive.glob("keepsake-records/photos*.jsonl"):
        body = b"".join(path.read_bytes().splitlines(keepends=True)[:-1]).replace(old, new)
        path.write_bytes(body + b'{"sha256": "%s"}\n' % hashlib.sha256(body).hexdigest().encode())


def test_one_flipped_byte_in_any_file_names_that_file_alone(shelf):
    shelf.export()
    assert shelf.verify().checked == len(listed(shelf.out))
    for path in listed(shelf.out):
        flip(path)
        report = shelf.verify()
        assert (report.ok, report.damaged, report.missing) == (False, [str(path)], [])
        flip(path)
    assert shelf.verify().ok


@pytest.mark.parametrize("harm", [flip, lambda path: path.unlink()])
def test_everything_but_one_record_can_be_repaired(shelf, harm):
    shelf.export()
    before = contents(shelf.out)
    harmed = [path for path in listed(shelf.out) if path.name != "photos-spare.jsonl"]
    for path in harmed:
        harm(path)
    found = shelf.verify()
    assert sorted(found.damaged + found.missing) == sorted(map(str, harmed))
    report = shelf.archiver.repair(found)
    assert (report.ok, len(report.repaired)) == (True, len(harmed))
    assert contents(shelf.out / "data").items() == {
        (path.removeprefix("data/"), content)
        for path, content in before.items()
        if path.startswith("data/")
    }
    assert (shelf.out / "data/2023/Trip/img_1 (2).CR2").stat().st_mtime_ns == OLD_TIME_NS
    assert len(list(shelf.out.glob("set-aside/*/data/*/*/twice.jpg"))) == (harm is flip)
    assert_valid(shelf.out)


def test_repair_never_uses_a_changed_original(shelf):
    shelf.export()
    damaged = shelf.out / "data/2023/Trip/placed.jpg"
    flip(damaged)
    flip(shelf.folder / "placed.jpg", 700)
    before = damaged.read_bytes()
    report = shelf.archiver.repair(shelf.verify())
    assert (report.damaged, report.repaired) == ([str(damaged)], [])
    assert damaged.read_bytes() == before


def test_without_its_records_an_archive_is_checked_by_its_manifests(shelf):
    shelf.export()
    shutil.rmtree(shelf.out / "keepsake-records")
    flip(shelf.out / "data/2023/Trip/placed.jpg")
    report = shelf.verify()
    assert report.damaged == [str(shelf.out / "data/2023/Trip/placed.jpg")]
    assert (len(report.missing), report.repairable) == (2, False)


def test_anyones_bag_can_be_checked_but_not_outside_itself(shelf):
    bagit.make_bag(str(shelf.folder), checksums=["sha512"])
    assert shelf.archiver.verify(shelf.folder).ok
    outside = shelf.folder.parent / "outside.txt"
    outside.write_bytes(b"outside")
    (shelf.folder / "data/link").symlink_to(outside)
    manifest = shelf.folder / "manifest-sha512.txt"
    (shelf.folder / "tagmanifest-sha512.txt").unlink()
    with manifest.open("a") as file:
        for path in ("../outside.txt", "data/../../outside.txt", outside, "data/link"):
            file.write(f"{hashlib.sha512(b'outside').hexdigest()}  {path}\n")
    report = shelf.archiver.verify(shelf.folder)
    assert report.damaged == [str(shelf.folder / "data/link"), str(manifest)]
    with pytest.raises(KeepsakeError, match="cannot repair"):
        shelf.archiver.repair(report)


def test_a_record_cannot_lead_a_repair_outside(shelf):
    shelf.export()
    reseal(shelf.out, b'"data/2023/Trip/twice.jpg"', b'"../twice.jpg"')
    with pytest.raises(KeepsakeError, match="damaged or missing"):
        shelf.archiver.repair(shelf.verify())
    assert not (shelf.out.parent / "twice.jpg").exists()


def test_a_link_cannot_lead_a_repair_outside(shelf, tmp_path):
    shelf.export()
    shutil.rmtree(shelf.out / "data/2024")
    (tmp_path / "elsewhere").mkdir()
    (shelf.out / "data/2024").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(KeepsakeError, match="leads outside"):
        shelf.archiver.repair(shelf.verify())
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_a_later_format_is_left_alone(shelf):
    shelf.export()
    reseal(shelf.out, b'"keepsake_archive": 1', b'"keepsake_archive": 2')
    before = contents(shelf.out)
    with pytest.raises(KeepsakeError, match="later Keepsake"):
        shelf.export()
    assert contents(shelf.out) == before


def test_a_folder_that_is_no_archive_is_never_called_intact(shelf):
    for folder, message in ((shelf.folder, "no archive"), (shelf.out, "no folder")):
        with pytest.raises(KeepsakeError, match=message):
            shelf.archiver.verify(folder)


def test_files_behind_a_linked_folder_are_not_read(shelf, tmp_path):
    shelf.export()
    (shelf.out / "data/2024").rename(tmp_path / "elsewhere")
    (shelf.out / "data/2024").symlink_to(tmp_path / "elsewhere")
    behind = [path for path in (tmp_path / "elsewhere").rglob("*") if path.is_file()]
    assert len(shelf.library.archiver.verify(shelf.out).damaged) == len(behind) > 1

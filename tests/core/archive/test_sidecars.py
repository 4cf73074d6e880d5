import re

import pytest
from lxml import etree

from core.archive.description import Choice, Description
from core.archive.sidecar import merged
from core.photos import xmp
from tests.core.archive.shelf import (
    DARKTABLE,
    contents,
    exiftool,
)

HOSTILE = ("<script>x</script>", "=cmd|' /C calc'!A0", 'a "b" & c', "two\nlines")


def flags(path):
    tags = exiftool(path)
    names = ("XMP-xmpDM:Pick", "XMP-xmpDM:Good", "XMP-digiKam:PickLabel", "XMP-xmp:Rating")
    return tuple(tags.get(name) for name in names)


def facts(content):
    """Each attribute, text and remark, with the elements that it lies in."""
    found = set()
    for node in etree.fromstring(content).iter():
        place = tuple(str(each.tag) for each in (node, *node.iterancestors()))
        found |= {(place, (node.text or "").strip()), *((place, pair) for pair in node.items())}
    return found


def test_exiftool_reads_an_archives_sidecars(shelf):
    shelf.curator.rate([shelf.id("b/img_1.jpg")], 5)
    shelf.curator.set_keywords({shelf.id("edited.jpg"): HOSTILE[:3]})
    shelf.export()
    for name in ("img_1 (2).jpg.xmp", "img_1 (2).xmp"):
        assert flags(shelf.out / "data/2023/Trip" / name) == (1, True, 3, 5)
    ours = shelf.out / "data/2024/Trip/edited.jpg.keepsake.xmp"
    assert flags(ours) == (1, True, 3, 2)
    assert exiftool(ours)["XMP-dc:Subject"] == list(HOSTILE[:3])


def test_picks_merge_into_another_programs_sidecar(shelf):
    shelf.curator.decide([shelf.id("edited.jpg"), shelf.id("placed.jpg")], False)
    shelf.curator.decide([shelf.id("undated.png")], None)
    before = contents(shelf.folder)
    report = shelf.archiver.write_picks([shelf.collection])
    after = contents(shelf.folder)
    assert (report.written, report.failed) == (7, [])
    assert {path for path in after if after[path] != before.get(path)} == {
        *("a/IMG_1.JPG.xmp", "b/img_1.jpg.xmp", "b/img_1.xmp", "b/twice again.jpg.xmp"),
        *("twice.jpg.xmp", "placed.jpg.xmp", "edited.jpg.xmp"),
    }
    assert facts(DARKTABLE) < facts(after["edited.jpg.xmp"])
    assert shelf.archiver.write_picks([shelf.collection]).written == 0
    assert flags(shelf.folder / "b/img_1.xmp") == (1, True, 3, None)
    assert flags(shelf.folder / "placed.jpg.xmp") == (-1, False, 1, -1)
    assert flags(shelf.folder / "edited.jpg.xmp") == (-1, False, 1, 2)


def test_a_cleared_decision_takes_its_flags_back(shelf):
    for keep in (False, None):
        shelf.curator.decide([shelf.id("placed.jpg")], keep)
        shelf.archiver.write_picks([shelf.collection])
    read = xmp.read((shelf.folder / "placed.jpg.xmp").read_bytes())
    assert (read.pick, read.rating or 0) == (None, 0)


def test_a_damaged_sidecar_is_named_and_left(shelf):
    sidecar = shelf.folder / "edited.jpg.xmp"
    sidecar.write_bytes(DARKTABLE[:-40])
    report = shelf.archiver.write_picks([shelf.collection])
    assert [failure.path for failure in report.failed] == [str(sidecar)]
    assert sidecar.read_bytes() == DARKTABLE[:-40]


def test_keywords_stay_text_and_join_those_already_there():
    about = Description("", Choice.UNDECIDED, keywords=(*HOSTILE, "bell\x07"), own_keywords=True)
    items = etree.fromstring(merged(DARKTABLE, about)).iterfind(".//{*}Bag/*")
    assert [item.text for item in items] == ["harbour", *HOSTILE, "bell"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_property_written_as_an_element_is_replaced_not_doubled(encoding):
    text = DARKTABLE.decode().partition("\n")[2].replace('xmp:Rating="2" ', "")
    text = text.replace("<dc:subject>", "<xmp:Rating>2</xmp:Rating><dc:subject>")
    content = merged(text.encode(encoding), Description("", Choice.CHOSEN, 4, own_stars=True))
    assert content.count(b"Rating") == 1
    assert (xmp.read(content).rating, xmp.read(content).pick) == (4, True)


def test_the_sidecars_of_real_programs_keep_every_field(shared_data):
    paths = list(shared_data.glob("formats/**/*.xmp"))
    assert paths
    for path in paths:
        before = etree.tostring(xmp.parse(path.read_bytes()))
        after = merged(path.read_bytes(), Description("", Choice.CHOSEN))
        assert xmp.read(after).pick
        lost = facts(before) - facts(after)
        owned = re.compile(r"PickLabel|DynamicMedia/}(pick|good)|Rating.*'-1'")
        assert all(owned.search(str(fact)) for fact in lost), path

import json
import os
import shutil
import subprocess
import sys
from urllib.parse import unquote

import pytest
from lxml import html

from core.archive import gallery
from tests.core.archive.shelf import (
    PHOTOS,
    assert_valid,
    catalogue,
    counts,
)

WORDS = (
    "<script>document.title='owned'</script>",
    "=cmd|' /C calc'!A0",
    '"><img src=x onerror=alert(1)>',
)
# Runs in a copy of the page, as a visitor would: opens the first photo, then presses Right.
VISIT = """<script>addEventListener("load", async () => {
  const loaded = (image) => new Promise((resolve) => {
    const onload = () => resolve(true), onerror = () => resolve(false);
    Object.assign(new Image(), {onload, onerror, src: image.src});
  });
  const thumbnails = [...document.querySelectorAll("figure img")];
  const shown = await Promise.all(thumbnails.map(loaded));
  thumbnails[0].click();
  const dialog = document.querySelector("dialog");
  dialog.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight", bubbles: true}));
  const seen = {shown, title: document.title, open: dialog.open, caption: dialog.textContent,
    large: await loaded(dialog.querySelector("img")), scripts: document.scripts.length};
  document.body.textContent = JSON.stringify(seen);
});</script>"""


@pytest.fixture
def hostile(shelf):
    shelf.collection = shelf.library.store.collections.rename(shelf.collection, "=1+1 <b>#?%20")
    shelf.curator.set_keywords({shelf.id("b/img_1.jpg"): WORDS})
    return shelf


def test_the_catalogue_tells_origin_date_place_and_choice(shelf):
    shelf.export()
    row = catalogue(shelf.out)["placed.jpg"]
    assert row["origin"] == str(shelf.folder / "placed.jpg")
    assert (row["taken"], row["latitude"]) == ("2023-05-06T13:00:00", "-33.867778")
    assert (row["place"], row["selection"]) == ("Sydney, Australia", "chosen by the user")


def test_no_cell_of_the_catalogue_is_a_formula(hostile):
    hostile.export()
    row = catalogue(hostile.out)["img_1 (2).jpg"]
    assert row["collection"] == "'=1+1 <b>#?%20"
    assert row["keywords"] == f"{WORDS[0]}; '{WORDS[1]}; {WORDS[2]}"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_awkward_file_names_stay_text(shelf):
    names = ["<script>alert(1)<.jpg", 'two\nlines "quoted".jpg', os.fsdecode(b"caf\xe9 100%0A.jpg")]
    for old, new in zip(("placed.jpg", "twice.jpg", "a/IMG_1.JPG"), names, strict=True):
        (shelf.folder / old).rename(shelf.folder / new)
    (shelf.folder / "b/twice again.jpg").unlink()
    shelf.library.scan(shelf.collection)
    assert counts(shelf.export()) == (PHOTOS, 0, 0)
    assert_valid(shelf.out)
    assert catalogue(shelf.out)["two_lines _quoted_.jpg"]["origin"] == str(shelf.folder / names[1])
    assert len(html.parse(shelf.out / "index.html").findall(".//script")) == 1
    assert counts(shelf.export()) == (0, PHOTOS, 0)


def test_a_long_gallery_comes_in_pages_whose_links_all_lead_somewhere(hostile, monkeypatch):
    monkeypatch.setattr(gallery, "PAGE_PHOTOS", 3)
    hostile.export()
    pages = list(hostile.out.rglob("*.html"))
    figures = 0
    for path in pages:
        page = html.parse(path).getroot()
        figures += len(page.findall(".//figure"))
        for link in page.xpath("//a/@href | //img/@src"):
            assert (path.parent / unquote(link.partition("#")[0])).exists()
    assert (len(pages), figures) == (2, PHOTOS)


def test_the_gallery_works_in_a_browser(hostile, tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("needs chromium")
    hostile.export()
    visited = hostile.out / "visited.html"
    visited.write_bytes((hostile.out / "index.html").read_bytes() + VISIT.encode())
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --virtual-time-budget=20000 --dump-dom"
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags += " --no-sandbox"
    command = [browser, *flags.split(), f"--user-data-dir={tmp_path / 'browser'}", visited.as_uri()]
    page = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout
    seen = json.loads(html.fromstring(page.decode()).findtext("body"))
    assert (seen["shown"], seen["open"], seen["large"]) == ([True] * PHOTOS, True, True)
    assert (seen["title"], seen["scripts"]) == ("=1+1 <b>#?%20", 2)
    assert all(word in seen["caption"] for word in WORDS)

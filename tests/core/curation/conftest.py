import shutil
from datetime import datetime, timedelta

import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from core.library import Library
from tests import pictures

START = datetime(2024, 6, 1, 9)


def receipt():
    paper = Image.new("RGB", (420, 760), "white")
    items = "\n".join(f"ITEM {line:02}  MILK 1L          {line * 0.37:.2f}" for line in range(16))
    text = f"CORNER SHOP\nRECEIPT No 4711\n\n{items}\n\nTOTAL   44.40\nCASH   50.00\nTHANK YOU"
    ImageDraw.Draw(paper).text((30, 30), text, fill="black", font_size=22)
    return paper


def _make(folder):
    day, portrait = folder / "Day", pictures.real("astronaut")
    twins = {
        "blurred": portrait.filter(ImageFilter.GaussianBlur(3)),
        "dark": ImageEnhance.Brightness(portrait).enhance(0.25),
        "good": portrait,
        "blown": ImageEnhance.Brightness(portrait).enhance(2.5),
    }
    for second, (name, frame) in enumerate(twins.items()):
        pictures.save(frame, day / f"{name}.jpg", START + timedelta(seconds=second))
    for number, name in enumerate(("cat", "coffee", "rocket", "motorcycle", "flower"), start=1):
        pictures.save(pictures.real(name), day / f"{name}.jpg", START + timedelta(minutes=number))
    pictures.save(pictures.real("flower").reduce(2), day / "forwarded.jpg")
    pictures.save(receipt(), day / "receipt.jpg", START + timedelta(minutes=9))

    view = pictures.real("motorcycle")
    for frame in range(4):
        taken = START + timedelta(seconds=2 * frame)
        part = view.crop((130 * frame, 0, 130 * frame + 340, 500))
        pictures.save(part, folder / "Sweep" / f"{frame}.jpg", taken)

    # Two folders of the same subjects, seen differently.
    for number, name in enumerate(("cat", "coffee", "rocket", "motorcycle", "flower", "temple")):
        whole, taken = pictures.real(name), START + timedelta(days=9, minutes=number)
        pictures.save(whole.rotate(2), folder / "First" / f"{name}.jpg", taken)
        other = ImageOps.mirror(ImageOps.crop(whole, 40))
        pictures.save(other, folder / "Second" / f"{name}.jpg", taken + timedelta(days=9))


@pytest.fixture(scope="session")
def _scanned(tmp_path_factory, models):
    folder = tmp_path_factory.mktemp("curation")
    _make(folder / "photos")
    with Library(folder / "library", models=models) as library:
        for collection in library.add(sorted((folder / "photos").iterdir())):
            library.scan(collection)
    return folder / "library"


@pytest.fixture
def scanned(tmp_path, models, _scanned):
    """A library of this test's own, with the collections Day, Sweep, First and Second."""
    shutil.copytree(_scanned, tmp_path / "library")
    with Library(tmp_path / "library", models=models) as library:
        library.named = {each.name: each for each in library.store.collections.all()}
        yield library

import shutil
from datetime import datetime, timedelta

import pytest
from PIL import ImageFilter

from core.library import Library
from tests import pictures
from tests.app.window.driver import Driver


@pytest.fixture
def app(qapp, library):
    """The real window on a fresh library."""
    driver = Driver(library)
    driver.settle()
    yield driver
    driver.close()


@pytest.fixture(scope="session")
def _scanned_trip(tmp_path_factory, models):
    folder = tmp_path_factory.mktemp("trip")
    photos, start = folder / "Trip", datetime(2024, 6, 1, 9)
    for number, name in enumerate(pictures.REAL_NAMES[1:]):
        taken = start + timedelta(days=number // 5 * 3, minutes=5 * number)
        pictures.save(pictures.real(name), photos / f"{name}.jpg", taken)
    portrait = pictures.real("astronaut").resize((1536, 1536))
    for number, blur in enumerate((9, 0, 5)):
        frame = portrait.crop((number * 12, 0, 1500 + number * 12, 1500))
        taken = start - timedelta(seconds=300 - number)
        pictures.save(
            frame.filter(ImageFilter.GaussianBlur(blur)), photos / f"burst{number}.jpg", taken
        )
    (photos / "broken.jpg").write_bytes(b"not a photo")
    with Library(folder / "library", models=models) as library:
        library.scan(*library.add([photos]))
    return folder / "library"


@pytest.fixture
def trip(qapp, tmp_path, models, _scanned_trip):
    """The window on a scanned collection: a stack of three, then nine photos over two days.

    The library is this test's own, and the one that `cli` uses. The photos are shared.
    """
    shutil.copytree(_scanned_trip, tmp_path / "library")
    driver = Driver(Library(tmp_path / "library", models=models))
    driver.settle()
    yield driver
    driver.close()

"""Shared by the tests of the core, the commands and the dialogs."""

import shutil

import pytest

from core.library import Library
from tests.core.archive.shelf import Shelf, fill


@pytest.fixture(scope="session")
def scanned_shelf(tmp_path_factory, models):
    place = tmp_path_factory.mktemp("shelf")
    fill(place / "Trip")
    with Library(place / "library", models=models) as library:
        [collection] = library.add([place / "Trip"])
        library.scan(collection)
        library.curator.decide(library.store.photos.ids(), True)
    return place


@pytest.fixture
def shelf(scanned_shelf, tmp_path, models):
    """A copy, in which all photos are kept. The `cli` fixture uses the same library."""
    shutil.copytree(scanned_shelf, tmp_path, dirs_exist_ok=True)
    with Library(tmp_path / "library", models=models) as library:
        collection = library.locate(library.store.collections.all()[0], tmp_path / "Trip")
        yield Shelf(library, collection, tmp_path / "Trip", tmp_path / "out")

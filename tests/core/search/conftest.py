import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from core.library import Library
from core.search.records import Filters, Query
from tests import pictures

PARIS = {1: "N", 2: (48.0, 51.0, 24.0), 3: "E", 4: (2.0, 21.0, 0.0)}
START = datetime(2023, 12, 28, 12)


def _save(name, path, day, *, caption=None, gps=None):
    exif = Image.Exif()
    taken = f"{START + timedelta(days=day):%Y:%m:%d %H:%M:%S}"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
    if caption:
        exif[ExifTags.Base.ImageDescription] = caption
    if gps:
        exif.get_ifd(ExifTags.IFD.GPSInfo).update(gps)
    path.parent.mkdir(parents=True, exist_ok=True)
    pictures.real(name).save(path, quality=90, exif=exif)


@pytest.fixture(scope="session")
def _scanned(tmp_path_factory, models):
    folder = tmp_path_factory.mktemp("Pictures")
    home, away = folder / "Home", folder / "Away"
    for day, name in enumerate(pictures.REAL_NAMES):
        place = away / "Königsweg" if name in ("temple", "rocket") else home
        _save(
            name,
            place / f"IMG_{day + 100:04}.jpg",
            day,
            caption="Inherited from Ottoline" if name == "coins" else None,
            gps=PARIS if name == "coffee" else None,
        )
    cat = pictures.real("cat")
    for number in (1, 2):
        frame = cat.crop((number * 6, 0, cat.width - 12 + number * 6, cat.height))
        taken = START + timedelta(days=1, seconds=number)
        pictures.save(frame, home / f"IMG_{200 + number:04}.jpg", taken)
    shutil.copy(home / "IMG_0109.jpg", away / "For the calendar.jpg")
    with Library(folder / "library", models=models) as library:
        for collection in library.add([home, away]):
            library.scan(collection)
    return folder


class Photos:
    """Ten real photos, known here by subject, and two more frames of the cat."""

    def __init__(self, library, folder):
        self.library, self.folder = library, folder
        subjects = {f"IMG_{n + 100:04}": name for n, name in enumerate(pictures.REAL_NAMES)}
        subjects |= {"IMG_0201": "cat 2", "IMG_0202": "cat 3", "For the calendar": "flower"}
        self.id = {subjects[Path(path).stem]: i for i, path in library.store.photos.paths()}
        self.subject = {photo_id: subject for subject, photo_id in self.id.items()}

    def search(self, text="", *, limit=None, example=None, collapse=True, **filters):
        query = Query(text, example, filters=Filters(**filters), limit=limit, collapse=collapse)
        return [self.subject[each] for each in self.library.searcher.search(query).photo_ids]


@pytest.fixture
def photos(tmp_path, models, _scanned):
    shutil.copytree(_scanned / "library", tmp_path / "library")
    with Library(tmp_path / "library", models=models) as library:
        yield Photos(library, _scanned)

"""Remake the pictures in docs/images: `python -m scripts.screenshots`.

It works the real window with the real model. The photos, which docs/guide.md credits, are the
California and pairs albums and the Pixabay photos of OASIS, in ../shared/data.
"""

import argparse
import csv
import os
import shutil
import tempfile
from pathlib import Path

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from app.window.launch import start_application
from app.window.photos.photo_set import State
from benchmarks.data import ROOT, SHARED_DATA
from core.library import Library
from core.vision.text_encoder import TextEncoder
from tests.app.window.driver import Driver

_STOCK_PHOTOS = 60  # in each of two collections


class Camera:
    def __init__(self, app: Driver, folder: Path, theme: str | None) -> None:
        self._app = app
        self._folder = folder
        self._theme = theme

    def rest(self) -> None:
        for _ in range(3):  # each picture that arrives may ask for a sharper one
            self._app.rest(0.4)
            self._app.settle()

    def take(self, name: str, theme: str = "dark", dialog: QWidget | None = None) -> None:
        app = self._app
        app.context.change_settings(theme=self._theme or theme)
        self.rest()
        picture = app.window.grab()
        if dialog:
            with QPainter(picture) as painter:
                painter.fillRect(app.window.rect(), "#66000000")
                painter.drawPixmap(
                    app.window.rect().center() - dialog.rect().center(), dialog.grab()
                )
            dialog.close()
            app.activate()
        picture.save(str(self._folder / f"{name}.jpg"), quality=84)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--to", type=Path, default=ROOT / "docs" / "images")
    parser.add_argument("--size", type=int, nargs=2, default=(1680, 920))
    parser.add_argument("--scale", default="1", help="2 for a high-density screen")
    parser.add_argument("--theme", choices=("dark", "light"), help="for every picture")
    options = parser.parse_args()
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR=options.scale)
    options.to.mkdir(parents=True, exist_ok=True)
    start_application()
    with tempfile.TemporaryDirectory() as scratch:
        app = Driver(Library(Path(scratch) / "library"), options.size)
        app.patience = 900
        try:
            _tour(app, Camera(app, options.to, options.theme), _albums(Path(scratch)))
        finally:
            app.close()


def _albums(folder: Path) -> dict[str, Path]:
    oasis = SHARED_DATA / "taste" / "oasis"
    with (oasis / "photos.csv").open(encoding="utf-8") as file:
        stock = [oasis / row["photo"] for row in csv.DictReader(file) if row["source"] == "Pixabay"]
    sources = {
        "Odds and ends": stock[:_STOCK_PHOTOS],
        "Postcards": stock[_STOCK_PHOTOS : 2 * _STOCK_PHOTOS],
        "Barcelona": sorted((SHARED_DATA / "albums" / "pairs").iterdir()),
        "California": sorted((SHARED_DATA / "albums" / "california").glob("[Iw]*")),
    }
    for name, paths in sources.items():
        (folder / name).mkdir()
        for path in paths:
            shutil.copyfile(path, folder / name / path.name)
    return {name: folder / name for name in sources}


def _tour(app: Driver, camera: Camera, albums: dict[str, Path]) -> None:
    app.settle()
    camera.take("welcome", "light")
    for name in ("Odds and ends", "Postcards"):
        app.drop(albums[name])
        _review_as_an_animal_lover(app)
    app.press("Ctrl+3")
    camera.take("taste", "light")

    app.drop(albums["Barcelona"])
    app.press(".", ".", "C", "K")
    camera.take("compare")
    app.press("G")

    app.drop(albums["California"])
    app.context.change_settings(thumbnail_height=120)
    app.curate.amount.number.setValue(11)
    app.settle()
    app.press(*["Right"] * app.states().index(State.SUGGESTED))
    camera.take("curate")
    app.press("Home", "Right", "E")
    camera.take("loupe")
    app.press("G", "?")
    camera.take("keys", "light", app.dialog())
    app.press("Ctrl+E")
    app.dialog().form.set_place(Path("~/Pictures/Keepsake Archive"))
    camera.take("export", "light", app.dialog())
    app.press("Ctrl+F")
    app.type("animals")
    camera.take("search")
    app.press("Ctrl+A")
    app.type("a person")
    camera.rest()
    app.browser.setFocus()
    app.press("N")
    camera.take("survey", "light")


def _review_as_an_animal_lover(app: Driver) -> None:
    """A simulated user, so that My taste has something to show."""
    review = app.model.photos.review
    [animals] = TextEncoder(app.library.models).encode(["a photo of an animal"])
    embeddings = app.library.store.photos.vectors("embedding", review.table.ids)
    liked = (embeddings @ animals).argsort()[::-1][: int(review.keep.sum())]
    app.context.edits.submit(
        lambda curator: curator.confirm(review, review.table.ids[liked].tolist())
    )
    app.context.change_settings(told_how_to_review=True)
    app.settle()
    app.context.collections_changed.emit()


if __name__ == "__main__":
    main()

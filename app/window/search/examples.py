"""Pictures to search by: from the library, a drop or the clipboard."""

from dataclasses import dataclass
from pathlib import Path

from PIL import ImageQt
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QImage, QPainter

from app.window.work.desktop import local_paths
from core.errors import KeepsakeError
from core.library import Library
from core.photos.kinds import is_picture
from core.vision.records import Floats

Source = int | Path | QImage  # an int is a photo id

_PREVIEW_EDGE = 96
_PASTED_EDGE = 1024


@dataclass(frozen=True, eq=False)
class Example:
    embedding: Floats
    preview: QImage


def offers_picture(data: QMimeData) -> bool:
    """A folder or several files are not an example: dropping those adds a collection."""
    paths = local_paths(data)
    return len(paths) == 1 and is_picture(str(paths[0])) if paths else data.hasImage()


def picture_in(data: QMimeData) -> Source:
    paths = local_paths(data)
    return paths[0] if paths else QImage(data.imageData())


def read_example(library: Library, source: Source) -> Example:
    """This decodes and infers, so it is not for the window's thread."""
    from core.photos.decode import open_picture

    if isinstance(source, QImage):
        preview = _flattened(source)
        embedding = library.searcher.example_of(ImageQt.fromqimage(preview).convert("RGB"))
    elif isinstance(source, Path):
        embedding = library.searcher.example_of(source)
        preview = ImageQt.toqimage(open_picture(str(source), _PREVIEW_EDGE)).copy()
    else:
        embedding = library.searcher.example_of(source)
        preview = QImage.fromData(library.thumbnail(source) or b"")
    return Example(embedding, _square(preview))


def _flattened(image: QImage) -> QImage:
    """On white, as a scan shows transparency."""
    if image.isNull():
        raise KeepsakeError("That picture could not be read.")
    image = _scaled(image, _PASTED_EDGE)
    image.setDevicePixelRatio(1)
    flat = QImage(image.size(), QImage.Format.Format_RGB32)
    flat.fill(Qt.GlobalColor.white)
    with QPainter(flat) as painter:
        painter.drawImage(0, 0, image)
    return flat


def _square(image: QImage) -> QImage:
    side = min(image.width(), image.height())
    middle = image.copy((image.width() - side) // 2, (image.height() - side) // 2, side, side)
    return _scaled(middle, _PREVIEW_EDGE) if side else middle


def _scaled(image: QImage, edge: int) -> QImage:
    smooth = Qt.TransformationMode.SmoothTransformation
    return image.scaled(edge, edge, Qt.AspectRatioMode.KeepAspectRatio, smooth)

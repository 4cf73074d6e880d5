"""The icon, in the form that each system wants."""

from PIL import Image
from product import ICONS
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

import resources

SVG = resources.FOLDER / "icon.svg"


def draw() -> None:
    ICONS.mkdir()
    reader = QImageReader(str(SVG))
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(str(ICONS / "keepsake.png"))
    with Image.open(ICONS / "keepsake.png") as large:
        large.save(ICONS / "keepsake.ico")
        large.save(ICONS / "keepsake.icns")

"""One of the frames being compared, with its faces and its buttons."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame

from app.window.context import Context
from app.window.look.controls import button, column, restyle, row
from app.window.look.line_label import LineLabel
from app.window.photos.canvas import PhotoCanvas
from app.window.photos.face_strip import FaceStrip
from app.window.photos.keep_button import KeepButton
from app.window.photos.model import NOWHERE
from app.window.photos.photo_set import PhotoSet
from app.window.photos.zoom import Zoom

_ROOM_FOR_NAME = 340
_ROOM_FOR_BOTH_BUTTONS = 230


class Pane(QFrame):
    """Each signal gives the pane's row."""

    pressed = Signal(int)
    toggle_clicked = Signal(int)
    choose_clicked = Signal(int)

    def __init__(self, context: Context, zoom: Zoom) -> None:
        super().__init__()
        self.row = NOWHERE
        self.canvas = PhotoCanvas(context, zoom)
        self.faces = FaceStrip(context)
        self.keep_button = KeepButton()
        self.choose_button = button("Only this", lambda: self.choose_clicked.emit(self.row))
        self.choose_button.setToolTip("Keep this one and leave the others (K)")
        self._name = LineLabel(role="muted")
        footer = row(self.keep_button, self._name, None, self.choose_button, margins=(6, 0, 6, 4))
        self.setLayout(column(self.canvas, self.faces, footer, spacing=6, margins=2))
        self.setMinimumSize(1, 1)
        self.canvas.pressed.connect(lambda: self.pressed.emit(self.row))
        self.keep_button.clicked.connect(lambda: self.toggle_clicked.emit(self.row))
        self.faces.face_clicked.connect(lambda centre: zoom.set(1.0, centre))

    def show_photo(self, photos: PhotoSet, row: int, *, current: bool, face_edge: int) -> None:
        self.row = row
        self.canvas.show_photo(photos, row)
        self.canvas.click_zooms = current  # the first click only picks the pane
        self.faces.setVisible(face_edge > 0)
        if face_edge:
            self.faces.setFixedHeight(face_edge)
            self.faces.show_photo(int(photos.ids[row]))
        self.keep_button.show_state(photos.state(row))
        self._name.setText(f"{photos.name(row)}  {'★' * photos.stars(row)}")
        restyle(self, "current", current)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed.emit(self.row)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._name.setVisible(self.width() >= _ROOM_FOR_NAME)
        self.choose_button.setVisible(self.width() >= _ROOM_FOR_BOTH_BUTTONS)

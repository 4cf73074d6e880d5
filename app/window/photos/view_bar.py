"""The bar above the photos: the owner's controls, and the ways of looking."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QSizePolicy, QSlider

from app.window.context import Context
from app.window.look.controls import Label, button, frame, row, tool_button
from app.window.photos.grid import LARGEST_THUMBNAIL, SMALLEST_THUMBNAIL
from app.window.photos.model import PhotoModel
from app.window.photos.views import View, Views


class ViewBar(QFrame):
    def __init__(self, context: Context, model: PhotoModel, views: Views, inspect: QAction) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._settings = context.settings
        self._model = model
        self._views = views
        self.controls = row()  # shown with the grid
        self._of_grid = frame("", self.controls)
        self._kept = Label(role="muted")
        back = button("Back to Grid", views.switches[View.GRID].trigger, icon_name="caret-left")
        self._of_close_look = frame("", row(back, 6, self._kept))
        self.size_slider = slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(SMALLEST_THUMBNAIL, LARGEST_THUMBNAIL)
        slider.setSingleStep(10)
        slider.setProperty("role", "quiet")
        slider.setAccessibleName("Size of the thumbnails")
        slider.setToolTip("Size of the thumbnails (+ and -)")
        slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        slider.setFixedWidth(84)
        self.setLayout(
            row(
                *(self._of_grid, self._of_close_look, None, 12, slider, 12),
                *map(tool_button, views.switches.values()),
                *(10, tool_button(views.slideshow), tool_button(inspect)),
                spacing=2,
                margins=(20, 8, 12, 8),
            )
        )
        self._refresh()
        slider.valueChanged.connect(lambda to: context.change_settings(thumbnail_height=to))
        for signal in (views.switched, model.marks_changed, context.settings_changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        grid, photos = self._views.view is View.GRID, self._model.photos
        self._of_grid.setVisible(grid)
        self._of_close_look.setVisible(not grid)
        self.size_slider.setVisible(grid)
        self.size_slider.setValue(self._settings.thumbnail_height)
        self._kept.setText(f"{int(photos.keep.sum()):,} of {len(photos):,} kept")

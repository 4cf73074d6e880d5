"""The ways of looking at a model's photos, of which one is on show, and the keys that switch."""

from collections.abc import Callable
from enum import Enum
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QAction,
    QActionGroup,
    QHideEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QStackedWidget

from app.window.context import Context
from app.window.look.controls import Entries, Keys, action
from app.window.look.placeholder import Placeholder
from app.window.photos.frames import Frames
from app.window.photos.grid import PhotoGrid
from app.window.photos.loupe import Loupe
from app.window.photos.model import NOWHERE, PhotoModel
from app.window.photos.slideshow import Slideshow
from app.window.photos.zoom import Zoom
from core.store.table import Rows

_NEIGHBOURS = 6  # compared when there is neither a selection nor a stack


class View(Enum):
    GRID = "Grid", "G", "squares-four"
    LOUPE = "Loupe", "E", "image"
    COMPARE = "Compare", "C", "columns"
    SURVEY = "Survey", "N", "grid-four"


class Views(QStackedWidget):
    switched = Signal()

    def __init__(self, context: Context, model: PhotoModel) -> None:
        super().__init__()
        self.view = View.GRID
        self.immersed = False
        self._context = context
        self._model = model
        self.zoom = Zoom(self)
        self.grid = PhotoGrid(context, model)
        self.loupe = Loupe(context, model, self.zoom)
        self.frames = Frames(context, model, self.zoom)
        self.placeholder = Placeholder()
        self.placeholder.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        for widget in (self.placeholder, self.grid, self.loupe, self.frames):
            self.addWidget(widget)
        group = QActionGroup(self)
        self.switches = {}
        for view in View:
            text, key, icon_name = view.value
            switch = action(
                self, text, partial(self.show_view, view), key, icon_name=icon_name, checked=False
            )
            self.switches[view] = group.addAction(switch)
        self.slideshow = action(self, "Slideshow", self.play, "Ctrl+Return", icon_name="play")
        self.menu_entries: Entries = [
            *self.switches.values(),
            self.local_action("Open or Close", self._open_or_close, "Return", "Enter"),
            self.local_action("Back", self._back, "Esc"),
            action(self, "Next Stack", lambda: self._go_to_stack(1), "."),
            action(self, "Previous Stack", lambda: self._go_to_stack(-1), ","),
            None,
            action(self, "Zoom to 100%", self._toggle_zoom, "Z"),
            action(self, "Larger", lambda: self._magnify(1.25), "+", "=", "Ctrl++", "Ctrl+="),
            action(self, "Smaller", lambda: self._magnify(0.8), "-", "Ctrl+-"),
            None,
            action(self, "Full Screen", self._toggle_immersion, "F", "F11"),
            self.slideshow,
        ]
        self.grid.loupe_requested.connect(lambda: self.show_view(View.LOUPE))
        model.cursor_moved.connect(self._follow_model)
        model.marks_changed.connect(self._announce)
        self._present()

    def local_action(self, text: str, run: Callable[[], object], *keys: Keys) -> QAction:
        """For keys that a button or a list needs for itself while it has the keyboard."""
        made = action(self, text, run, *keys)
        made.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        return made

    @property
    def comparing(self) -> bool:
        return self.view in (View.COMPARE, View.SURVEY)

    def targets(self) -> Rows:
        """The rows that a key applies to. Only the grid shows a selection, so only it uses one."""
        model = self._model
        if self.view is View.GRID and len(selection := model.selection()):
            return selection
        return np.array([] if model.current == NOWHERE else [model.current], np.intp)

    def show_view(self, view: View, *, take_focus: bool = True) -> None:
        model = self._model
        if view in (View.COMPARE, View.SURVEY):
            rows = self.frames.rows if self.comparing else self._rows_to_compare()
            if len(rows) < 2:
                self._context.toast("It takes two photos to compare.")
                view = self.view
            else:
                self.frames.present(rows, pairwise=view is View.COMPARE)
        elif self.comparing and len(model):
            self.view = view
            if len(model.selection()) > 1 and model.selected[model.current]:
                model.make_current(model.current)
            else:
                model.go_to(model.position)
        self.view = view if len(model) else View.GRID
        model.pointed |= self.view is not View.GRID
        if self.view is View.GRID:
            self.zoom.set(None, QPointF(0.5, 0.5))
            self._immerse(False)
        self._present()
        if take_focus:
            self.setFocus()
        self.grid.scroll_to_current()

    def advance(self) -> None:
        if self.comparing:
            self.frames.step(1)
        elif len(self.targets()) == 1:
            self.loupe.step(1)
            self.grid.scroll_to_current()

    def play(self) -> None:
        """The keepers among the photos on show, or all of those if none is kept."""
        photos, order = self._model.photos, self._model.arrangement.order
        rows = order[photos.keep[order]] if photos.keep[order].any() else self._model.rows
        if len(rows):
            show = Slideshow(self._context, photos.ids[rows].tolist(), self.window())
            show.setGeometry(self.screen().geometry())
            show.showFullScreen()

    def _rows_to_compare(self) -> list[int]:
        """The selection, or else the current stack, or else this photo and the next few."""
        model = self._model
        if model.current == NOWHERE:
            return []
        order = model.arrangement.order
        frames = model.photos.frames(model.current)
        hidden = frames[model.position_of[frames] == NOWHERE]
        first = max(0, min(model.position, len(model) - 2))
        for rows in (model.selection(), np.append(order[np.isin(order, frames)], hidden)):
            if len(rows) > 1:
                return list(rows.tolist())
        return [int(row) for row in model.rows[first : first + _NEIGHBOURS]]

    def _present(self) -> None:
        by_view = {View.GRID: self.grid, View.LOUPE: self.loupe}
        widget = by_view.get(self.view, self.frames) if len(self._model) else self.placeholder
        if not self.comparing:
            self.frames.clear()
        had_focus = self.hasFocus()
        self.setFocusProxy(widget)
        self.setCurrentWidget(widget)
        if had_focus:
            widget.setFocus()
        self.switches[self.view].setChecked(True)
        if self.isVisible():
            self._context.close_look_changed.emit(self.view is not View.GRID)
        self.switched.emit()

    def _follow_model(self) -> None:
        empty = not len(self._model)
        if self.view is not View.GRID and (empty or (self.comparing and len(self.frames.rows) < 2)):
            self.show_view(View.GRID, take_focus=False)
        elif empty != (self.currentWidget() is self.placeholder):
            self._present()
        self._announce()

    def _announce(self) -> None:
        """The views draw their own photos, so a screen reader has to be told."""
        model, widget = self._model, self.currentWidget()
        if widget and model.current != NOWHERE:
            name, state = model.photos.name(model.current), model.photos.state(model.current)
            words = f"{name}, {state.value}, {model.position + 1} of {len(model)}"
            if words != widget.accessibleDescription():
                widget.setAccessibleDescription(words)
                if widget.hasFocus():
                    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, words))

    def _go_to_stack(self, direction: int) -> None:
        if not len(self._model) or not self._model.go_to_stack(direction):
            self._context.toast("There are no more stacks that way.")
        elif self.comparing:
            self.frames.present(self._rows_to_compare(), pairwise=self.view is View.COMPARE)
        self.grid.scroll_to_current()

    def _open_or_close(self) -> None:
        self.show_view(View.LOUPE if self.view is View.GRID else View.GRID)

    def _back(self) -> None:
        if self.zoom.scale:
            self.zoom.set(None)
        elif self.immersed:
            self._immerse(False)
        elif self.view is View.GRID:
            self._model.go_to(self._model.position)
        else:
            self.show_view(View.GRID)

    def _toggle_zoom(self) -> None:
        if self.view is View.GRID:
            self.show_view(View.LOUPE)
        if self.view is not View.GRID:
            self.zoom.toggle()

    def _magnify(self, factor: float) -> None:
        if self.view is View.GRID:
            self.grid.resize_thumbnails(factor)
        else:
            (self.frames.panes[0] if self.comparing else self.loupe).canvas.zoom_by(factor**2)

    def _toggle_immersion(self) -> None:
        if self.view is View.GRID:
            self.show_view(View.LOUPE)
        self._immerse(not self.immersed and self.view is not View.GRID)

    def _immerse(self, immersed: bool) -> None:
        if immersed != self.immersed:
            self.immersed = immersed
            self.loupe.filmstrip.setVisible(not immersed)
            self._context.immersion_changed.emit(immersed)
            self.switched.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # another tab was opened
            self._immerse(False)
            self._context.close_look_changed.emit(False)

    def showEvent(self, event: QShowEvent) -> None:
        self._context.close_look_changed.emit(self.view is not View.GRID)

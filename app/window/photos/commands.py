"""What can be done to the photos being looked at, and the keys for it."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from app.window.context import Context, ExportRequest
from app.window.look.controls import Entries, action
from app.window.photos.marking import Marking
from app.window.photos.model import NOWHERE, PhotoModel
from app.window.photos.photo_set import ALONE
from app.window.photos.views import View, Views
from app.window.work.desktop import show_in_folder
from core.store.table import Rows
from core.wording import counted


class PhotoCommands(QObject):
    def __init__(
        self, context: Context, model: PhotoModel, views: Views, edit_keywords: Callable[[], None]
    ) -> None:
        super().__init__(views)
        self._context = context
        self._model = model
        self._views = views
        self.marking = marking = Marking(context, model)
        decisions = []
        for text, key, keep in (("Keep", "P", True), ("Reject", "X", False), ("Clear", "U", None)):
            decide = partial(marking.decide, keep=keep)
            decisions.append(action(views, text, partial(self._mark, decide), key))
            # As in Lightroom, Shift also moves on.
            action(views, text, partial(self._mark, decide, advance=True), f"Shift+{key}")
        stars = QMenu("Stars", views)
        for number in range(6):
            rate = partial(self._mark, partial(marking.rate, stars=number))
            stars.addAction(action(views, counted(number, "Star"), rate, str(number)))
        self._open_stack = action(views, "Open or Close Stack", self._toggle_stack, "S")
        self._open_all = action(
            views, "Open or Close All Stacks", model.toggle_all_stacks, "Shift+S"
        )
        self._merge = action(views, "Stack Together", self._stack_together, "Ctrl+G")
        self._split = action(views, "Unstack", self._unstack, "Ctrl+Shift+G")
        toggle = views.local_action("Keep or Leave", lambda: self._mark(marking.toggle), "Space")
        toggle.setAutoRepeat(False)
        self.photo_entries: Entries = [
            toggle,
            *decisions,
            action(views, "Keep Only This Frame", lambda: self.choose(model.current), "K"),
            stars,
            action(views, "Keywords", edit_keywords, "Ctrl+K"),
            None,
            *(self._open_stack, self._open_all, self._merge, self._split),
            None,
            action(views, "More Like This", self._find_similar, "M"),
            action(views, "Show in Folder", self._show_in_folder, "Ctrl+R"),
            action(views, "Export Selected…", self._export, "Ctrl+Shift+E"),
        ]
        self.edit_entries: Entries = [
            action(views, "Select All", self._select_all, "Ctrl+A"),
            action(views, "Select Only This", lambda: model.go_to(model.position), "Ctrl+D"),
        ]
        for signal in (model.cursor_moved, model.marks_changed, views.switched):
            signal.connect(self._enable)
        self._enable()

    def choose(self, row: int) -> None:
        """Against the photos being compared or selected, or else against the rest of its stack."""
        views, model = self._views, self._model
        rivals = views.frames.rows if views.comparing else views.targets().tolist()
        self.marking.choose(row, rivals if len(rivals) > 1 else model.photos.frames(row).tolist())
        if views.view is View.COMPARE:
            views.frames.hold(row)

    def _mark(self, mark: Callable[[Rows], None], *, advance: bool = False) -> None:
        if self._model.current == NOWHERE:
            return
        self._model.pointed = True
        self._views.grid.scroll_to_current()
        mark(self._views.targets())
        if advance or self._context.settings.auto_advance:
            self._views.advance()

    def _select_all(self) -> None:
        if self._views.view is View.GRID:
            self._model.select(self._model.rows)

    def _toggle_stack(self) -> None:
        self._model.toggle_stack(self._model.current)
        self._views.grid.scroll_to_current()

    def _stack_together(self) -> None:
        self.marking.restack(self._views.targets(), together=True)

    def _unstack(self) -> None:
        """A closed stack comes apart wholly; from an open one, only the chosen frames leave."""
        model = self._model
        rows = self._views.targets()
        stack = model.photos.stack
        rows = rows[stack[rows] != ALONE]
        if not self._views.comparing:
            leaving = np.isin(stack, stack[rows[model.are_closed(rows)]])
            leaving[rows] = True
            rows = np.flatnonzero(leaving)
        self.marking.restack(rows, together=False)

    def _find_similar(self) -> None:
        self._context.similar_requested.emit(self._model.current_id)

    def _show_in_folder(self) -> None:
        show_in_folder(self._model.photos.path(self._model.current))

    def _export(self) -> None:
        photo_ids = tuple(self._model.photos.ids[self._views.targets()].tolist())
        self._context.export_requested.emit(ExportRequest(photo_ids=photo_ids, title="Selection"))

    def _enable(self) -> None:
        model, rows = self._model, self._views.targets()
        some = model.current != NOWHERE
        for entry in (*self.photo_entries, *self.edit_entries):
            if entry:
                entry.setEnabled(some)
        ranked = some and bool((rows < model.photos.ranked).all())
        stacked = some and model.depth[model.position] > 1
        self._open_stack.setEnabled(bool(stacked) and not self._views.comparing)
        self._open_all.setEnabled(some and not self._views.comparing)
        self._merge.setEnabled(ranked and len(rows) > 1)
        self._split.setEnabled(ranked and bool((model.photos.stack[rows] != ALONE).any()))

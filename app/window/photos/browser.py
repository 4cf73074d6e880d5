"""A grid, a loupe, comparisons and an inspector over one set of photos."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMenu, QWidget

from app.window.context import Context
from app.window.look.controls import Entries, action, column, fill_menu, row
from app.window.photos.commands import PhotoCommands
from app.window.photos.inspector import Inspector
from app.window.photos.model import PhotoModel
from app.window.photos.photo_set import Arrangement, PhotoSet, Unranked
from app.window.photos.view_bar import ViewBar
from app.window.photos.views import View, Views
from app.window.work.latest import Latest


class PhotoBrowser(QWidget):
    """Fill it with `show_ranked` or through `model`. With no photos, it shows `placeholder`."""

    looked_at = Signal(object)  # the id of a photo that has been opened large

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._reading = Latest(self, context.tasks.write)  # in line, so that it misses no edit
        self._looked_at: int | None = None
        self.model = model = PhotoModel(self)
        self.views = views = Views(context, model)
        self.placeholder = views.placeholder
        self.inspector = Inspector(context, model, views.targets)
        self.commands = PhotoCommands(context, model, views, self._edit_keywords)
        self._inspect = action(
            self, "Inspector", self._toggle_inspector, "I", icon_name="info", checked=False
        )
        self._advance = action(
            self, "Move On After Each Choice", self._toggle_advance, checked=False
        )
        self.bar = ViewBar(context, model, views, self._inspect)
        self.controls = self.bar.controls
        self.banners = column(spacing=0)  # the owner's, between the bar and the photos
        stage = column(self.banners, spacing=0)
        stage.addWidget(views, stretch=1)
        self.setLayout(column(self.bar, row(stage, self.inspector, spacing=0), spacing=0))
        self.setFocusProxy(views)
        self._connect()
        self._follow_settings()

    def show_ranked(
        self,
        photo_ids: Sequence[int],
        notes: Mapping[int, str] | None = None,
        shown: Callable[[], object] | None = None,
        stacks: Mapping[int, int] | None = None,
    ) -> None:
        """Show these in this order, from the top. `notes` are a few words, by photo id.

        Neighbours that share a number in `stacks` are one stack, with its best frame first.
        """

        def show(unranked: Unranked) -> None:
            photos = PhotoSet(unranked=unranked, notes=notes or {}, stacks=stacks or {})
            self.model.show(photos, Arrangement(np.arange(len(photos)), stacked=True))
            self.model.go_to(0)
            self.views.show_view(View.GRID, take_focus=False)
            if shown:
                shown()

        self._reading.request(lambda: Unranked.read(self._context.library, photo_ids), show)

    def keepers(self) -> list[int]:
        """The ids of the kept photos among those on show."""
        photos, order = self.model.photos, self.model.arrangement.order
        return [int(each) for each in photos.ids[order[photos.keep[order]]]]

    def reveal(self, photo_ids: Iterable[int]) -> bool:
        """Bring the first of these into view, and say whether any of them could be."""
        rows = self.model.photos.rows_of(photo_ids)
        if self.views.comparing and np.isin(rows, self.views.frames.rows).any():
            return True
        if len(rows) == len(self.model.photos) > 1:  # no one place shows a change to them all
            return True
        if not self.model.reveal(rows):
            return False
        if self.views.comparing:
            self.views.show_view(View.GRID)
        self.views.grid.scroll_to_current()
        return True

    def menu_entries(self) -> dict[str, Entries]:
        return {
            "Edit": self.commands.edit_entries,
            "Photo": [*self.commands.photo_entries, None, self._advance],
            "View": [*self.views.menu_entries, self._inspect],
        }

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if len(self.model) and self.views.geometry().contains(event.pos()):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            # The click that dismisses the menu must not go on to toggle a photo.
            menu.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
            others = [
                switch for view, switch in self.views.switches.items() if view != self.views.view
            ]
            fill_menu(menu, [*others, None, *self.commands.photo_entries])
            menu.popup(event.globalPos())

    def _connect(self) -> None:
        context, views, marking = self._context, self.views, self.commands.marking
        for view in (views.grid, views.frames):
            view.toggle_clicked.connect(lambda row: marking.toggle(np.array([row])))
        for panel in (views.loupe, self.inspector):
            panel.keep_button.clicked.connect(lambda: marking.toggle(views.targets()))
            panel.stars.chosen.connect(lambda stars: marking.rate(views.targets(), stars))
        views.grid.click_withdrawn.connect(marking.withdraw_toggle)
        views.grid.details_requested.connect(lambda: context.change_settings(inspector=True))
        views.frames.choose_clicked.connect(self.commands.choose)
        self.inspector.keywords_edited.connect(marking.edit_keywords)
        self.inspector.finished_typing.connect(views.setFocus)
        # On `rearranged`, the inspector takes its room before the grid is shown and laid out.
        for signal in (views.switched, context.settings_changed, self.model.rearranged):
            signal.connect(self._follow_settings)
        for signal in (views.switched, self.model.cursor_moved):
            signal.connect(self._note_look)
        context.marks_replaced.connect(self._read_marks_again)

    def _follow_settings(self) -> None:
        settings, views = self._context.settings, self.views
        self._inspect.setChecked(settings.inspector)
        self._advance.setChecked(settings.auto_advance)
        self.bar.setVisible(not views.immersed)
        self.inspector.setVisible(settings.inspector and len(self.model) > 0 and not views.immersed)

    def _toggle_inspector(self) -> None:
        self._context.change_settings(inspector=not self._context.settings.inspector)

    def _toggle_advance(self) -> None:
        self._context.change_settings(auto_advance=not self._context.settings.auto_advance)

    def _edit_keywords(self) -> None:
        self._context.change_settings(inspector=True)
        self.inspector.edit_keywords()

    def _note_look(self) -> None:
        photo_id = self.model.current_id if self.views.view is View.LOUPE else None
        if photo_id is not None and photo_id != self._looked_at:
            self.looked_at.emit(photo_id)
        self._looked_at = photo_id

    def _read_marks_again(self) -> None:
        """A review is read again by its owner."""
        photos = self.model.photos

        def show(unranked: Unranked) -> None:
            fresh = replace(photos, unranked=unranked)
            self.model.show(fresh, Arrangement(np.arange(len(fresh)), stacked=True))

        if photos.unranked and not photos.review and not self._reading.busy:
            self._reading.request(
                lambda: Unranked.read(self._context.library, photos.ids.tolist()), show
            )

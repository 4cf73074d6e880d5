"""The Curate tab: the open collection's name, its controls and its photos."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from app.window.context import Context, ExportRequest
from app.window.curate.amount_control import AmountControl
from app.window.curate.conditions import Conditions
from app.window.curate.orders import ALL, FILTERS, ORDERS
from app.window.curate.session import Session
from app.window.curate.welcome import Welcome
from app.window.look.controls import action, button, choice, column, frame, restyle, row
from app.window.look.line_label import LineLabel
from app.window.photos.browser import PhotoBrowser
from app.window.photos.views import View
from app.window.shell.collection_commands import CollectionCommands
from app.window.work.latest import Latest
from core.store.revisions import Change
from core.wording import counted

if TYPE_CHECKING:
    from core.curation.curator import Curator


class CuratePage(QStackedWidget):
    def __init__(self, context: Context, collections: CollectionCommands) -> None:
        super().__init__()
        self._context = context
        self._to_reveal: list[int] = []  # once the collection has been read
        self._resumed = False
        self._reviewed, self._archived = False, ""
        self._reading_standing = Latest(self, context.tasks.run)
        self.welcome = Welcome(collections.choose)
        self.browser = browser = PhotoBrowser(context)
        self.session = session = Session(context, browser.model)
        self.conditions = Conditions(context, session, browser, collections)
        self.title, self.summary = LineLabel(role="title"), LineLabel(role="muted")
        self._update = action(self, "Update Suggestions", session.update_suggestions, "Ctrl+U")
        self._done = action(self, "Done", self._finish_or_reopen, "Ctrl+Shift+D")
        self._export = action(self, "Export Keepers…", self.export, "Ctrl+E")
        action(self, "Next Filter", self._next_filter, "\\")
        self.update_button = button("Update suggestions", self._update.trigger, "quiet", "sparkle")
        self.update_button.setToolTip("Suggest again, from what you have chosen so far (Ctrl+U)")
        self.done_button = button("Done", self._done.trigger)
        self.export_button = button("Export…", self._export.trigger)
        self.amount = AmountControl(context, session)
        self.filter, self.order = choice("Show", FILTERS), choice("Order", ORDERS)
        browser.controls.addLayout(row(self.amount, 6, self.filter, self.order))
        self.header = row(
            column(self.title, self.summary, spacing=1),
            *(None, self.update_button, self.done_button, self.export_button),
            margins=(20, 12, 16, 2),
        )
        header = frame("", self.header)
        self._workspace = frame("", column(header, browser, spacing=0))
        header.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.addWidget(self.welcome)
        self.addWidget(self._workspace)

        self.filter.activated.connect(lambda at: self._arrange(show=list(FILTERS)[at]))
        self.order.activated.connect(lambda at: self._arrange(order=ORDERS[at]))
        self.amount.finished_typing.connect(browser.setFocus)
        session.changed.connect(self._refresh)
        session.loaded.connect(self._reveal_waiting)
        browser.model.marks_changed.connect(self._refresh)
        browser.model.cursor_moved.connect(self._remember_photo)
        for signal in (
            context.collection_opened,
            context.collections_changed,
            context.marks_replaced,
        ):
            signal.connect(self._read_standing)
        context.edits.replayed.connect(lambda *_: self._read_standing())
        context.close_look_changed.connect(header.setHidden)

    def export(self) -> None:
        if collection := self.session.collection:
            self._context.export_requested.emit(ExportRequest(collections=(collection,)))

    def remember_view(self) -> None:
        if self._resumed:
            self._context.settings.loupe = self.browser.views.view is View.LOUPE
            self._context.settings.open_stacks = self.browser.model.opened_ids()

    def reveal(self, change: Change) -> None:
        """Show the photos of an undone or redone change, even if filtered away or elsewhere."""
        context, opened = self._context, self.session.collection
        if len(self.browser.model.photos.rows_of(change.photo_ids)):
            if not self.browser.reveal(change.photo_ids):
                self.session.arrange(ALL)
                self.browser.reveal(change.photo_ids)
        elif (wanted := change.collection_id) and not (opened and opened.id == wanted):
            self._to_reveal = change.photo_ids
            find = context.library.store.collections.get
            context.tasks.run(self, lambda: find(wanted) or opened, context.open_collection)

    def _read_standing(self) -> None:
        """Whether the collection has been reviewed, and where it was last archived."""
        library, collection = self._context.library, self._context.collection

        def read() -> tuple[bool, str]:
            if collection is None:
                return False, ""
            reviewed = collection.id in library.store.revisions.reviewed_collections(
                library.profile
            )
            for export in library.archiver.archived().get(collection.id, []):
                when = export.finished
                return reviewed, f" · Archived on {when.day} {when:%B %Y} in {export.location}"
            return reviewed, ""

        def show(standing: tuple[bool, str]) -> None:
            self._reviewed, self._archived = standing
            self._refresh()

        self._reading_standing.request(read, show)

    def _reveal_waiting(self) -> None:
        photo_ids, self._to_reveal = self._to_reveal, []
        if not self._resumed:
            self._resume()
        if photo_ids:
            self.browser.reveal(photo_ids)

    def _resume(self) -> None:
        """Go back to where the last run ended."""
        settings, self._resumed = self._context.settings, True
        model = self.browser.model
        if settings.open_stacks:
            model.open_stacks(settings.open_stacks)
        for position in model.position_of[model.photos.rows_of([settings.photo])]:
            model.go_to(int(position))
            view = View.LOUPE if settings.loupe else View.GRID
            self.browser.views.show_view(view, take_focus=self.isVisible())

    def _remember_photo(self) -> None:
        if self.browser.model.pointed:
            self._context.settings.photo = self.browser.model.current_id or 0

    def _arrange(self, show: str | None = None, order: str | None = None) -> None:
        self.session.arrange(show, order)
        if order:
            self.browser.model.go_to(0)
        self.browser.views.grid.scroll_to_current()

    def _next_filter(self) -> None:
        names = list(FILTERS)
        self._arrange(show=names[(names.index(self.session.show) + 1) % len(names)])

    def _refresh(self) -> None:
        session, photos = self.session, self.browser.model.photos
        self._show_face(self._workspace if session.collection else self.welcome)
        review, kept, finished = session.review, int(photos.keep.sum()), self._finished
        summary = f"{kept:,} of {counted(len(photos), 'photo')} kept" if len(photos) else " "
        if review and (unsure := int((review.keep & (review.verdicts == 0)).sum())):
            summary += f" · {unsure:,} suggested, {kept - unsure:,} your own"
            if unsure == kept:
                summary = f"{kept:,} of {counted(len(photos), 'photo')} suggested"
        self.title.setText(session.collection.name if session.collection else "")
        self.summary.setText(summary + (self._archived or (" · Reviewed" if finished else "")))
        ready = photos.ranked > 0
        self._update.setEnabled(ready and not finished)
        self.update_button.setVisible(session.can_update and not finished)
        self.update_button.setEnabled(not session.loading)
        self._done.setText("Reopen Review" if finished else "Done")
        self.done_button.setText("Reopen" if finished else "Done")
        self.done_button.setToolTip(
            "Turn what you did not choose yourself back into suggestions"
            if finished
            else "Accept the selection as it stands. Keepsake learns your taste from it."
        )
        for command, control, enabled, primary in (
            (self._done, self.done_button, ready and not session.growing, not finished),
            (self._export, self.export_button, kept > 0, finished),
        ):
            command.setEnabled(enabled)
            control.setEnabled(enabled)
            restyle(control, "role", "primary" if primary else "")
        # With every photo chosen by hand, there is nothing to turn back into a suggestion.
        self.done_button.setVisible(not (finished and review and not review.by_default.any()))
        self.amount.setEnabled(ready and not finished)
        self.amount.refresh()
        for box, text in ((self.filter, session.show), (self.order, session.order)):
            box.setEnabled(ready)
            box.setCurrentText(text)

    def _show_face(self, face: QWidget) -> None:
        focus = self.browser if face is self._workspace else self.welcome
        if self.focusProxy() is not focus:
            self.setFocusProxy(focus)
            self.setCurrentWidget(face)
            if self.isVisible():
                self.setFocus()

    @property
    def _finished(self) -> bool:
        review = self.session.review
        return bool(
            review and review.verdicts.all() and (self._reviewed or review.by_default.any())
        )

    def _finish_or_reopen(self) -> None:
        reopening, shown = self._finished, self.session.review
        assert shown

        def write(curator: "Curator") -> Change:
            review = self.session.review
            review = review if review and review.collection == shown.collection else shown
            return curator.reopen(review) if reopening else curator.confirm(review)

        def tell(_: Change) -> None:
            self._context.collections_changed.emit()
            if not reopening:
                self.conditions.dismiss_help()
                self._context.toast(
                    "Saved. The next suggestions will be closer to your taste.",
                    ("Export Keepers…", self.export),
                )

        self._context.edits.submit(write, tell)

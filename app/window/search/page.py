"""The Search tab: a box, interests, filters, and the photos found."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QPixmap,
    QShowEvent,
)
from PySide6.QtWidgets import QMenu, QSizePolicy, QSlider, QToolButton, QWidget

from app.window.context import Context, ExportRequest
from app.window.look.controls import Label, action, button, column, frame, row
from app.window.look.icons import icon
from app.window.search.box import SearchBox
from app.window.search.chips import Chips
from app.window.search.examples import Example, Source, offers_picture, picture_in, read_example
from app.window.search.filter_bar import FilterBar
from app.window.search.results import ResultsView
from app.window.search.session import Choices, Session
from app.window.work.latest import Latest
from core.search.records import Stance

_SLIDER_STEPS = 10


class SearchPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._reading_example = Latest(self, context.tasks.run)
        self.session = Session(context, self)
        self.box, self.chips, self.filters = SearchBox(), Chips(context), FilterBar()
        self.results = ResultsView(context, self.session, self.filters.reset)
        self.results.browser.controls.addWidget(self.filters)
        self.example = button(" Like this  ✕", self._drop_example, "example")
        self.example.setAccessibleName("Remove the example")
        self.example.setIconSize(QSize(26, 26))
        self.example.hide()
        self.personal = _personal_slider()
        self._export = action(self, "Export These Keepers…", self._export_keepers, "Ctrl+E")
        self.export_button = button("Export…", self._export.trigger)
        self.export_button.setToolTip("Export the keepers among these photos (Ctrl+E)")
        header = frame(
            "", column(self._top_line(), self.chips, spacing=10, margins=(20, 14, 16, 0))
        )
        header.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setLayout(column(header, self.results.browser, spacing=0))
        self.setFocusProxy(self.box)
        self.setAcceptDrops(True)
        context.immersion_changed.connect(header.setHidden)
        self._connect()
        self._enable_export()
        self.session.start()

    def find_like(self, source: Source) -> None:
        """A photo from the library starts a new search. Any other picture joins the words typed."""
        library, afresh = self._context.library, isinstance(source, int)

        def use(example: Example) -> None:
            if afresh:
                self.box.clear()
                self.results.browser.setFocus()
            self.example.setIcon(QIcon(QPixmap.fromImage(example.preview)))
            self._ask(example=example.embedding, interest=None)

        self._reading_example.request(lambda: read_example(library, source), use)

    def showEvent(self, event: QShowEvent) -> None:
        self.box.selectAll()
        self.session.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if offers_picture(event.mimeData()):
            _accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        _accept_as_copy(event)
        self.find_like(picture_in(event.mimeData()))

    def _top_line(self) -> QWidget:
        menu, more = QMenu(self), QToolButton()
        menu.addAction(action(self, "Search by Pasted Picture", self._paste, "Ctrl+V"))
        menu.addAction(action(self, "Clear Search History", self._clear_history))
        more.setMenu(menu)
        more.setIcon(icon("dots-three-bold"))
        more.setAccessibleName("More")
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        more.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        dial = row(Label("Neutral", "muted"), self.personal, Label("Personal", "muted"))
        line = row(self.example, self.box, self.filters.scope, 8, dial, 8, self.export_button, more)
        line.setStretchFactor(self.box, 1)
        return frame("", line)

    def _connect(self) -> None:
        context, session, browser = self._context, self.session, self.results.browser
        self.box.textChanged.connect(lambda text: session.ask(text=text))
        self.box.picture_pasted.connect(self._paste)
        self.box.left.connect(browser.setFocus)
        self.box.cleared.connect(lambda: self._ask(example=None, interest=None))
        self.filters.changed.connect(lambda: session.ask(filters=self.filters.filters()))
        self.chips.chosen.connect(self._browse)
        self.chips.stance_chosen.connect(session.set_stance)
        self.results.summary.stance_chosen.connect(self._set_stance)
        self.personal.valueChanged.connect(self._move_personal)
        session.personal_read.connect(lambda at: self.personal.setValue(round(at * _SLIDER_STEPS)))
        session.choices_changed.connect(self._offer)
        browser.model.marks_changed.connect(self._enable_export)
        context.profile_changed.connect(self._start_again)
        for signal in (context.photos_changed, context.collections_changed, context.marks_replaced):
            signal.connect(self._catch_up)
        context.taste_changed.connect(self._catch_up)

    def _ask(self, **changes: object) -> None:
        self.session.ask(**changes)
        self._show_query()

    def _show_query(self) -> None:
        query = self.session.query
        self.example.setVisible(query.example is not None)
        self.box.set_has_example(query.example is not None)
        self.chips.select(query.interest)
        self.results.summary.set_interest(self.chips.interests.get(query.interest or ""))

    def _browse(self, interest: str | None) -> None:
        self.box.clear()
        self._ask(interest=interest, example=None)

    def _offer(self, choices: Choices) -> None:
        self.filters.offer(choices.collections, choices.places)
        self.chips.present(choices.interests)
        if self.session.query.interest not in (None, *self.chips.interests):
            self.session.ask(interest=None)
        self._show_query()

    def _set_stance(self, stance: Stance) -> None:
        if interest := self.session.query.interest:
            self.session.set_stance(interest, stance)

    def _move_personal(self, steps: int) -> None:
        self.session.set_personal(steps / _SLIDER_STEPS)

    def _catch_up(self) -> None:
        if self.isVisible():
            self.session.refresh()

    def _start_again(self) -> None:
        """One person's search is not left on show for the next."""
        self.box.clear()
        self._ask(example=None, interest=None)
        self.session.start()

    def _paste(self) -> None:
        data = QGuiApplication.clipboard().mimeData()
        if offers_picture(data):
            self.find_like(picture_in(data))
        else:
            self._context.toast("Copy a picture first, then paste it here.")

    def _drop_example(self) -> None:
        self._ask(example=None)
        self.box.setFocus()

    def _clear_history(self) -> None:
        told = "Opened results, boosts and mutes are forgotten. Your keeps and stars still count."
        self.session.clear_history(lambda: self._context.toast(told))

    def _enable_export(self) -> None:
        some = bool(self.results.browser.model.photos.keep.any())
        self._export.setEnabled(some)
        self.export_button.setEnabled(some)

    def _export_keepers(self) -> None:
        query = self.session.query
        title = " ".join(query.text.split())[:60] or query.interest or "Search"
        self.results.with_all_shown(
            lambda: self._context.export_requested.emit(
                ExportRequest(photo_ids=tuple(self.results.browser.keepers()), title=title)
            )
        )


def _personal_slider() -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setRange(0, _SLIDER_STEPS)
    slider.setPageStep(3)
    slider.setFixedWidth(90)
    slider.setAccessibleName("How personal")
    slider.setToolTip("How far your interests may reorder the photos that match")
    slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return slider


def _accept_as_copy(event: QDropEvent) -> None:
    # Any other answer could make the file manager delete what it thinks has moved.
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()

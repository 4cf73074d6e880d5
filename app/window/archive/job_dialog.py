"""A dialog that asks, then shows progress with Cancel, then says how it went."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, QStringListModel
from PySide6.QtWidgets import QAbstractItemView, QApplication, QListView, QProgressBar, QWidget
from shiboken6 import isValid

from app.window.context import Context
from app.window.look.controls import Item, Label, button, column, frame, row
from app.window.look.dialogs import Dialog
from app.window.look.glyph import Glyph
from app.window.look.icons import icon
from app.window.look.line_label import LineLabel
from app.window.look.placeholder import Offer
from app.window.look.theme import colours
from app.window.shell.status_bar import describe_progress, show_progress
from app.window.work.desktop import open_folder
from core.errors import CancelledError, KeepsakeError
from core.progress import Progress
from core.store.values import storable

T = TypeVar("T")
_WIDTH = 580


@dataclass(frozen=True, slots=True)
class Outcome:
    good: bool
    headline: str
    detail: str = ""
    lines: Sequence[str] = ()  # one for each file concerned
    folder: Path | None = None
    offer: Offer | None = None


class JobDialog(Dialog):
    """Closing it leaves the work running in the status bar, and a toast then tells the outcome."""

    def __init__(self, parent: QWidget, context: Context, title: str) -> None:
        super().__init__(parent, title)
        self.context = context
        self.outcome: Outcome | None = None
        self._page = frame("", column())
        self._pages = column(self._page)
        self.lay_out(self._pages)
        self.setFixedWidth(_WIDTH)

    def turn_to(self, *items: Item) -> None:
        """Earlier pages are only hidden, since answers to their requests may still arrive."""
        self._page.hide()
        self._page = frame("", column(*items, spacing=12))
        self._pages.addWidget(self._page)
        self._page.show()
        self.fit()

    def fit(self) -> None:
        # Qt would otherwise pass new sizes up only on its next turn.
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        if layout := self.layout():
            layout.activate()
            self.resize(_WIDTH, layout.totalHeightForWidth(_WIDTH))

    def run(
        self,
        title: str,
        work: Callable[[Progress], T],
        describe: Callable[[T], Outcome],
        cancelled: str,
    ) -> None:
        context = self.context

        def end(outcome: Outcome) -> None:
            if isValid(self) and self.isVisible():
                self._show_outcome(outcome)
                return
            folder = outcome.folder
            offer = ("Open Folder", lambda: open_folder(folder)) if folder else None
            context.toast(f"{outcome.headline} {outcome.detail}".strip(), offer, lasting=True)

        def fail(error: BaseException) -> None:
            if isinstance(error, CancelledError):
                end(Outcome(False, "Cancelled.", cancelled))
            elif isinstance(error, KeepsakeError):
                end(Outcome(False, "That did not work.", str(error)))
            else:
                end(Outcome(False, "Something went wrong.", cancelled))
                raise error

        job = context.tasks.start_job(context, title, work, lambda got: end(describe(got)), fail)
        status, bar = LineLabel(role="muted"), QProgressBar(textVisible=False)
        bar.setAccessibleName("Progress")

        def refresh() -> None:
            if isValid(bar):
                status.setText(describe_progress(job) or "Getting ready")
                show_progress(bar, job)

        job.stepped.connect(refresh)
        refresh()
        hide, cancel = button("Hide", self.close, "quiet"), button("Cancel", job.progress.cancel)
        self.turn_to(4, bar, status, 4, row(None, hide, cancel))

    def _show_outcome(self, outcome: Outcome) -> None:
        self.outcome = outcome
        mark = ("check-circle", colours.accent) if outcome.good else ("warning", colours.danger)
        words = column(Label(outcome.headline, "heading", wrap=True), spacing=4)
        if outcome.detail:
            words.addWidget(Label(outcome.detail, "muted", wrap=True))
        items: list[Item] = [row(Glyph(icon(*mark), 32), words, spacing=14)]
        if outcome.lines:
            items.append(_listed(outcome.lines))
        offers = [("Close", self.close), outcome.offer]
        if folder := outcome.folder:
            offers.insert(1, ("Open Folder", lambda: open_folder(folder)))
        *others, main = filter(None, offers)
        default = button(*main, "primary")
        self.turn_to(4, *items, 4, row(None, *(button(*each) for each in others), default))
        default.setDefault(True)


def _listed(lines: Sequence[str]) -> QListView:
    view = QListView()
    view.setLayoutMode(QListView.LayoutMode.Batched)
    view.setAccessibleName("Files")
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    view.setModel(QStringListModel([storable(line) for line in lines], view))
    view.setFixedHeight(150)
    return view

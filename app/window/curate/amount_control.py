"""How many photos to keep: a slider for the share, and a box for the exact number."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider, QSpinBox, QWidget

from app.window.context import Context
from app.window.curate.session import Session
from app.window.look.controls import Label, row
from core.curation.amount import Amount

if TYPE_CHECKING:
    from core.curation.curator import Curator
    from core.curation.review import Review


class AmountControl(QWidget):
    finished_typing = Signal()

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__()
        self._edits = context.edits
        self._session = session
        self._wanted: Amount | None = None  # until it is saved and shown
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, 100)
        self.slider.setAccessibleName("Share to keep, in per cent")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setMinimumWidth(70)
        self.slider.setMaximumWidth(150)
        self.slider.valueChanged.connect(lambda share: self._ask(Amount(share, is_percent=True)))
        self.number = QSpinBox()
        self.number.setKeyboardTracking(False)
        self.number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.number.setAccessibleName("Number to keep")
        self.number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.number.setFixedWidth(self.fontMetrics().horizontalAdvance("000000") + 20)
        self.number.valueChanged.connect(lambda count: self._ask(Amount(count, is_percent=False)))
        self.number.lineEdit().returnPressed.connect(
            self.finished_typing, Qt.ConnectionType.QueuedConnection
        )
        self._share = Label(role="muted")
        self._share.setFixedWidth(self.fontMetrics().horizontalAdvance("100% "))
        self.setLayout(row(Label("Keep"), self.slider, self.number, self._share))
        self.setToolTip("How many to keep. Your own choices always stand.")

    def refresh(self) -> None:
        review = self._session.review
        if review is None:
            return
        total, amount = len(review.table), self._wanted or review.amount
        share = round(amount.value if amount.is_percent else 100 * amount.of(total) / max(1, total))
        with QSignalBlocker(self.slider), QSignalBlocker(self.number):
            self.slider.setValue(share)
            if not self.number.lineEdit().isModified():
                self.number.setMaximum(total)
                self.number.setValue(amount.of(total))
        self._share.setText(f"{share}%")

    def _ask(self, amount: Amount) -> None:
        idle, self._wanted = self._wanted is None, amount
        self.number.lineEdit().setModified(False)
        self.refresh()
        if idle:
            self._save()

    def _save(self) -> None:
        """One write at a time, however fast the slider moves."""
        collection, amount = self._session.collection, self._wanted

        def resize(curator: "Curator") -> "tuple[Review, Review] | None":
            review = self._session.review
            if review is None or amount is None or review.collection != collection:
                return None
            try:
                return review, curator.resize(review, amount)
            except BaseException:
                self._wanted = None
                raise

        def show(reviews: "tuple[Review, Review] | None") -> None:
            current = reviews is not None and reviews[0] is self._session.review
            if reviews is None or (current and self._wanted == amount):
                self._wanted = None
            if reviews and current:
                self._session.take_resized(reviews[1])
            if self._wanted:
                self._save()

        self._edits.submit(resize, show)

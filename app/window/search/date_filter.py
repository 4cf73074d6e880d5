"""Choosing when the photos were taken."""

from datetime import date, timedelta

from PySide6.QtCore import QDate, Signal
from PySide6.QtWidgets import QDateEdit, QWidget

from app.window.look.controls import Label, button, choice, column, row
from app.window.look.dialogs import Dialog

Period = tuple[date | None, date | None]

_CHOOSE = "Choose dates…"


def _ready_made() -> dict[str, Period]:
    today = date.today()
    return {
        "Any date": (None, None),
        "Last 30 days": (today - timedelta(days=30), None),
        "This year": (date(today.year, 1, 1), None),
        "Last year": (date(today.year - 1, 1, 1), date(today.year - 1, 12, 31)),
    }


class DateFilter(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.period: Period = None, None
        self.box = choice("Date", [*_ready_made(), _CHOOSE])
        self.box.setSizeAdjustPolicy(self.box.SizeAdjustPolicy.AdjustToContentsOnFirstShow)
        self.setLayout(row(self.box))
        self._name = self.box.currentText()
        self.box.textActivated.connect(self._take)

    def reset(self) -> None:
        self._show(self.box.itemText(0), (None, None))

    def _take(self, name: str) -> None:
        if name in (periods := _ready_made()):
            self._show(name, periods[name])
            self.changed.emit()
        else:
            self.box.setCurrentText(self._name)
            self._ask()

    def _show(self, name: str, period: Period) -> None:
        self._name, self.period = name, period
        own = len(_ready_made()) + 1
        self.box.removeItem(own)
        if self.box.findText(name) < 0:
            self.box.insertItem(own, name)
        self.box.setCurrentText(name)
        self.box.setToolTip(name)

    def _ask(self) -> None:
        today = date.today()
        first = _date_edit("From", self.period[0] or date(today.year - 1, 1, 1))
        last = _date_edit("To", self.period[1] or today)

        def accept() -> None:
            since, until = sorted(date(*_parts(each.date())) for each in (first, last))
            self._show(f"{since.day} {since:%b %Y} – {until.day} {until:%b %Y}", (since, until))
            dialog.close()
            self.changed.emit()

        dialog = Dialog(self.window(), "Photos taken between")
        dialog.lay_out(
            row(column(Label("From", "caption"), first), column(Label("To", "caption"), last)),
            row(None, button("Cancel", dialog.close), button("Show Photos", accept, "primary")),
        )
        dialog.show()


def _parts(day: QDate) -> tuple[int, int, int]:
    return day.year(), day.month(), day.day()


def _date_edit(name: str, day: date) -> QDateEdit:
    edit = QDateEdit(QDate(day.year, day.month, day.day))
    edit.setAccessibleName(name)
    edit.setDisplayFormat("d MMM yyyy")
    edit.setCalendarPopup(True)
    return edit

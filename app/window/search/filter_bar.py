"""The controls that narrow a search."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from app.window.look.controls import choice, row
from app.window.search.date_filter import DateFilter
from core.search.records import Filters
from core.store.collections import Collection

_EVERYWHERE = "Whole library"
_PEOPLE = {"Any subject": None, "With people": True, "No people": False}
_STARS = ("Any stars", "1+ stars", "2+ stars", "3+ stars", "4+ stars", "5 stars")


class FilterBar(QWidget):
    """`scope` is made here, but laid out by the page beside the search box."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._collections: Sequence[Collection] = ()
        self.scope = choice("Search in", [_EVERYWHERE])
        self.scope.setMaximumWidth(180)
        self.dates = DateFilter()
        self.place = QLineEdit(placeholderText="Any place", clearButtonEnabled=True)
        self.place.setAccessibleName("Place")
        self.place.setFixedWidth(120)
        self._places = QStringListModel(self)
        completer = QCompleter(self._places, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.place.setCompleter(completer)
        if popup := completer.popup():
            popup.setMinimumWidth(320)
        self.people = choice("People", _PEOPLE)
        self.keepers = choice("Show", ("All photos", "Keepers"))
        self.stars = choice("Stars", _STARS)
        self.setLayout(
            row(self.dates, self.place, self.people, self.keepers, self.stars, spacing=6)
        )
        self._boxes = self.scope, self.people, self.keepers, self.stars
        for box in self._boxes:
            box.currentIndexChanged.connect(self.changed)
        self.dates.changed.connect(self.changed)
        self.place.textChanged.connect(self.changed)

    def filters(self) -> Filters:
        scope = self._scope()
        return Filters(
            scope.roots if scope else None,
            *self.dates.period,
            place=self.place.text().strip(),
            people=_PEOPLE[self.people.currentText()],
            keepers=self.keepers.currentIndex() > 0,
            stars=self.stars.currentIndex(),
        )

    def offer(self, collections: Sequence[Collection], places: list[str]) -> None:
        if places != self._places.stringList():
            self._places.setStringList(places)
        if collections == self._collections:
            return
        before = self._scope()
        self._collections = collections
        with QSignalBlocker(self.scope):
            self.scope.clear()
            self.scope.addItems([_EVERYWHERE, *(each.name for each in collections)])
            ids = [each.id for each in collections]
            self.scope.setCurrentIndex(
                ids.index(before.id) + 1 if before and before.id in ids else 0
            )
        if self._scope() != before:
            self.changed.emit()

    def reset(self) -> None:
        with QSignalBlocker(self):
            for box in self._boxes:
                box.setCurrentIndex(0)
            self.dates.reset()
            self.place.clear()
        self.changed.emit()

    def _scope(self) -> Collection | None:
        index = self.scope.currentIndex()
        return self._collections[index - 1] if index > 0 else None

"""The questions of the export dialog: which collections, in what form, and where."""

import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QRadioButton,
)

from app.window.look.controls import Label, button, choice, column, frame, row
from app.window.look.dialogs import choose_folder
from core.archive.records import DEFAULT_LONG_EDGE, Form, Options
from core.store.collections import Collection

_FORMS = {
    Form.ARCHIVE: ("Archive", "Originals with checksums, a catalogue and a gallery."),
    Form.FOLDER: ("Folder", "Just the originals."),
    Form.ZIP: ("ZIP file", "The originals in one file."),
    Form.SHARING: ("Copies for sharing", "Smaller JPEGs that open anywhere."),
}
_SIZES = {"Small": 1280, "Medium": DEFAULT_LONG_EDGE, "Large": 4096}
_MOST_ROWS = 4


class ExportForm(QFrame):
    changed = Signal()
    collections_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._places: dict[Form, Path] = {}
        self._chosen_place = False
        self._offered: Sequence[Collection] = ()
        self.collection_list = QListWidget()
        self.collection_list.setAccessibleName("Collections")
        self.collection_list.hide()
        self.collection_list.itemChanged.connect(lambda _: self.collections_changed.emit())

        self._forms = QButtonGroup(self)
        forms = column(spacing=8)
        for number, (name, meaning) in enumerate(_FORMS.values()):
            option = QRadioButton(name)
            option.setChecked(number == 0)
            option.setMinimumWidth(170)
            self._forms.addButton(option, number)
            forms.addLayout(row(option, Label(meaning, "muted"), None))
        self._forms.idToggled.connect(lambda *_: self._follow_form())

        self._size = choice("Size", (f"{name}, {edge} pixels" for name, edge in _SIZES.items()))
        self._size.setCurrentIndex(list(_SIZES.values()).index(DEFAULT_LONG_EDGE))
        self._size.currentIndexChanged.connect(lambda _: self.changed.emit())
        self._location = QCheckBox("Include where they were taken")
        self._location.toggled.connect(lambda _: self.changed.emit())
        self._sharing = frame(
            "", row(self._size, self._location, None, spacing=16, margins=(26, 0, 0, 0))
        )
        self._sharing.hide()

        self.place_entry = QLineEdit(placeholderText="Where the photos go")
        self.place_entry.setAccessibleName("Destination")
        self.place_entry.textEdited.connect(self._keep_place)
        self.place_entry.textChanged.connect(lambda _: self.changed.emit())
        browse = button("Choose…", lambda: choose_folder(self, "Export To", self.set_place))
        place = row(Label("To"), self.place_entry, browse)
        self.setLayout(column(self.collection_list, forms, self._sharing, 2, place, spacing=12))

    @property
    def options(self) -> Options:
        form = list(_FORMS)[self._forms.checkedId()]
        long_edge = list(_SIZES.values())[self._size.currentIndex()]
        return Options(form, long_edge, self._location.isChecked())

    @property
    def place(self) -> Path | None:
        """None until it is a whole path: a window has no current folder that a user would know."""
        path = Path(os.path.expanduser(self.place_entry.text().strip()))
        return path if path.is_absolute() else None

    @property
    def collections(self) -> list[Collection]:
        states = (self.collection_list.item(n).checkState() for n in range(len(self._offered)))
        pairs = zip(self._offered, states, strict=True)
        return [each for each, state in pairs if state is Qt.CheckState.Checked]

    def offer_collections(self, chosen: Sequence[Collection], others: Sequence[Collection]) -> None:
        self._offered = [*chosen, *others]
        for number, collection in enumerate(self._offered):
            item = QListWidgetItem(collection.name)
            ticked = number < len(chosen)
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
            self.collection_list.addItem(item)
        if len(self._offered) > 1:
            self.collection_list.show()
            # Half a row shows that there are more.
            rows = min(len(self._offered), _MOST_ROWS + 0.5)
            self.collection_list.setFixedHeight(
                round(rows * self.collection_list.sizeHintForRow(0)) + 10
            )

    def offer_places(self, places: dict[Form, Path]) -> None:
        """Each form's usual place is used until the user names one."""
        self._places = places
        self._follow_form()

    def set_place(self, place: Path) -> None:
        self._keep_place()
        self.place_entry.setText(str(place))

    def _keep_place(self, *_: object) -> None:
        self._chosen_place = True

    def _follow_form(self) -> None:
        form = self.options.form
        self._sharing.setVisible(form is Form.SHARING)
        if form in self._places and not self._chosen_place:
            self.place_entry.setText(str(self._places[form]))
        self.changed.emit()

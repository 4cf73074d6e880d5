"""The files that a scan could not use, each with its reason."""

import os
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QTableView, QWidget

from app.window.look.controls import Label, button, row
from app.window.look.dialogs import Dialog
from app.window.look.words import tooltip
from app.window.work.desktop import show_in_folder
from core.photos.records import Skipped
from core.store.values import storable
from core.wording import counted

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _SkippedModel(QAbstractTableModel):
    def __init__(self, skipped: list[Skipped], parent: QObject) -> None:
        super().__init__(parent)
        self._skipped = skipped

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._skipped)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 2

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        path, reason = self._skipped[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return storable((os.path.basename(path), reason)[index.column()])
        return tooltip(f"{path}\n{reason}") if role == Qt.ItemDataRole.ToolTipRole else None


class SkippedDialog(Dialog):
    def __init__(self, parent: QWidget, skipped: list[Skipped]) -> None:
        super().__init__(parent, f"{counted(len(skipped), 'file')} skipped")
        self.table = table = QTableView(showGrid=False, wordWrap=False)
        table.setTabKeyNavigation(False)
        table.setAccessibleName("Skipped files, and why")
        table.setModel(_SkippedModel(skipped, table))
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.verticalHeader().hide()
        table.horizontalHeader().hide()
        table.horizontalHeader().setStretchLastSection(True)
        table.setColumnWidth(0, 220)
        table.selectRow(0)

        def reveal() -> None:
            show_in_folder(skipped[table.currentIndex().row()].path)

        table.activated.connect(lambda _: reveal())
        self.lay_out(
            Label("These are not among the photos. They have been left where they are.", "muted"),
            table,
            row(button("Show in Folder", reveal), None, button("Close", self.close, "primary")),
        )
        self.resize(860, 420)

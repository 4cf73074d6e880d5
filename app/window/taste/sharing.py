"""Exporting, importing and removing taste files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from app.window.context import Context
from app.window.work.desktop import show_in_folder
from core.curation.taste_file import SUFFIX, import_taste, write_taste
from core.curation.training import gather
from core.store.tastes import Tastes
from core.wording import counted


class Sharing:
    def __init__(self, context: Context, parent: QWidget) -> None:
        self._context = context
        self._parent = parent

    def ask_export(self) -> None:
        from pathvalidate import sanitize_filename

        dialog = self._dialog("Export My Taste", self._export)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(SUFFIX)
        dialog.selectFile(sanitize_filename(self._context.library.profile.name + SUFFIX))
        dialog.open()

    def ask_import(self) -> None:
        dialog = self._dialog("Import a Taste", self._import)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def remove(self, name: str) -> None:
        tastes = Tastes(self._context.library.store.database)
        self._change(lambda: tastes.remove(name), f"Removed “{name}”.")

    def _export(self, path: Path) -> None:
        context = self._context
        store, profile = context.library.store, context.library.profile
        context.tasks.run(
            context,
            lambda: write_taste(gather(store, profile)[0], path),
            lambda count: context.toast(
                f"Saved {counted(count, 'choice')} in {path.name}.",
                ("Show", lambda: show_in_folder(str(path))),
            ),
        )

    def _import(self, path: Path) -> None:
        store = self._context.library.store
        self._change(lambda: import_taste(store, path), f"Imported “{path.stem}”.")

    def _change(self, work: Callable[[], object], message: str) -> None:
        def done(_: object) -> None:
            self._context.toast(message)
            self._context.taste_changed.emit()

        self._context.tasks.write(self._context, work, done)

    def _dialog(self, title: str, run: Callable[[Path], None]) -> QFileDialog:
        kinds = f"Keepsake tastes (*{SUFFIX});;All files (*)"
        dialog = QFileDialog(self._parent.window(), title, str(Path.home()), kinds)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(lambda: run(Path(dialog.selectedFiles()[0])))
        return dialog

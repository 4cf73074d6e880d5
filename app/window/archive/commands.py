"""How the window reaches these dialogs. Each is imported on first use, to keep launch quick."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from app.window.context import Context, ExportRequest
from app.window.look.controls import action


def connect_archive(window: QWidget, context: Context) -> list[QAction]:
    """Answer requests to export, and return the entries for the File menu."""

    def export(request: ExportRequest) -> None:
        from app.window.archive.export_dialog import ExportDialog

        ExportDialog(window, context, request).show()

    def verify() -> None:
        from app.window.archive.verify_dialog import VerifyDialog

        VerifyDialog(window, context).show()

    def write_picks() -> None:
        from app.window.archive.picks_dialog import PicksDialog

        if context.collection:
            PicksDialog(window, context, context.collection).show()

    picks = action(window, "Write Picks to XMP Sidecars…", write_picks)
    context.collection_opened.connect(lambda: picks.setEnabled(context.collection is not None))
    context.export_requested.connect(export)
    return [action(window, "Verify Archive…", verify), picks]

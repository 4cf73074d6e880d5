"""Checking an archive, and offering to repair it."""

import os
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from app.window.archive.job_dialog import JobDialog, Outcome
from app.window.context import Context
from app.window.look.controls import Label, button, row
from app.window.look.dialogs import choose_folder
from core.archive.records import VerifyReport
from core.store.exports import Archived

_CANCELLED = "The archive has not been checked to the end."


class VerifyDialog(JobDialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent, context, "Verify Archive")
        self.place_entry = entry = QLineEdit(placeholderText="The archive's folder")
        entry.setAccessibleName("Archive")
        start = button("Verify", self._verify, "primary")
        start.setDefault(True)
        start.setEnabled(False)
        entry.textChanged.connect(lambda text: start.setEnabled(bool(text.strip())))

        def browse() -> None:
            choose_folder(self, "Verify Archive", lambda folder: entry.setText(str(folder)))

        self.turn_to(
            Label("Reads every file and compares it with its checksum.", "muted", wrap=True),
            row(entry, button("Choose…", browse)),
            4,
            row(None, button("Cancel", self.close), start),
        )
        context.tasks.run(self, lambda: context.library.archiver.archived(), self._offer_latest)

    def _offer_latest(self, archived: dict[int, list[Archived]]) -> None:
        collection = self.context.collection
        own = archived.get(collection.id) if collection else None
        exports = own or [each for exports in archived.values() for each in exports]
        if exports and not self.place_entry.text():
            self.place_entry.setText(str(max(exports, key=lambda each: each.finished).location))

    def _verify(self) -> None:
        library = self.context.library
        place = Path(os.path.expanduser(self.place_entry.text().strip()))
        self.run(
            "Verifying",
            lambda progress: library.archiver.verify(place, progress),
            lambda report: self._describe(report, may_repair=True),
            _CANCELLED,
        )

    def _repair(self, found: VerifyReport) -> None:
        library = self.context.library
        self.run(
            "Repairing",
            lambda progress: library.archiver.repair(found, progress),
            lambda report: self._describe(report, may_repair=False),
            "Verify the archive again to finish the repair.",
        )

    def _describe(self, report: VerifyReport, *, may_repair: bool) -> Outcome:
        root = report.location
        lines = [
            f"{state}: {path.removeprefix(f'{root}{os.sep}')}" for state, path in report.findings()
        ]
        detail, offer = str(root), None
        if report.repairable and may_repair:
            detail = "Repair mends the archive from the originals in your library."
            offer = "Repair", lambda: self._repair(report)
        elif report.repairable:
            detail = "Their originals were not found. Connect their drive, or add their folder."
        return Outcome(report.ok, report.verdict, detail, lines, root, offer)

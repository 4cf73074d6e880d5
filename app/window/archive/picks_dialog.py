"""Writing picks to XMP sidecars: the one action that writes beside the originals, so it asks."""

from PySide6.QtWidgets import QWidget

from app.window.archive.job_dialog import JobDialog, Outcome
from app.window.context import Context
from app.window.look.controls import Label, button, row
from core.archive.records import PicksReport
from core.store.collections import Collection

_EXPLANATION = (
    "Your photos are not changed, and existing sidecars keep everything else that they hold. "
    "Suggestions that you have not reviewed are left out.\n\n"
    "Lightroom is reported to read sidecars beside RAW files only, not beside JPEGs."
)


class PicksDialog(JobDialog):
    def __init__(self, parent: QWidget, context: Context, collection: Collection) -> None:
        super().__init__(parent, context, "Write Picks to XMP Sidecars")
        self._collection = collection
        what = (
            f"Puts your picks, stars and keywords for “{collection.name}” in small files beside "
            "the photos, for Lightroom, darktable and digiKam to read."
        )
        self.turn_to(
            Label(what, wrap=True),
            Label(_EXPLANATION, "muted", wrap=True),
            4,
            row(
                None, button("Cancel", self.close), button("Write Sidecars", self._write, "primary")
            ),
        )

    def _write(self) -> None:
        library, collection = self.context.library, self._collection
        self.run(
            "Writing picks",
            lambda progress: library.archiver.write_picks([collection], progress),
            _outcome,
            "The sidecars written so far are kept.",
        )


def _outcome(report: PicksReport) -> Outcome:
    lines = [f"{path}\n{reason}" for path, reason in report.failed]
    return Outcome(not report.failed, report.verdict, lines=lines)

"""Exporting: what it will take, then progress, then where the photos went."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

from app.window.archive.export_form import ExportForm
from app.window.archive.job_dialog import JobDialog, Outcome
from app.window.context import Context, ExportRequest
from app.window.look.controls import Label, button, column, frame, restyle, row
from app.window.look.words import file_size
from app.window.work.latest import Latest
from core.archive.records import ExportReport, Form, Summary
from core.archive.selection import Selection
from core.log import describe
from core.progress import Progress
from core.store.collections import Collection
from core.wording import counted

_CANCELLED = "The export is not complete. Export to the same place again to finish it."


class ExportDialog(JobDialog):
    def __init__(self, parent: QWidget, context: Context, request: ExportRequest) -> None:
        title = "Export Keepers" if request.collections else f"Export {request.title or 'Photos'}"
        super().__init__(parent, context, title)
        self._request = request
        self._selection: Selection | None = None
        self._asking = False
        self._summaries = Latest(self, context.tasks.run)
        self.form = ExportForm()
        self.amount = Label("Counting…", "heading", wrap=True)
        self.notes = Label(role="muted", wrap=True)
        self.start_button = button("Export", self._start, "primary")
        self.start_button.setDefault(True)
        self.start_button.setEnabled(False)
        self.turn_to(
            self.form,
            frame("card", column(self.amount, self.notes, spacing=4, margins=14)),
            row(None, button("Cancel", self.close), self.start_button),
        )
        self.form.changed.connect(self._summarise)
        for signal in (
            *(self.form.collections_changed, context.edits.changed),
            *(context.marks_replaced, context.scans.changed),
        ):
            signal.connect(self._select_again)
        context.profile_changed.connect(self.close)
        library = context.library
        context.tasks.run(
            self,
            lambda: (library.store.collections.all(), library.archiver.usual_places()),
            lambda found: self._offer(*found),
        )

    def changeEvent(self, event: QEvent) -> None:
        # The number to keep, or the drives that are connected, may have changed meanwhile.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._select_again()
        super().changeEvent(event)

    def _offer(self, collections: list[Collection], places: dict[Form, Path]) -> None:
        if chosen := self._request.collections:
            ids = {each.id for each in chosen}
            self.form.offer_collections(chosen, [c for c in collections if c.id not in ids])
        self._asking = True
        self.form.offer_places(places)

    def _selector(self) -> Callable[[], Selection]:
        library, collections = self.context.library, self.form.collections
        if photo_ids := self._request.photo_ids:
            return lambda: library.archiver.photos(photo_ids)
        return lambda: library.archiver.keepers_of(collections)

    def _select_again(self, *_: object) -> None:
        self._selection = None
        self._summarise()

    def _summarise(self) -> None:
        if not self._asking:
            return
        library, known, select = self.context.library, self._selection, self._selector()
        place, options = self.form.place, self.form.options
        self._summaries.drop()
        if place is None:
            self._say("Choose where the photos go.", [])
        elif any(each.id in self.context.scans.unfinished for each in self.form.collections):
            self._say(
                "Still looking at the photos…", ["You can export once the scan has finished."]
            )
        else:

            def summarise() -> tuple[Selection, Summary]:
                selection = known or select()
                return selection, library.archiver.summarise(selection, place, options)

            self._summaries.request(
                summarise,
                lambda found: self._show_summary(*found),
                lambda error: self._say(describe(error), [], alarming=True),
            )

    def _show_summary(self, selection: Selection, summary: Summary) -> None:
        self._selection = selection
        if not summary.photos:
            self._say("There are no keepers to export.", [])
            return
        about = "about " if self.form.options.form is Form.SHARING else ""
        parts = [counted(summary.photos, "photo"), about + file_size(summary.size)]
        parts += [] if summary.free is None else [f"{file_size(summary.free)} free"]
        notes = []
        if not summary.fits:
            notes.append(f"There is not enough room: {file_size(summary.needed)} is needed.")
        if summary.unreviewed:
            unreviewed = counted(summary.unreviewed, "is a suggestion", "are suggestions")
            notes.append(f"{unreviewed} that you have not reviewed.")
        if summary.already_there:
            there = counted(summary.already_there, "is", "are")
            notes.append(f"{there} already in this archive, and will not be copied again.")
        if summary.location != self.form.place:
            notes.append(f"The photos will go into “{summary.location.name}”.")
        self._say(" · ".join(parts), notes, ready=summary.fits, alarming=not summary.fits)

    def _say(
        self, headline: str, notes: list[str], *, ready: bool = False, alarming: bool = False
    ) -> None:
        self.amount.setText(headline)
        restyle(self.amount, "role", "danger" if alarming else "heading")
        self.notes.setText("\n".join(notes))
        self.notes.setVisible(bool(notes))
        self.start_button.setEnabled(ready)
        self.fit()

    def _start(self) -> None:
        context, select = self.context, self._selector()
        place, options = self.form.place, self.form.options
        assert place
        self._asking = False
        self._summaries.drop()

        def export(progress: Progress) -> ExportReport:
            archiver = context.library.archiver
            archiver.remember_place(options.form, place)
            return archiver.export(select(), place, options, progress)

        def finished(report: ExportReport) -> Outcome:
            context.collections_changed.emit()
            return _outcome(report, options.form)

        self.run("Exporting", export, finished, _CANCELLED)


def _outcome(report: ExportReport, form: Form) -> Outcome:
    folder = report.location.parent if form is Form.ZIP else report.location
    if report.stopped:
        return Outcome(False, "The export is not complete.", report.stopped)
    done = f"{counted(report.copied, 'photo')} copied and checked"
    done += f", {report.unchanged:,} already there." if report.unchanged else "."
    if report.failed:
        headline = f"{counted(len(report.failed), 'photo')} could not be exported."
        lines = [f"{path}\n{reason}" for path, reason in report.failed]
        return Outcome(False, headline, done, lines, folder)
    return Outcome(True, done, str(report.location), folder=folder)

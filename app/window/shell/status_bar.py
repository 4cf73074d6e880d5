"""The foot of the window: work in progress, and the files that were skipped."""

from PySide6.QtWidgets import QFrame, QProgressBar

from app.window.context import Context
from app.window.look.controls import button, row
from app.window.look.line_label import LineLabel
from app.window.look.words import file_size, time_left
from app.window.shell.skipped_dialog import SkippedDialog
from app.window.work.latest import Latest
from app.window.work.tasks import Job
from core.photos.records import Skipped
from core.wording import counted

_BAR_STEPS = 1000  # a count of bytes would overflow the bar


def describe_progress(job: Job) -> str:
    step = job.step
    parts = ["Paused" if job.progress.paused else step.label]
    amount = file_size if step.unit == "bytes" else "{:,}".format
    if step.total:
        parts.append(f"{amount(step.done)} of {amount(step.total)}")
    elif step.done:
        parts.append(amount(step.done))
    if (seconds := job.seconds_left) is not None:
        parts.append(time_left(seconds))
    return " · ".join(filter(None, parts))


def show_progress(bar: QProgressBar, job: Job) -> None:
    step = job.step
    bar.setRange(0, _BAR_STEPS if step.total or job.progress.paused else 0)
    bar.setValue(_BAR_STEPS * step.done // step.total if step.total else 0)


class StatusBar(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._skipped: list[Skipped] = []
        self._reading = Latest(self, context.tasks.run)
        self.text = LineLabel(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(140)
        self.pause_button = button("Pause", self._toggle_pause, "quiet")
        self.skipped_button = button("", self._list_skipped, "quiet", "warning-circle")
        self.skipped_button.hide()
        self.setLayout(
            row(
                *(self._bar, self.text, self.pause_button, None, self.skipped_button),
                spacing=10,
                margins=(20, 2, 8, 2),
            )
        )
        self.setFixedHeight(self.pause_button.sizeHint().height() + 8)
        context.tasks.job_started.connect(self._follow)
        for signal in (context.collection_opened, context.photos_changed):
            signal.connect(self._read_skipped)
        context.scans.finished.connect(lambda *_: self._read_skipped())
        self._refresh()

    def _follow(self, job: Job) -> None:
        job.stepped.connect(self._refresh)
        job.ended.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        jobs = self._context.tasks.jobs
        self._bar.setVisible(bool(jobs))
        self.pause_button.setVisible(bool(jobs))
        if not jobs:
            self.text.setText("Every choice is saved as you make it. Press ? for the keys.")
            return
        job = jobs[-1]
        more = f" (and {len(jobs) - 1} more)" if len(jobs) > 1 else ""
        self.text.setText(" · ".join(filter(None, (job.title, describe_progress(job)))) + more)
        self.pause_button.setText("Resume" if job.progress.paused else "Pause")
        show_progress(self._bar, job)

    def _toggle_pause(self) -> None:
        jobs = self._context.tasks.jobs
        pausing = not jobs[-1].progress.paused
        for job in jobs:
            job.set_paused(pausing)

    def _read_skipped(self) -> None:
        collection, photos = self._context.collection, self._context.library.store.photos
        self._reading.request(
            lambda: photos.skipped(collection.roots) if collection else [], self._show_skipped
        )

    def _show_skipped(self, skipped: list[Skipped]) -> None:
        self._skipped = skipped
        self.skipped_button.setText(f"{counted(len(skipped), 'file')} skipped")
        self.skipped_button.setVisible(bool(skipped))

    def _list_skipped(self) -> None:
        SkippedDialog(self, self._skipped).show()

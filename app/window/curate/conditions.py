"""Saying why there are no photos to show, or what is amiss with those that are shown."""

from functools import partial

from PySide6.QtCore import QObject

from app.window.context import Context
from app.window.curate.banner import Banner
from app.window.curate.orders import ALL, CHECK, FILTERS
from app.window.curate.session import Session
from app.window.look.dialogs import choose_folder
from app.window.look.placeholder import Offer
from app.window.photos.browser import PhotoBrowser
from app.window.photos.views import View
from app.window.shell.collection_commands import CollectionCommands
from app.window.shell.status_bar import describe_progress, show_progress
from app.window.work.tasks import Job
from core.scanning.report import ScanReport
from core.store.collections import Collection
from core.vision.models import FACES_OFF_MESSAGE
from core.wording import counted

_FIRST_USE = (
    "Keepsake needs to download the part that understands pictures (1.5 GB). "
    "This happens once, and your photos stay on this computer."
)
_CLOSE_CALLS = "These are the close calls. Your choices here improve the suggestions most."
_HOW_TO_REVIEW = (
    "Dashed frames are suggestions. Click a photo to keep it or leave it, and double-click to "
    "look closer. Then press Done."
)


class Conditions(QObject):
    def __init__(
        self,
        context: Context,
        session: Session,
        browser: PhotoBrowser,
        collections: CollectionCommands,
    ) -> None:
        super().__init__(browser)
        self._context = context
        self._session = session
        self._browser = browser
        self._collections = collections
        self._shown: tuple[str, ...] = ()
        self.banner = Banner()
        browser.banners.addWidget(self.banner)
        session.changed.connect(self._refresh)
        browser.views.switched.connect(self._refresh)
        context.scans.changed.connect(self._refresh)
        context.tasks.job_started.connect(self._follow)
        context.scans.finished.connect(self._check_faces)

    def _refresh(self) -> None:
        if collection := self._session.collection:
            self._fill_banner(collection)
            if not len(self._browser.model):
                self._fill_placeholder(collection)

    def _fill_banner(self, collection: Collection) -> None:
        report, scans = self._session.report, self._context.scans
        if not len(self._browser.model.photos):
            self.banner.hide()
        elif report and report.offline:
            self.banner.present(
                "hard-drives",
                f"“{collection.name}” is offline. You can go on choosing from the small copies; "
                "connect its drive to zoom in or export.",
                *self._offline_offers(collection),
            )
        elif scans.models_failure:
            self.banner.present("warning", scans.models_failure, *self._model_offers())
        elif self._session.show == CHECK and len(self._browser.model):
            self.banner.present("scales", _CLOSE_CALLS)
        elif (
            not self._context.settings.told_how_to_review and self._browser.views.view is View.GRID
        ):
            self.banner.present("hand-pointing", _HOW_TO_REVIEW, ("Got It", self.dismiss_help))
        else:
            self.banner.hide()

    def _fill_placeholder(self, collection: Collection) -> None:
        session, scans = self._session, self._context.scans
        report, again = session.report, partial(self._context.open_collection, collection)
        if len(self._browser.model.photos):
            show_all = ("Show All Photos", partial(session.arrange, ALL))
            self._present("funnel", FILTERS[session.show].when_empty, "", show_all)
        elif scans.models_failure:
            title = "Keepsake could not get ready"
            self._present("cloud-slash", title, scans.models_failure, *self._model_offers())
        elif scans.preparing:
            self._present(
                "download-simple", "Getting ready", _FIRST_USE, self._model_offers()[1], busy=True
            )
        elif session.failure:
            self._present(
                "warning", "This collection cannot be shown", session.failure, ("Retry", again)
            )
        elif session.loading and session.review is None:
            self._present("image", f"Opening “{collection.name}”", "", busy=True)
        elif (
            session.loading
            or session.growing
            or scans.includes(collection)
            or (report and report.photos)
        ):
            self._present(
                "image", "Looking at your photos", "They appear here as they are read.", busy=True
            )
        elif report is None:
            self._present("warning", "The folder was not read", "", ("Retry", again))
        elif report.offline:
            detail = f"Connect the drive that holds {collection.roots[0]}, or say where it is now."
            self._present(
                "hard-drives", "This folder is offline", detail, *self._offline_offers(collection)
            )
        else:
            self._present(
                "folder-open",
                f"No photos in “{collection.name}”",
                _why_empty(report),
                ("Choose Another Folder…", self._collections.choose),
                ("Remove from List…", partial(self._collections.remove, collection)),
            )

    def _present(
        self, icon_name: str, title: str, detail: str, *offers: Offer, busy: bool = False
    ) -> None:
        # Making the buttons again would take the keyboard from one that has it.
        if (shown := (title, detail, str(self._session.collection))) != self._shown:
            self._shown = shown
            self._browser.placeholder.present(icon_name, title, detail, *offers, busy=busy)

    def _offline_offers(self, collection: Collection) -> tuple[Offer, Offer]:
        return (
            (
                "Locate Folder…",
                lambda: self._collections.locate(self._session.collection or collection),
            ),
            ("Retry", lambda: self._context.open_collection(self._session.collection)),
        )

    def _model_offers(self) -> tuple[Offer, Offer]:
        prepare = self._context.scans.prepare_models
        title = "Choose the folder that holds the downloaded model"
        return (
            ("Retry", prepare),
            ("Choose Model Folder…", partial(choose_folder, self._browser, title, prepare)),
        )

    def _follow(self, job: Job) -> None:
        def show() -> None:
            if job is self._context.scans.preparing and not len(self._browser.model.photos):
                placeholder = self._browser.placeholder
                placeholder.detail.setText(f"{_FIRST_USE}\n\n{describe_progress(job)}")
                show_progress(placeholder.progress, job)

        job.stepped.connect(show)

    def dismiss_help(self) -> None:
        self._context.change_settings(told_how_to_review=True)
        self._refresh()

    def _check_faces(self, _: Collection, report: ScanReport | None) -> None:
        context = self._context

        def tell(has_faces: bool) -> None:
            if not has_faces and not context.settings.told_faces_off:
                context.change_settings(told_faces_off=True)
                context.toast(FACES_OFF_MESSAGE, ("Try Again", self._add_faces), lasting=True)

        if report and report.analysed:
            context.tasks.run(self, lambda: context.library.models.has_faces, tell)

    def _add_faces(self) -> None:
        context = self._context

        def fill_in(_: None) -> None:
            if context.collection:
                context.scans.enqueue(context.collection)

        context.tasks.bulk(self, context.library.models.add_faces, fill_in)


def _why_empty(report: ScanReport) -> str:
    if not report.skipped:
        return "Keepsake looked in this folder and in every folder inside it."
    return f"{counted(len(report.skipped), 'file')} had to be skipped. See why, below."

"""What every part of one window shares, and the signals by which the parts talk."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, QTimer, Signal

from app.window.look.placeholder import Offer
from app.window.work.edits import Edits
from app.window.work.images import Images
from app.window.work.scans import Scans
from app.window.work.settings import Settings
from app.window.work.tasks import Tasks
from app.window.work.upkeep import Upkeep
from core.library import Library
from core.store.collections import Collection


@dataclass(frozen=True, slots=True)
class ExportRequest:
    """The keepers of some collections, or else exactly these photos under a title."""

    collections: tuple[Collection, ...] = ()
    photo_ids: tuple[int, ...] = ()
    title: str = ""


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    offer: Offer | None = None
    lasting: bool = False  # it stays until dismissed


class Context(QObject):
    """Use `library` only inside `tasks` or `edits`: any of its methods may wait on a disk."""

    # What has happened. Single decisions are announced by `edits.changed`.
    collection_opened = Signal()  # `collection` is another, or None
    collections_changed = Signal()  # the list, or the state of one
    photos_changed = Signal()  # a scan, here or in a command, has changed the index
    marks_replaced = Signal()  # by a command, a reset or another profile: read them again
    profile_changed = Signal()  # followed by `marks_replaced`
    taste_changed = Signal()
    settings_changed = Signal()
    close_look_changed = Signal(bool)  # photos are shown large, and want the sidebar's room
    immersion_changed = Signal(bool)  # the photos alone fill the screen

    # What one part asks of another.
    export_requested = Signal(object)  # an ExportRequest
    similar_requested = Signal(object)  # a photo id
    message_posted = Signal(object)  # a Message

    def __init__(self, library: Library, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self.library = library
        self.settings = settings
        self.collection: Collection | None = None  # the one open in Curate
        self.tasks = Tasks(self)
        self.edits = Edits(library, self.tasks)
        self.scans = Scans(library, self.tasks)
        self.images = Images(library, self.tasks)
        self.upkeep = Upkeep(self)
        self.marks_replaced.connect(self.edits.refresh_labels)
        self.scans.finished.connect(lambda *_: self.images.forget_failures())
        self.scans.changed.connect(self._note_scans)
        self._save_soon = QTimer(self, singleShot=True, interval=500)
        self._save_soon.timeout.connect(self._save_settings)
        self.edits.refresh_labels()

    def open_collection(self, collection: Collection | None) -> None:
        """Show it in Curate, and look for files that are new or changed."""
        self.collection = collection
        self.change_settings(collection=collection.id if collection else 0)
        if collection:
            self.scans.scan(collection)
        self.collection_opened.emit()

    def toast(self, text: str, offer: Offer | None = None, *, lasting: bool = False) -> None:
        self.message_posted.emit(Message(text, offer, lasting))

    def change_settings(self, **values: object) -> None:
        for name, value in values.items():
            setattr(self.settings, name, value)
        self._save_soon.start()
        self.settings_changed.emit()

    def close(self) -> None:
        """Finish every write and stop all other work. A second call does nothing."""
        self.edits.finish()
        self._save_settings()
        self.tasks.close()

    def _note_scans(self) -> None:
        self.change_settings(unfinished_scans=self.scans.unfinished)

    def _save_settings(self) -> None:
        settings = replace(self.settings)
        self.tasks.write(self, lambda: settings.write(self.library.store.folder))

"""Starting the application."""

import gc
import signal
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QWidget

from app.window.look.controls import column
from app.window.look.icons import application_icon
from app.window.look.placeholder import Placeholder
from app.window.look.theme import apply_theme
from app.window.main_window import MainWindow
from app.window.work.handover import Doorbell, hand_over
from app.window.work.settings import Settings
from app.window.work.unexpected import reporting_errors
from core import locations
from core.errors import KeepsakeError
from core.library import Library

# The window's thread asks for the interpreter many times in a frame, and waits this long each
# time that a busy thread has it. Python's own 5 ms would make scrolling stutter during a scan.
_SWITCH_INTERVAL = 0.0002
# Garbage collection stops every thread, so keep the partial kinds small and the full kind rare.
_COLLECTION_THRESHOLDS = 2000, 3, 1500
# Loading these would otherwise stall the first large view of a photo, and the first search.
_NEEDED_SOON = "core.photos.decode", "PIL.TiffImagePlugin", "app.window.search.page"


def launch(library_folder: Path | None, profile: str | None, folders: Sequence[Path]) -> int:
    """Open the window, or hand `folders` to the one already open. Returns the exit status."""
    application = start_application()
    home = library_folder or locations.default_library()
    if hand_over(home, folders, profile):
        return 0
    doorbell = Doorbell(home, application)
    try:
        library = Library(library_folder, profile)
    except KeepsakeError as error:
        doorbell.close()
        return _explain(application, error)
    with library:
        window = open_window(library, resume_profile=profile is None)
        doorbell.rang.connect(window.receive)
        doorbell.rang.connect(window.come_forward)
        window.closing.connect(doorbell.close)
        if sys.platform == "darwin":
            application.installEventFilter(FileOpener(window))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: QTimer.singleShot(0, application.closeAllWindows))
        with reporting_errors(window.context):
            window.receive(list(folders))
            settle_in(window)
            status = application.exec()
        window.context.close()
    return status


def start_application() -> QApplication:
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Keepsake")
    application.setDesktopFileName("keepsake")
    application.setWindowIcon(application_icon())
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
    return application


def open_window(library: Library, *, resume_profile: bool = True) -> MainWindow:
    """Show the library as it was left."""
    settings = Settings.read(library.store.folder)
    for profile in library.store.profiles.all():
        if resume_profile and profile.id == settings.profile:
            library.switch_profile(profile)
    window = MainWindow(library, settings)
    window.show()
    return window


def settle_in(window: MainWindow) -> None:
    """What is done once in a process, after its window is up."""
    gc.freeze()  # or each full collection would walk all of Qt's bindings again
    # Or its imports would compete with the first frames that show photos.
    QTimer.singleShot(0, lambda: window.context.tasks.decode(window, Image.preinit))
    for module in _NEEDED_SOON:
        window.context.tasks.idle(window, partial(import_module, module))
    if window.context.collection is None:  # a drop is all that can come next
        QTimer.singleShot(0, window.context.scans.warm_up)


class FileOpener(QObject):
    """macOS sends what is dropped on the Dock's icon as one event for each file."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._paths: list[Path] = []
        self._gathering = QTimer(self, singleShot=True, interval=150)
        self._gathering.timeout.connect(self._deliver)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent) or not event.file():
            return False
        self._paths.append(Path(event.file()))
        self._gathering.start()
        return True

    def _deliver(self) -> None:
        paths, self._paths = self._paths, []
        self._window.receive(paths)


def _explain(application: QApplication, error: KeepsakeError) -> int:
    """Someone who started from an icon has no terminal to read."""
    print(error, file=sys.stderr)
    apply_theme("system")
    window, message = QWidget(), Placeholder()
    message.present("warning", "The library cannot be opened", str(error), ("Quit", window.close))
    window.setLayout(column(message))
    window.resize(640, 420)
    window.show()
    application.exec()
    return 1

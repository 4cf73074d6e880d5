"""Working the real window as a user does: with drops, clicks and keys."""

import time

from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog

from app.window.launch import open_window
from core.library import Library

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class Driver:
    """The tests, the window's benchmark and the screenshots all use it."""

    patience = 120  # seconds

    def __init__(self, library, size=(1280, 720)):
        self._size = size
        self._open(library)

    def _open(self, library):
        self.library = library
        self.window = open_window(library)
        self.window.showNormal()
        self.window.resize(*self._size)
        self.context = self.window.context
        self.curate = self.window.curate
        self.activate()

    def close(self):
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.library.close()

    def restart(self):
        self.close()
        self.reopen()

    def reopen(self):
        self._open(Library(self.library.store.folder, models=self.library.models))
        self.settle()

    def activate(self, window=None):
        window = window or self.window
        window.activateWindow()
        self.wait(window.isActiveWindow)

    def wait(self, condition):
        loop, ticker, deadline = QEventLoop(), QTimer(interval=1), time.monotonic() + self.patience
        ticker.timeout.connect(loop.quit)
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError("The window never got there")
            ticker.start()
            loop.exec()
            # A logged traceback can keep it until another thread collects it, and a timer that
            # is destroyed there while running crashes Qt.
            ticker.stop()

    def rest(self, seconds):
        end = time.monotonic() + seconds
        self.wait(lambda: time.monotonic() > end)

    def settle(self):
        """Wait until no work is left, not counting the retraining that follows a pause."""
        while True:
            self.wait(lambda: not self.context.tasks.unfinished)
            QApplication.processEvents()
            if not self.context.tasks.unfinished:
                return

    def drop(self, *paths, settle=True):
        data = QMimeData()
        data.setUrls([QUrl.fromEncoded(path.as_uri().encode()) for path in paths])
        handle, point = self.window.windowHandle(), self.window.rect().center()
        copy = Qt.DropAction.CopyAction
        QApplication.sendEvent(handle, QDragEnterEvent(QPointF(point), copy, data, LEFT, PLAIN))
        QApplication.sendEvent(handle, QDropEvent(QPointF(point), copy, data, LEFT, PLAIN))
        if settle:
            self.settle()

    def press(self, *keys, settle=True):
        """Each key, such as "Ctrl+Z", goes to whatever has the keyboard."""
        for key in keys:
            combination = QKeySequence(key)[0]
            target = QApplication.focusWidget() or QApplication.activeWindow()
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
        if settle:
            self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def push(self, text, within=None, settle=True):
        """Click the one button on show that has this text or accessible name."""
        [button] = [
            each
            for each in (within or self.window).findChildren(QAbstractButton)
            if each.isVisible() and text in (each.text().strip(), each.accessibleName())
        ]
        QTest.mouseClick(button, LEFT)
        if settle:
            self.settle()

    def choose(self, menu, text):
        """Trigger the entry of a menu of the menu bar."""
        [menu] = [
            each.menu() for each in self.window.menuBar().actions() if each.iconText() == menu
        ]
        [entry] = [each for each in menu.actions() if each.text() == text]
        entry.trigger()
        self.settle()

    def pick_folder(self, folder):
        dialog = self.dialog(QFileDialog)
        dialog.setDirectory(str(folder))
        dialog.accept()
        self.activate()
        self.settle()

    def dialog(self, kind=QDialog):
        [dialog] = [each for each in self.window.findChildren(kind) if each.isVisible()]
        return dialog

    @property
    def toasts(self):
        return [toast.message.text for toast in self.window.toasts.showing]

    # The rest concerns the photos of the tab on show, by their position in its grid.

    @property
    def browser(self):
        return self.window.tabs.page.findChild(type(self.curate.browser))

    @property
    def model(self):
        return self.browser.model

    @property
    def views(self):
        return self.browser.views

    def point(self, position, corner=None):
        """The middle of a photo, or a point just inside a corner such as "topLeft"."""
        grid = self.views.grid
        if not grid.viewport().rect().contains(grid.place(position)):
            grid.verticalScrollBar().setValue(grid.places.rect(position).top() - 20)
        rect = grid.place(position)
        return (
            getattr(rect.adjusted(16, 16, -16, -16), corner)() if corner else QPoint(rect.center())
        )

    def click(self, position, modifier=PLAIN, corner=None, settle=True):
        QTest.mouseClick(self.views.grid.viewport(), LEFT, modifier, self.point(position, corner))
        if settle:
            self.settle()

    def double_click(self, position):
        """Through the window itself, which alone sends the whole run of presses and releases."""
        point = self.views.grid.viewport().mapTo(self.window, self.point(position))
        QTest.mouseDClick(self.window.windowHandle(), LEFT, PLAIN, point)
        self.settle()

    def names(self):
        return [self.model.photos.name(row) for row in self.model.rows]

    def states(self):
        return [self.model.photos.state(row) for row in self.model.rows]

    def photo_id(self, position):
        return int(self.model.photos.ids[self.model.rows[position]])

    def selected(self):
        return self.model.position_of[self.model.selection()].tolist()

    def marks(self):
        """As they are on disk."""
        return self.library.store.revisions.marks(self.library.profile)

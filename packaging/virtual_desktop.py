"""A virtual X screen, worked with a real pointer and keyboard."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import ImageGrab
from product import output_of
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDrag, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget
from smoke_test import wait_until

_SOURCE_TITLE = "Files"


@contextmanager
def running(*command: str | Path) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


class Desktop:
    def __init__(self, display: str) -> None:
        self.display = display
        self._on_screen = ("env", "QT_QPA_PLATFORM=xcb", f"DISPLAY={display}")

    @classmethod
    @contextmanager
    def started(cls) -> Iterator["Desktop"]:
        screen = ("-screen", "0", "1600x1000x24")
        with running("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen) as server:
            assert server.stdout
            desktop = cls(f":{server.stdout.readline().strip()}")
            with running(*desktop._on_screen, "openbox"):
                yield desktop

    def window(self, title: str) -> str:
        """The id of the visible window whose title matches this pattern, or nothing."""
        search = [*self._on_screen, "xdotool", "search", "--onlyvisible", "--name", title]
        return subprocess.run(search, capture_output=True, text=True).stdout.partition("\n")[0]

    def focus(self, title: str) -> None:
        wait_until(f"a window's title matches {title}", lambda: self.window(title))
        self._do("windowactivate", "--sync", self.window(title))

    def press(self, *keys: str) -> None:
        self._do("key", "--delay", "400", *keys)

    def type(self, text: str) -> None:
        self._do("type", "--delay", "60", text)

    def drop(self, folder: Path, title: str) -> None:
        """Drag `folder` from another program's window, as from a file manager."""
        with running(*self._on_screen, sys.executable, __file__, folder):
            self.focus(_SOURCE_TITLE)
            self._do("mousemove", "--window", self.window(_SOURCE_TITLE), "30", "30")
            self._do("sleep", "1", "mousedown", "1")
            for x in range(300, 700, 50):
                self._do("mousemove", "--window", self.window(title), str(x), "400", "sleep", "0.3")
            self._do("mouseup", "1")
            time.sleep(3)  # the window asks the source for the path after the drop

    def photograph(self, path: Path) -> None:
        ImageGrab.grab(xdisplay=self.display).save(path)

    def _do(self, *arguments: str) -> None:
        output_of(*self._on_screen, "xdotool", *arguments)


class _DragSource(QWidget):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        data, drag = QMimeData(), QDrag(self)
        data.setUrls([QUrl.fromLocalFile(sys.argv[1])])
        drag.setMimeData(data)
        drag.exec(Qt.DropAction.CopyAction)


if __name__ == "__main__":
    application = QApplication([])
    source = _DragSource()
    source.setWindowTitle(_SOURCE_TITLE)
    source.setGeometry(0, 30, 80, 80)
    source.show()
    application.exec()

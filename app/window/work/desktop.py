"""Exchanging files with the desktop. Each call returns at once."""

import os
import sys
from pathlib import Path
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QMimeData, QProcess, QUrl
from PySide6.QtGui import QDesktopServices

# Importing OpenCV adds its own folder to this, and a file manager must not inherit that.
_LIBRARY_PATH = "LD_LIBRARY_PATH"
_LIBRARY_PATH_AT_LAUNCH = os.environ.get(_LIBRARY_PATH)


def local_paths(data: QMimeData) -> list[Path]:
    """The files and folders in a drop."""
    return [_path(url) for url in data.urls() if url.isLocalFile()]


def _path(url: QUrl) -> Path:
    if sys.platform == "win32":
        return Path(url.toLocalFile())
    # Qt would replace the bytes of a name that is not UTF-8.
    encoded = url.path(QUrl.ComponentFormattingOption.FullyEncoded)
    return Path(os.fsdecode(unquote_to_bytes(encoded)))


def open_folder(folder: str | os.PathLike[str]) -> None:
    os.environ.pop(_LIBRARY_PATH, None)
    if _LIBRARY_PATH_AT_LAUNCH:
        os.environ[_LIBRARY_PATH] = _LIBRARY_PATH_AT_LAUNCH
    QDesktopServices.openUrl(QUrl.fromEncoded(Path(folder).absolute().as_uri().encode()))


def show_in_folder(path: str) -> None:
    if sys.platform == "darwin":
        QProcess.startDetached("open", ["-R", path])
    elif sys.platform == "win32":
        QProcess.startDetached("explorer", ["/select,", path])
    else:
        open_folder(os.path.dirname(path))

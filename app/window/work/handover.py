"""One window for each library: a second launch hands its folders to the first."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

_WAIT_MS = 3000


def hand_over(library: Path, folders: Sequence[Path], profile: str | None) -> bool:
    """Whether a window on that library is open, and so has been given these."""
    socket = QLocalSocket()
    socket.connectToServer(_address(library))
    if not socket.waitForConnected(_WAIT_MS):
        return False
    request = {"folders": [str(folder.absolute()) for folder in folders], "profile": profile}
    socket.write(json.dumps(request).encode() + b"\n")
    while socket.bytesToWrite() and socket.waitForBytesWritten(_WAIT_MS):
        pass
    socket.disconnectFromServer()
    return True


class Doorbell(QObject):
    """Listens for later launches by the same user. Make one only after `hand_over` has failed."""

    rang = Signal(object, object)  # the folders, and a profile's name or None

    def __init__(self, library: Path, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)
        QLocalServer.removeServer(_address(library))  # left by a crash
        self._server.listen(_address(library))

    def close(self) -> None:
        self._server.close()

    def _answer(self) -> None:
        socket = self._server.nextPendingConnection()

        def read() -> None:
            if socket.canReadLine():
                request = json.loads(bytes(socket.readLine().data()))
                socket.deleteLater()
                self.rang.emit([Path(each) for each in request["folders"]], request["profile"])

        socket.readyRead.connect(read)
        read()


def _address(library: Path) -> str:
    return "keepsake-" + hashlib.sha256(os.fsencode(library.resolve())).hexdigest()[:16]

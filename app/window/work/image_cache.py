"""Loading only the images that are wanted now, and keeping a bounded number of them."""

import logging
from collections import OrderedDict
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from app.window.work.tasks import Tasks
from core.errors import KeepsakeError

_LEAST_COST = 20_000  # so that failures and tiny images are bounded too

log = logging.getLogger(__name__)


class Wish(NamedTuple):
    """A photo, to fit within a box of device pixels."""

    photo_id: int
    width: int
    height: int


class ImageCache(QObject):
    """Each viewer states all that it wants; what it wanted before and has not got is forgotten."""

    arrived = Signal(object)  # a Wish, granted or failed

    def __init__(
        self, tasks: Tasks, load: Callable[[Wish], QImage], *, megabytes: int, workers: int
    ) -> None:
        super().__init__(tasks)
        self._tasks = tasks
        self._load = load
        self._budget = megabytes * 2**20
        self._workers = workers
        self._held: OrderedDict[Wish, QImage | str] = OrderedDict()  # a str says why it failed
        self._cost = 0
        self._newest: dict[int, Wish] = {}
        self._wanted: dict[int, list[Wish]] = {}
        self._loading: set[Wish] = set()
        self._paused = False

    def get(self, wish: Wish) -> QImage | None:
        image = self._held.get(wish)
        if not isinstance(image, QImage):
            return None
        self._held.move_to_end(wish)
        return image

    def any_size(self, photo_id: int) -> QImage | None:
        wish = self._newest.get(photo_id)
        return self.get(wish) if wish else None

    def failure(self, wish: Wish) -> str | None:
        reason = self._held.get(wish)
        return reason if isinstance(reason, str) else None

    def want(self, viewer: object, wishes: Iterable[Wish]) -> None:
        """The most urgent first."""
        self._wanted[id(viewer)] = [wish for wish in wishes if wish not in self._held]
        self._dispatch()

    def pause(self, paused: bool) -> None:
        """Start no load, so that the cores are free for something more urgent."""
        self._paused = paused
        self._dispatch()

    def forget_failures(self) -> None:
        for wish in [wish for wish, held in self._held.items() if isinstance(held, str)]:
            self._evict(wish)

    def _dispatch(self) -> None:
        # Viewers take turns, so that each gets its most urgent image before any gets its second.
        while self._wanted and len(self._loading) < self._workers and not self._paused:
            viewer = next(iter(self._wanted))
            if not (wishes := self._wanted.pop(viewer)):
                continue
            wish, self._wanted[viewer] = wishes[0], wishes[1:]
            if wish not in self._held and wish not in self._loading:
                self._loading.add(wish)
                self._tasks.decode(self, partial(self._attempt, wish), partial(self._keep, wish))

    def _attempt(self, wish: Wish) -> QImage | str:
        try:
            return self._load(wish)
        except KeepsakeError as error:
            return str(error)
        except Exception:
            log.exception("Photo %d could not be shown", wish.photo_id)
            return "The file could not be read"

    def _keep(self, wish: Wish, image: QImage | str) -> None:
        self._loading.remove(wish)
        self._held[wish] = image
        self._cost += _cost(image)
        if isinstance(image, QImage):
            self._newest[wish.photo_id] = wish
        while self._cost > self._budget and len(self._held) > 1:
            self._evict(next(iter(self._held)))
        self._dispatch()
        self.arrived.emit(wish)

    def _evict(self, wish: Wish) -> None:
        self._cost -= _cost(self._held.pop(wish))
        if self._newest.get(wish.photo_id) == wish:
            del self._newest[wish.photo_id]


def _cost(image: QImage | str) -> int:
    return max(_LEAST_COST, image.sizeInBytes() if isinstance(image, QImage) else 0)

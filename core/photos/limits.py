"""How large a file may be, and how much memory all decoding threads may hold together."""

import os
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from core.cores import usable_cores
from core.photos.records import UnreadablePhotoError

MB = 1_000_000
MAX_PIXELS = 300_000_000
MAX_FILE_BYTES = 1000 * MB
MAX_SIDECAR_BYTES = 16 * MB
# What decoding one picture may need, its file included.
MAX_DECODE_BYTES = 2000 * MB


class Budget:
    """Memory shared between threads, first come first served. An oversize job runs alone."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._free = capacity
        self._queue = threading.Lock()
        self._returned = threading.Condition()

    @contextmanager
    def reserve(self, amount: int) -> Iterator[None]:
        amount = min(amount, self._capacity)
        # Waiting inside the queue's lock keeps a stream of small jobs from starving a large one.
        with self._queue, self._returned:
            self._returned.wait_for(lambda: self._free >= amount)
            self._free -= amount
        try:
            yield
        finally:
            with self._returned:
                self._free += amount
                self._returned.notify()


# Each core has room for an ordinary photo. Files are always reserved before pixels, so the two
# budgets cannot deadlock.
_CORES = usable_cores()
_FILES = Budget(max(200, 32 * _CORES) * MB)
_PIXELS = Budget(max(300, 64 * _CORES) * MB)


@contextmanager
def photo_bytes(path: str) -> Iterator[bytes]:
    """The whole file, counted against the budget until the block ends."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise UnreadablePhotoError("Not an ordinary file")
    if status.st_size == 0:
        raise UnreadablePhotoError("The file is empty")
    if status.st_size > MAX_FILE_BYTES:
        raise UnreadablePhotoError(
            f"The file is too large: {status.st_size / MB:,.0f} MB, "
            f"and the limit is {MAX_FILE_BYTES // MB:,} MB"
        )
    with _FILES.reserve(status.st_size):
        with open(path, "rb") as file:
            data = file.read()
        yield data


@contextmanager
def room_to_decode(size: tuple[int, int], bytes_per_pixel: float, data: bytes) -> Iterator[None]:
    """Wait until there is memory for a picture, or refuse it if it is past the limits."""
    pixels = size[0] * size[1]
    limit = min(MAX_PIXELS, (MAX_DECODE_BYTES - len(data)) / bytes_per_pixel)
    if pixels > limit:
        raise too_many_pixels(limit)
    with _PIXELS.reserve(round(pixels * bytes_per_pixel)):
        yield


def too_many_pixels(limit: float = MAX_PIXELS) -> UnreadablePhotoError:
    return UnreadablePhotoError(
        f"The picture is too large: the limit for such a file is {limit / 1e6:.0f} megapixels"
    )

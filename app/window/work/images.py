"""The pictures on screen: thumbnails, sharp views of originals, and close-ups of faces."""

import io
from collections.abc import Iterable

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from app.window.work.image_cache import ImageCache, Wish
from app.window.work.tasks import Tasks
from core.errors import KeepsakeError
from core.library import Library
from core.vision.records import Face

# Few sizes, so that resizing the window seldom loads a thumbnail again.
_THUMBNAIL_EDGES = (96, 128, 160, 200, 256, 320, 400, 512, 640, 800, 1024)
_SOFTEST_ENLARGEMENT = 1.2
# Covers 100-megapixel cameras. Anything larger is enlarged from this size, to bound memory.
FULL_SIZE_EDGE = 12_000
_CLOSE_UP_SOURCE_EDGE = 3000
_CLOSE_UP_MARGIN = 1.35
_STRIP_ROWS = 128


class Images:
    def __init__(self, library: Library, tasks: Tasks) -> None:
        self._library = library
        self.thumbnails = ImageCache(tasks, self._thumbnail, megabytes=80, workers=2)
        # Thumbnails for large tiles and dense screens, which the stored ones would leave soft.
        self.enlargements = ImageCache(tasks, self._original, megabytes=96, workers=1)
        self.originals = ImageCache(tasks, self._original, megabytes=200, workers=2)

    def small(
        self, viewer: object, wishes: list[Wish], ahead: Iterable[Wish] = ()
    ) -> list[QImage | None]:
        """The best thumbnails in memory. Better ones follow, announced by the caches."""
        images: list[QImage | None] = []
        soft = []
        for wish in wishes:
            image = self.thumbnails.get(wish)
            if image and max(image.width(), image.height()) * _SOFTEST_ENLARGEMENT < wish.width:
                soft.append(wish)
                image = self.enlargements.get(wish) or image
            images.append(image or self.thumbnails.any_size(wish.photo_id))
        self.thumbnails.want(viewer, [*wishes, *ahead])
        self.enlargements.want(viewer, soft)
        return images

    def forget_failures(self) -> None:
        for cache in (self.thumbnails, self.enlargements, self.originals):
            cache.forget_failures()

    def close_ups(self, photo_id: int, most: int, edge: int) -> list[tuple[Face, QImage]]:
        """The largest faces, from left to right. This waits on the disk."""
        found = self._library.store.photos.table_of([photo_id], style=False).faces
        faces = sorted((found[0] or ())[:most]) if found else []
        if not faces:
            return []
        picture = self._open(photo_id, _CLOSE_UP_SOURCE_EDGE)
        return [(face, _to_qt(_close_up(picture, face, edge))) for face in faces]

    def _thumbnail(self, wish: Wish) -> QImage:
        jpeg = self._library.thumbnail(wish.photo_id)
        if jpeg is None:
            raise KeepsakeError("The original cannot be reached")
        return _fitted(Image.open(io.BytesIO(jpeg)), wish)

    def _original(self, wish: Wish) -> QImage:
        return _fitted(self._open(wish.photo_id, max(wish.width, wish.height)), wish)

    def _open(self, photo_id: int, long_edge: int) -> Image.Image:
        from core.photos.decode import open_picture

        failure = KeepsakeError("The original is no longer in the library")
        for file in self._library.store.photos.files_of([photo_id]).get(photo_id, []):
            try:
                return open_picture(file.path, long_edge)
            except KeepsakeError as error:
                failure = error
        raise failure


def thumbnail_wish(photo_id: int, size: QSize) -> Wish:
    """For a thumbnail that will be drawn at `size`, in device pixels."""
    longer = max(size.width(), size.height())
    edge = next((edge for edge in _THUMBNAIL_EDGES if edge >= longer), _THUMBNAIL_EDGES[-1])
    return Wish(photo_id, edge, edge)


def _fitted(picture: Image.Image, wish: Wish) -> QImage:
    picture.thumbnail((wish.width, wish.height), Image.Resampling.BICUBIC)
    return _to_qt(picture)


def _close_up(picture: Image.Image, face: Face, edge: int) -> Image.Image:
    width, height = picture.size
    side = min(max(face.width * width, face.height * height) * _CLOSE_UP_MARGIN, width, height)
    left = min(max(0, (face.x + face.width / 2) * width - side / 2), width - side)
    top = min(max(0, (face.y + face.height / 2) * height - side / 2), height - side)
    box = left, top, min(width, left + side), min(height, top + side)
    return picture.resize((edge, edge), Image.Resampling.BICUBIC, box)


def _to_qt(picture: Image.Image) -> QImage:
    """In the format that Qt paints fastest, and in strips: each copy holds the interpreter."""
    width, height = picture.size
    image = QImage(width, height, QImage.Format.Format_RGB32)
    pixels = memoryview(image.bits())
    for top in range(0, height, _STRIP_ROWS):
        strip = picture.crop((0, top, width, min(height, top + _STRIP_ROWS))).convert("RGBA")
        pixels[top * width * 4 : (top + strip.height) * width * 4] = strip.tobytes("raw", "BGRA")
    return image

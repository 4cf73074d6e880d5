"""Queries as embeddings."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.errors import KeepsakeError
from core.memory import give_back
from core.photos.records import PhotoFiles, SourceFile, UnreadablePhotoError
from core.vision.image_encoder import ImageEncoder
from core.vision.models import Models
from core.vision.records import Floats
from core.vision.text_encoder import TextEncoder

if TYPE_CHECKING:
    from PIL.Image import Image

# One for all profiles, loaded once however many threads ask at the same time.
_text_encoder = lru_cache(1)(TextEncoder)
_loading = threading.Lock()


@lru_cache(256)
def embedding_of(models: Models, text: str) -> Floats:
    """Remembered, so that changing a filter or deleting a letter costs no inference."""
    with _loading:
        encoder = _text_encoder(models)
    return np.asarray(encoder.encode([text])[0])


def embedding_of_picture(models: Models, source: "Path | Image") -> Floats:
    """Just as a scan would find it. The image tower is let go again: examples are rare."""
    from core.photos.load import load_photo
    from core.vision.pyramid import Pyramid

    if isinstance(source, Path):
        try:
            source = load_photo(PhotoFiles(SourceFile(str(source), 0, 0))).image
        except UnreadablePhotoError as error:
            raise KeepsakeError(f"{source} cannot be used as an example. {error}.") from error
    embedding: Floats = ImageEncoder(models).encode(Pyramid(source).square)[0]
    give_back()
    return embedding

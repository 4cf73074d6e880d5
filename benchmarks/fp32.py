"""SigLIP 2 at full precision, as the yardstick for speed and accuracy.

The graphs are kept beside the model cache. The published weights are taken from
KEEPSAKE_MODELS, or else downloaded once.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from core import durable
from core.locations import model_cache
from core.progress import Progress
from core.vision import hub, towers
from core.vision.checkpoint import Checkpoint
from core.vision.models import IMAGE_TOWER, Models

FOLDER = model_cache().with_name("benchmarks")


@cache
def checkpoint() -> Checkpoint:
    return Checkpoint(Models(FOLDER).original(hub.WEIGHTS, Progress()))


def image_tower() -> Path:
    """`pixel_values` (see `core.vision.image_encoder.pixel_values`) → `embedding`, `style`."""
    return _cached("fp32-image.onnx", lambda: towers.image_tower(checkpoint()))


def text_tower() -> Path:
    """`tokens` (texts × 64 × 768, rows of the token table) → `embedding`."""
    return _cached("fp32-text.onnx", lambda: towers.text_tower(checkpoint(), int8=False))


def models() -> Models:
    """The product's models, but for an exact image tower."""
    usual = Models()
    usual.prepare()
    _cached(f"models/{IMAGE_TOWER}", image_tower().read_bytes)
    return Models(FOLDER / "models", [usual.cache, *usual.folders])


def _cached(name: str, build: Callable[[], bytes]) -> Path:
    path = FOLDER / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with durable.replacing(path) as file:
            file.write(build())
    return path

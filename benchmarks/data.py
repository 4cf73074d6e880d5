"""The public data, analysed by the product itself and kept between runs."""

import hashlib
import os
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from benchmarks import fp32
from core.library import Library
from core.store.table import PhotoTable
from core.vision.models import ENCODER_VERSION

ROOT = Path(__file__).parents[1]
SHARED_DATA = ROOT.parent / "shared" / "data"
CACHE = user_cache_path("keepsake-benchmarks", appauthor=False, ensure_exists=True)

os.environ.setdefault("KEEPSAKE_MODELS", str(SHARED_DATA.parent / "models"))


def library_of(folder: Path, *, exact: bool = False) -> Path:
    """A library that holds just this folder. Copy it before making decisions in it.

    With `exact`, its photos are analysed by the fp32 image tower.
    """
    if not folder.is_dir():
        raise SystemExit(f"This needs the public photos in {folder}.")
    key = hashlib.sha256(bytes(folder.resolve())).hexdigest()[:8]
    place = CACHE / ENCODER_VERSION / f"{folder.name}-{key}{'-fp32' * exact}"
    models = fp32.models() if exact else None
    place.mkdir(parents=True, exist_ok=True)
    with FileLock(place / "scan.lock"), Library(place, models=models) as library:
        library.scan(*library.add([folder]))
    return place


def analysed(folder: Path) -> PhotoTable:
    """In path order, with one row for files that hold the same picture."""
    with Library(library_of(folder)) as library:
        return library.store.photos.table()

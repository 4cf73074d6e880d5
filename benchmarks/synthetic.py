"""Synthetic libraries of any size, for timing only.

Real analyses of public photos are varied with noise and laid out as trips, events and bursts.
Each row has a thumbnail and an empty file on disk that a rescan finds unchanged.
"""

import os
import shutil
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from filelock import FileLock

from benchmarks.data import CACHE, SHARED_DATA, library_of
from core.library import Library
from core.photos.records import Metadata, PhotoFiles, SourceFile
from core.scanning import signatures
from core.store.findings import Finding
from core.store.photos import PhotoFile
from core.vision.models import ENCODER_VERSION
from core.vision.records import Analysis, Quality

_FOLDER_SIZE = 500
_PLACES = ((48.86, 2.35), (37.77, -122.42), (35.68, 139.69), (52.52, 13.40), (-33.87, 151.21))


def synthetic_library(count: int) -> Path:
    """A library with one collection of `count` photos. Copy it before making decisions in it."""
    place = CACHE / ENCODER_VERSION / f"synthetic-{count}"
    place.parent.mkdir(exist_ok=True)
    with FileLock(f"{place}.lock"):
        if not (place / "finished").exists():
            shutil.rmtree(place, ignore_errors=True)
            _build(place / "library", place / "Synthetic", count)
            (place / "finished").touch()
    return place / "library"


def _build(folder: Path, photos: Path, count: int) -> None:
    with Library(library_of(SHARED_DATA / "scenes" / "photos")) as source:
        real = source.store.photos.table()
        thumbnails = [source.thumbnail(photo_id) for photo_id in real.ids.tolist()]
    random = np.random.default_rng(count)

    def varied(vector, amount):
        moved = vector + random.standard_normal(len(vector), np.float32) * amount / 27.7
        return moved / np.linalg.norm(moved)

    taken, row, scene = datetime(2010, 1, 1), 0, None
    with Library(folder) as library:
        for start in range(0, count, _FOLDER_SIZE):
            trip = photos / f"Trip {start // _FOLDER_SIZE:03}"
            trip.mkdir(parents=True)
            lat, lon = _PLACES[random.integers(len(_PLACES))]
            taken += timedelta(days=20)
            findings, pictures = [], {}
            for number in range(start, min(start + _FOLDER_SIZE, count)):
                if scene and random.random() < 0.3:
                    taken += timedelta(seconds=1)
                else:
                    taken += timedelta(hours=9 if random.random() < 0.04 else random.random() / 10)
                    row = int(random.integers(len(real)))
                    scene = Analysis(
                        varied(real.embedding[row], 0.5),
                        varied(real.style[row], 0.3),
                        Quality(*real.quality[row].tolist()),
                        real.faces[row],
                        int(random.integers(2**64, dtype=np.uint64)),
                    )
                path = trip / f"IMG_{number:06}.jpg"
                path.touch()
                file = PhotoFile(
                    int(random.integers(2**63)),
                    SourceFile(str(path), 0, os.stat(path).st_mtime_ns),
                    random.bytes(32).hex(),
                    (),
                    int(real.width[row]),
                    int(real.height[row]),
                    Metadata(taken.replace(microsecond=0), lat=lat, lon=lon, camera="Synthetic"),
                )
                frame = replace(scene, embedding=varied(scene.embedding, 0.1))
                findings.append(Finding(file, signatures.of_photo(PhotoFiles(file.source)), frame))
                pictures[file.photo_id] = thumbnails[row]
            library.store.findings.add(findings, ENCODER_VERSION)
            library.store.thumbnails.put(pictures)
        library.scan(*library.add([photos]))

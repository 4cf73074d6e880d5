"""The labelled Flickr photos, in halves, with simulated users.

Search was tuned on the half called "tuning". Figures are reported on the other.
"""

import csv
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.data import SHARED_DATA, library_of
from core.library import Library
from core.store.findings import Finding
from core.store.marks import Decision, Field
from core.store.profiles import Profile
from core.store.revisions import Revision
from core.vision.models import ENCODER_VERSION, Models

FOLDER = SHARED_DATA / "search" / "interests"
HALVES = ("tuning", "held-out")
BROAD = {
    "animal": "antlers bear birds cat dog fish horses tiger whales zebra".split(),  # noqa: SIM905
    "vehicle": ["boats", "cars", "plane", "train"],
    "plant": ["flowers", "leaf", "tree"],
    "city": ["alley", "sign", "tower", "window"],
}
MODELS = Models()

_LIKED_KINDS, _PHOTOS_OF_EACH, _PHOTOS_AT_RANDOM = 3, 8, 12


@dataclass(frozen=True)
class Photo:
    path: str
    kinds: tuple[str, ...]
    tags: tuple[str, ...]


@dataclass(frozen=True)
class User:
    profile: Profile
    likes: frozenset[str]


def photos_of(half: str) -> list[Photo]:
    """Every other photo of each category."""
    with (FOLDER / "labels.csv").open(encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["photo"])
    photos = [
        Photo(
            str((FOLDER / "photos" / row["photo"]).resolve()),
            tuple(row["categories"].split()),
            tuple(row["tags"].split()),
        )
        for row in rows
    ]
    return [each for group in by_kind(photos).values() for each in group[HALVES.index(half) :: 2]]


def by_kind(photos: Sequence[Photo]) -> dict[str, list[Photo]]:
    kinds = sorted({photo.kinds[0] for photo in photos})
    return {kind: [photo for photo in photos if photo.kinds[0] == kind] for kind in kinds}


@contextmanager
def library_with(photos: Sequence[Photo], *, tags: bool) -> Iterator[Library]:
    """A scratch library of just these photos, with or without their owners' tags as keywords."""
    wanted = {photo.path: photo for photo in photos}
    with TemporaryDirectory() as scratch:
        for database in library_of(FOLDER / "photos").glob("*.sqlite*"):
            shutil.copy(database, scratch)
        with Library(Path(scratch), models=MODELS) as library:
            files, findings = library.store.photos.files(), library.store.findings
            findings.forget_files(file.path for file in files if file.path not in wanted)
            tagged = [
                replace(file, metadata=replace(file.metadata, keywords=wanted[file.path].tags))
                for file in files
                if tags and file.path in wanted
            ]
            findings.add([Finding(file, b"", None) for file in tagged], ENCODER_VERSION)
            yield library


def simulate(
    library: Library, photos: Sequence[Photo], count: int, seed: int
) -> tuple[list[User], list[Photo]]:
    """Users who have kept a history, and the photos that are in nobody's history."""
    random = np.random.default_rng(seed)
    ids = {path: photo_id for photo_id, path in library.store.photos.paths()}
    pools, searched = {}, []
    for kind, group in by_kind(photos).items():
        shuffled = [group[n] for n in random.permutation(len(group))]
        pools[kind] = [ids[photo.path] for photo in shuffled[:_PHOTOS_OF_EACH]]
        searched += shuffled[_PHOTOS_OF_EACH:]
    users = []
    for number in range(count):
        likes = random.choice(list(pools), _LIKED_KINDS, replace=False).tolist()
        kept = [each for kind in likes for each in pools[kind]]
        others = [each for kind, pool in pools.items() if kind not in likes for each in pool]
        kept += random.choice(others, _PHOTOS_AT_RANDOM, replace=False).tolist()
        profile = library.store.profiles.create(f"Simulated {number}")
        keeps = [Revision(each, Field.DECISION, Decision.CONFIRMED_KEEP) for each in kept]
        library.store.revisions.record(profile, "Done", keeps)
        users.append(User(profile, frozenset(likes)))
    return users, searched


def average_precision(relevant: np.ndarray) -> float:
    """`relevant` says, in ranked order, which results are right."""
    return float((np.cumsum(relevant) / np.arange(1, len(relevant) + 1))[relevant].mean())

"""Gathering a profile's labels from the library, and keeping its taste up to date."""

import hashlib
import threading
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.curation import frames
from core.curation.arrays import are_among
from core.curation.cache import Cache
from core.curation.features import features_of
from core.curation.general import shipped_general
from core.curation.grouping import group
from core.curation.judgement import JUDGEMENTS
from core.curation.lessons import Lessons, frame_preferences, lessons_of, targets_of, weights_of
from core.curation.parallel import unthreaded_algebra
from core.curation.process import Posterior, Settings, Taste, leaning, learn
from core.curation.taste_file import imported_lessons
from core.curation.verdicts import verdicts_of
from core.store.marks import Marks
from core.store.profiles import Profile
from core.store.selections import Selections
from core.store.store import Store
from core.store.table import Ids
from core.store.tastes import Tastes
from core.vision.models import ENCODER_VERSION
from core.vision.records import Floats

# Files on either side of a labelled one that are read with it, to find the burst it is in.
_NEIGHBOURS = 6
_FEWEST_TO_BORROW = 5
# These bound the time and memory of retraining, however large the library.
_MOST_READ = 25_000
_MOST_BORROWED = 3000
_RUN = 50


@dataclass(frozen=True, eq=False)
class Learned(Posterior):
    frame_weights: Floats
    key: np.ndarray  # text that changes whenever anything it was learned from does

    @property
    def taste(self) -> Taste:
        return Taste(shipped_general(), self)


class _Labels(NamedTuple):
    marks: Marks
    labelled: Ids
    read: list[int]  # those that have a label, among their neighbours


class Trainer:
    """May be shared between threads."""

    def __init__(self, store: Store, profile: Profile) -> None:
        self._store = store
        self._profile = profile
        self._cache = Cache(store)
        self._lock = threading.Lock()
        self._learned: Learned | None = None
        self._seen: object = None  # the state of the library when `_learned` was last checked

    def newest(self) -> Learned:
        """Retrains only if a label has changed, in this process or another."""
        store = self._store
        with self._lock:
            state = store.revisions.latest(), Tastes(store.database).all()
            seen = state, store.photos.generation()
            if self._learned is None or self._seen != seen:
                labels = _labelled(store, self._profile, with_files=True)
                key = self._key(state, labels)
                learned = self._learned or self._cache.read(Learned, self._profile.id)
                if learned is None or str(learned.key) != key:
                    learned = self._train(key, labels)
                    self._cache.write(learned, self._profile.id)
                self._learned, self._seen = learned, seen
            return self._learned

    def _key(self, state: object, labels: _Labels) -> str:
        """A scan matters only if it changes a rating, or what is read for the labels."""
        rated = sorted(self._store.photos.judged(), key=repr)
        program = ENCODER_VERSION, Settings(), frames.TRAITS, JUDGEMENTS
        digest = hashlib.sha256(repr((state, rated, labels.read, program)).encode())
        digest.update(shipped_general().weights.tobytes())
        return digest.hexdigest()

    @unthreaded_algebra()
    def _train(self, key: str, labels: _Labels) -> Learned:
        store, general = self._store, shipped_general()
        lessons, preferences = _lessons(store, self._profile, labels)
        theirs = [
            gather(store, other, with_files=False)[0]
            for other in store.profiles.all()
            if other.id != self._profile.id
        ]
        leanings = [
            leaning(general, each)
            for each in (*theirs, *imported_lessons(store))
            if len(each) >= _FEWEST_TO_BORROW
        ]
        taste = learn(general, lessons, np.column_stack(leanings) if leanings else None)
        return Learned(
            **taste.posterior.arrays(),
            frame_weights=frames.learn_weights(preferences),
            key=np.array(key),
        )


def gather(store: Store, profile: Profile, *, with_files: bool = True) -> tuple[Lessons, Floats]:
    """A profile's lessons, and its preferences between frames.

    `with_files` adds the stars and picks in the files, which belong to every profile.
    """
    return _lessons(store, profile, _labelled(store, profile, with_files))


def _lessons(store: Store, profile: Profile, labels: _Labels) -> tuple[Lessons, Floats]:
    marks, labelled, read = labels
    table = store.photos.table_of(read)
    grouping = group(table, marks.stacks)
    features = features_of(table, grouping)
    stack = grouping.bursts.stack
    traits = frames.traits_of(table, features, stack, shipped_general().looks(features))
    target = targets_of(table, marks)
    target[~are_among(table.ids, labelled)] = np.nan
    shown = are_among(table.ids, Selections(store.database).highlighted(profile))
    corrections = are_among(table.ids, marks.decisions) & (shown != (target > 0.5)) & shown.any()
    weight = weights_of(target, grouping.event, corrections)
    merit = frames.merit_of(traits, grouping.bursts.lesser_copy)
    lessons = lessons_of(table.ids, features, stack, merit, target, weight)
    shots = ~grouping.bursts.lesser_copy
    verdicts, by_default = verdicts_of(table, marks, np.flatnonzero(shots))
    return lessons, frame_preferences(traits[shots], stack[shots], verdicts, by_default)


def _labelled(store: Store, profile: Profile, with_files: bool) -> _Labels:
    marks = store.revisions.marks(profile)
    rated = [photo_id for photo_id, _, _ in store.photos.judged()] if with_files else []
    labelled = np.sort(np.fromiter({*marks.decisions, *marks.stars, *rated}, np.int64))
    everything = np.array(store.photos.ids() if len(labelled) else [], np.int64)
    places = np.flatnonzero(are_among(everything, labelled))
    near = np.zeros(len(everything), bool)
    for step in range(-_NEIGHBOURS, _NEIGHBOURS + 1):
        near[(places + step).clip(0, len(everything) - 1)] = True
    # A photo whose file has gone still teaches.
    gone = labelled[~are_among(labelled, everything)]
    read = np.concatenate([everything[near], gone])
    most = _MOST_READ if with_files else _MOST_BORROWED
    return _Labels(marks, labelled, _sampled(read, marks, most))


def _sampled(read: Ids, marks: Marks, most: int) -> list[int]:
    """Whole runs of files, so that bursts stay whole; those with decisions by hand come first."""
    if len(read) > most:
        run = np.arange(len(read)) // _RUN
        by_hand = [each for each, decision in marks.decisions.items() if decision.by_hand]
        draw = np.random.default_rng(0).random(run[-1] + 1)
        draw += np.bincount(run, weights=are_among(read, by_hand)) > 0
        read = read[np.isin(run, np.argsort(-draw)[: most // _RUN])]
    return list(read.tolist())

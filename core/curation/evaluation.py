"""The protocol of Fu and others: precision at 20% after learning from 0 to 4 collections."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from core.curation import frames
from core.curation.amount import DEFAULT_AMOUNT
from core.curation.arrays import Flags, any_in_group
from core.curation.general import General, shipped_general
from core.curation.labels_file import Label
from core.curation.learner import Learner, Scorer
from core.curation.lessons import Lessons, lessons_of
from core.curation.panel import Album, Choice, Panel, Votes, photos_of
from core.curation.process import learn
from core.curation.ranking import rank
from core.curation.selection import priority, select
from core.curation.svm import learn_svm
from core.progress import Progress
from core.vision.records import Floats

KEEPSAKE, STANDALONE = "keepsake", "svm-standalone"
COLLABORATIVE, USER_AGNOSTIC = "svm-collaborative", "svm-user-agnostic"
METHODS = (KEEPSAKE, STANDALONE, COLLABORATIVE, USER_AGNOSTIC)

_ROTATIONS = 5


class Result(NamedTuple):
    method: str
    k: int
    precision: float  # the mean over people
    std: float  # over people
    gain: float | None  # relative to one collection fewer


@dataclass(frozen=True, eq=False)
class _Start:
    """What is known before the first of a person's collections."""

    general: General
    consensus: Lessons | None


def people_to_test(collections: Mapping[str, Sized], most: int | None = None) -> list[str]:
    """People with five collections, or as many as anyone has; at `most` so many, evenly spaced."""
    needed = min(max(map(len, collections.values())), _ROTATIONS)
    people = sorted(person for person, theirs in collections.items() if len(theirs) >= needed)
    count = min(most or len(people), len(people))
    return [people[place * len(people) // count] for place in range(count)]


def labels_to_test(labels: Sequence[Label], most: int | None = None) -> list[Label]:
    collections = defaultdict(set)
    for label in labels:
        collections[label.user].add(label.collection)
    people = set(people_to_test(collections, most))
    return [label for label in labels if label.user in people]


def seen_by_shipped_model(panel: Panel) -> int:
    """How many of the panel's photos the shipped general model was fitted on."""
    photos = photos_of(choice for choices in panel.values() for choice in choices)
    return int(np.isin(photos, shipped_general().fitted_on).sum())


def evaluate(
    panel: Panel,
    others: Votes | None = None,
    methods: Sequence[str] = METHODS,
    progress: Progress | None = None,
    fit: Callable[[Votes], General] = Votes.general,
) -> list[Result]:
    """Everyone in `panel` must be among the `people_to_test`.

    With `others`, the general model is fitted to them afresh for each person, without that
    person's photos and whoever labelled those. Without, it is the shipped model, and the two
    methods that start from other people's labels are left out.
    """
    progress = progress or Progress()
    cohorts = defaultdict(list)
    for person, choices in panel.items():
        cohorts[photos_of(choices).tobytes()].append(person)
    precisions: dict[tuple[str, int], list[float]] = defaultdict(list)
    done, start = 0, None
    for people in cohorts.values():
        if others:
            apart = others.without(photos_of(panel[people[0]]))
            if not (start and np.array_equal(apart.ids, start.general.fitted_on)):
                start = _Start(fit(apart), apart.consensus())
        trial = _Trial(start or _Start(shipped_general(), None), panel)
        for person in people:
            progress.report("Evaluating", done, len(panel))
            for method in methods:
                for k, precision in trial.run(method, person, progress):
                    precisions[method, k].append(precision)
            done += 1
    means = {key: float(np.mean(values)) for key, values in precisions.items()}
    return [
        Result(
            method,
            k,
            mean,
            float(np.std(precisions[method, k])),
            mean / before - 1 if (before := means.get((method, k - 1))) else None,
        )
        for (method, k), mean in means.items()
    ]


class _Trial:
    """For people who labelled the same photos. It remembers whatever they can share."""

    def __init__(self, start: _Start, panel: Panel) -> None:
        self._start = start
        self._panel = panel
        self._merits: dict[Album, Floats] = {}
        self._shared: dict[tuple[str, tuple[Choice, ...]], Scorer] = {}

    def run(self, method: str, person: str, progress: Progress) -> Iterator[tuple[int, float]]:
        own = self._panel[person]
        if method in (COLLABORATIVE, USER_AGNOSTIC) and self._start.consensus is None:
            return
        for k in range(int(method == STANDALONE), min(len(own), _ROTATIONS)):
            precisions = []
            for turn in range(min(len(own), _ROTATIONS) if k else 1):
                progress.checkpoint()
                first = turn * len(own) // min(len(own), _ROTATIONS)
                turned = own[first:] + own[:first]
                taught, tested = turned[:k], turned[k:]
                if method == USER_AGNOSTIC:
                    taught = self._borrowed(person, tested, k, turn)
                if len(taught) < k:
                    return
                scorer = self._scorer(method, tuple(taught), own[0])
                precisions += [self._precision(scorer, choice) for choice in tested]
            yield k, float(np.mean(precisions))

    def _borrowed(self, person: str, tested: list[Choice], k: int, turn: int) -> list[Choice]:
        """Other people's collections at random, but none that holds a photo under test.

        Everyone draws in the same order, so most of these models are fitted only once.
        """
        pool = [(each, choice) for each, choices in self._panel.items() for choice in choices]
        hidden = set(photos_of(tested).tolist())
        drawn: dict[Album, Choice] = {}
        for place in np.random.default_rng(turn).permutation(len(pool)).tolist():
            owner, choice = pool[place]
            if len(drawn) == k:
                break
            if owner != person and hidden.isdisjoint(choice.album.table.ids.tolist()):
                drawn.setdefault(choice.album, choice)
        return list(drawn.values())

    def _scorer(self, method: str, taught: tuple[Choice, ...], any_choice: Choice) -> Scorer:
        if (method, taught) in self._shared:
            return self._shared[method, taught]
        general, consensus = self._start.general, self._start.consensus
        learner: Learner = (
            partial(learn, general)
            if method == KEEPSAKE
            else partial(learn_svm, general, start=None if method == STANDALONE else consensus)
        )
        none = self._lessons(any_choice).take(slice(0))
        scorer = learner(Lessons.join([none, *map(self._lessons, taught)]))
        if not taught or (method == USER_AGNOSTIC and len(self._shared) < 100):
            self._shared[method, taught] = scorer
        return scorer

    def _lessons(self, choice: Choice) -> Lessons:
        album, target = choice.album, choice.selected.astype(np.float32)
        stack = album.grouping.bursts.stack
        return lessons_of(
            album.table.ids, album.features, stack, self._merit(album), target, np.ones_like(target)
        )

    def _precision(self, scorer: Scorer, choice: Choice) -> float:
        """As in the paper, a burst counts as selected if any of its frames is."""
        album = choice.album
        wanted = any_in_group(album.grouping.bursts.stack, choice.selected)
        return float(wanted[self._suggested(scorer, album)].mean())

    def _suggested(self, scorer: Scorer, album: Album) -> Flags:
        ids, features, bursts = album.table.ids, album.features, album.grouping.bursts
        unsaid = np.zeros(len(ids), np.int8)
        scores = scorer.score(features)
        ranking = rank(ids, features, album.grouping, scores, self._merit(album), unsaid)
        order = priority(ranking, bursts, unsaid)
        return select(order, bursts, unsaid == 0, DEFAULT_AMOUNT.of(len(ids)))

    def _merit(self, album: Album) -> Floats:
        if album not in self._merits:
            bursts = album.grouping.bursts
            looks = self._start.general.looks(album.features)
            traits = frames.traits_of(album.table, album.features, bursts.stack, looks)
            self._merits[album] = frames.merit_of(traits, bursts.lesser_copy)
        return self._merits[album]


def table_of(results: Sequence[Result]) -> list[str]:
    """The paper's Table 1, as the lines of a Markdown table."""
    steps = sorted({result.k for result in results})
    cells = {
        (result.method, result.k): f"{result.precision:.3f} ± {result.std:.3f}"
        + ("" if result.gain is None else f" ({result.gain:+.1%})")
        for result in results
    }
    rows = [["P@20% (gain)", *(f"k = {k}" for k in steps)]] + [
        [method, *(cells.get((method, k), "-") for k in steps)]
        for method in dict.fromkeys(result.method for result in results)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]

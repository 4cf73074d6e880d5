"""MAP of personalised search with simulated users, and the paper's plots.

python -m benchmarks.search_interests [--half tuning] [--plots]
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from benchmarks.data import ROOT
from benchmarks.search_data import (
    BROAD,
    HALVES,
    MODELS,
    Photo,
    User,
    average_precision,
    by_kind,
    library_with,
    photos_of,
    simulate,
)
from core.library import Library
from core.search import history, ranking
from core.search.answers import answer
from core.search.catalogue import Catalogue
from core.search.encoding import embedding_of
from core.search.interests import Interests
from core.search.marked import Marked
from core.search.records import Filters, Query
from core.search.searcher import Searcher
from core.search.topics import TopicModel, Topics
from core.search.users import user_profile

USERS, SPLITS = 60, 3
WEIGHTS = np.linspace(0, 1, 11)
TOPIC_COUNTS = (5, 10, 20, 30, 40, 50, 70, 100)

Ranker = Callable[[User, str], np.ndarray]  # rows of the library, best first
Scores = dict[str, list[float]]


class Trial:
    """One split of the photos into histories and searched photos, with its own users."""

    def __init__(self, library: Library, photos: Sequence[Photo], seed: int) -> None:
        self.users, searched = simulate(library, photos, USERS, seed)
        self._store, self._seed = library.store, seed
        self._catalogue = catalogue = Catalogue(library.store)
        self._filters = Filters(tuple(photo.path for photo in searched))
        self._limit = len(searched)
        kinds = {photo.path: photo.kinds for photo in photos}
        paths = catalogue.table.paths
        self._is = {kind: np.array([kind in kinds[p] for p in paths]) for kind in by_kind(photos)}
        self._searchers = {u: Searcher(library.store, MODELS, u.profile) for u in self.users}
        self._plain: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def scores(self, rank: Ranker) -> Scores:
        """Average precisions, under "broad", under each broad query, and under "specific"."""
        scores: Scores = defaultdict(list)
        for user in self.users:
            for text, kinds in BROAD.items():
                if liked := user.likes.intersection(kinds):
                    right = np.any([self._is[kind] for kind in liked], axis=0)
                    scores[text].append(average_precision(right[rank(user, text)]))
                    scores["broad"].append(scores[text][-1])
            for kind in self._is.keys() - user.likes:
                scores["specific"].append(average_precision(self._is[kind][rank(user, kind)]))
        return scores

    def default(self, user: User, text: str) -> np.ndarray:
        return self._searchers[user].search(self._query(text)).rows

    def plain(self, user: User, text: str) -> np.ndarray:
        if text not in self._plain:
            found = self._searchers[user].search(self._query(text, personal=0))
            self._plain[text] = found.rows, found.scores
        return self._plain[text][0]

    def fitted(self, count: int | None = None) -> dict[User, tuple[Marked, Interests]]:
        """What the searcher builds for each user, here with a chosen number of topics."""
        table, store = self._catalogue.table, self._store
        topics = Topics.of(TopicModel.fit(table, {}, topics=count), table, {})
        marked = [Marked(self._catalogue, store.revisions.marks(u.profile)) for u in self.users]
        pairs = list(zip(self.users, marked, strict=True))
        liked = np.stack([history.liked_by(store, u.profile, m, topics) for u, m in pairs])
        return {
            user: (m, Interests(topics, user_profile(np.roll(liked, -n, 0), topics.sizes), [], m))
            for n, (user, m) in enumerate(pairs)
        }

    def gated(self, fitted: dict, user: User, text: str) -> np.ndarray:
        return answer(self._query(text), embedding_of(MODELS, text), *fitted[user]).rows

    def equation_6(self, fitted: dict, mu: float, rho: float, user: User, text: str) -> np.ndarray:
        rows, interests = self.plain(user, text), fitted[user][1]
        interest = interests.topics.photos.spread(ranking.topic_interest(interests.user, rho))
        scores = ranking.equation_6(self._plain[text][1], interest[rows], mu)
        return rows[np.argsort(-scores, kind="stable")]

    def _query(self, text: str, **options: float) -> Query:
        return Query(text, filters=self._filters, limit=self._limit, **options)


def trials(half: str, *, tags: bool, splits: int = SPLITS) -> Iterator[Trial]:
    photos = photos_of(half)
    for split in range(splits):
        with library_with(photos, tags=tags) as library:
            yield Trial(library, photos, seed=100 * HALVES.index(half) + split)


def table(half: str) -> None:
    print(f"MAP on the {half} half, {SPLITS} splits of {USERS} simulated users\n")
    print(f"| Tags | Ranking | Broad | × plain | Specific | − plain | {' | '.join(BROAD)} |")
    print("|---" * (6 + len(BROAD)) + "|")
    for tags in (True, False):
        pooled: dict[str, Scores] = defaultdict(lambda: defaultdict(list))
        for trial in trials(half, tags=tags):
            paper = partial(trial.equation_6, trial.fitted(), ranking.PAPER_MU, ranking.PAPER_RHO)
            rankers = {"`--plain`": trial.plain, "Equation 6": paper, "Default": trial.default}
            for name, rank in rankers.items():
                for key, values in trial.scores(rank).items():
                    pooled[name][key] += values
        means = {name: {k: np.mean(v) for k, v in each.items()} for name, each in pooled.items()}
        plain = means["`--plain`"]
        for name, own in means.items():
            print(
                f"| {'yes' if tags else 'no'} | {name} | {own['broad']:.3f} "
                f"| {own['broad'] / plain['broad']:.2f} | {own['specific']:.3f} "
                f"| {own['specific'] - plain['specific']:+.3f} "
                f"| {' | '.join(f'{own[text]:.2f}' for text in BROAD)} |"
            )


def plots(half: str) -> None:
    from matplotlib.figure import Figure

    def means(trial: Trial, rank: Ranker) -> list[float]:
        scores = trial.scores(rank)
        return [np.mean(scores["broad"]), np.mean(scores["specific"])]

    for trial in trials(half, tags=True, splits=1):
        fitted, mu, rho = trial.fitted(), ranking.PAPER_MU, ranking.PAPER_RHO
        by_count = [trial.fitted(count) for count in TOPIC_COUNTS]
        paper = partial(partial, trial.equation_6)
        sweeps = {
            "μ (ρ = 0.4)": (WEIGHTS, [paper(fitted, each, rho) for each in WEIGHTS], None),
            "ρ (μ = 0.6)": (WEIGHTS, [paper(fitted, mu, each) for each in WEIGHTS], None),
            "Number of topics": (
                TOPIC_COUNTS,
                [paper(each, mu, rho) for each in by_count],
                [partial(trial.gated, each) for each in by_count],
            ),
        }
        plain, default = means(trial, trial.plain), means(trial, trial.default)
        figure = Figure(figsize=(11, 6), layout="constrained")
        columns = figure.subplots(2, 3, sharex="col", sharey=True).T
        for column, (label, (x, papers, gated)) in zip(columns, sweeps.items(), strict=True):
            paper_maps = np.array([means(trial, rank) for rank in papers])
            own = np.array([means(trial, rank) for rank in gated] if gated else [default] * len(x))
            for kind, axes in enumerate(column):
                axes.plot(x, own[:, kind], "o-" if gated else "-", ms=4, label="Keepsake")
                axes.plot(x, paper_maps[:, kind], "s-", ms=4, label="Equation 6")
                axes.axhline(plain[kind], color="grey", linestyle="--", label="Plain")
                axes.set_ylim(0, 1)
                axes.grid(alpha=0.25)
            column[1].set_xlabel(label)
        columns[0][0].set_ylabel("MAP, broad queries")
        columns[0][1].set_ylabel("MAP, specific queries")
        figure.legend(
            *columns[0][0].get_legend_handles_labels(), loc="outside upper center", ncols=3
        )
        (ROOT / "docs" / "images").mkdir(parents=True, exist_ok=True)
        figure.savefig(ROOT / "docs" / "images" / "search-map.png", dpi=110)


def main(half: str = "held-out", redraw: bool = False) -> None:
    table(half)
    if redraw:
        plots(half)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--plots", action="store_true", help="also redraw docs/images/")
    options = parser.parse_args()
    main(options.half, options.plots)

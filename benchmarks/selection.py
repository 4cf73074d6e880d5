"""How well suggestions agree with people, beside the paper's SVM. Takes several minutes.

Settings were tuned on OASIS sets 1 and 2, so only sets 3 and 4 and the architecture photos are
tested. The general model is always fitted without the tested set and its raters.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.data import SHARED_DATA, library_of
from core.curation.evaluation import (
    COLLABORATIVE,
    KEEPSAKE,
    STANDALONE,
    Result,
    evaluate,
    people_to_test,
    table_of,
)
from core.curation.general_fit import FAMILIES
from core.curation.labels_file import read_labels
from core.curation.panel import Panel, Votes, panel_of
from core.library import Library

TUNING_SETS, TEST_SETS = ("set1", "set2"), ("set3", "set4")


def analysed_panel(labels: Path, *, exact: bool = False) -> Panel:
    with Library(library_of(labels.parent, exact=exact)) as library:
        return panel_of(read_labels(labels), library.store)


def raters_of(panel: Panel, sets: tuple[str, ...], most: int | None = None) -> Panel:
    theirs = {
        person: choices
        for person, choices in panel.items()
        if Path(choices[0].album.table.paths[0]).name.startswith(sets)
    }
    return {person: theirs[person] for person in people_to_test(theirs, most)}


def in_brief(results: list[Result]) -> str:
    return " / ".join(f"{results[k].precision:.3f}" for k in (0, 1, 4))


def show(title: str, panel: Panel, results: list[Result]) -> None:
    print(f"\n{title}, {len(panel)} raters\n", *table_of(results), sep="\n", flush=True)


def show_lead(*tables: list[Result]) -> None:
    """Keepsake against the better SVM of each set, as the mean of the sets."""

    def mean(methods: tuple[str, ...], k: int) -> float:
        best = [max(r.precision for r in t if r.method in methods and r.k == k) for t in tables]
        return float(np.mean(best))

    print("\n| Mean of both sets | Keepsake | The better SVM | Lead |\n|---|---|---|---|")
    for k in range(5):
        ours, theirs = mean((KEEPSAKE,), k), mean((STANDALONE, COLLABORATIVE), k)
        print(f"| k = {k} | {ours:.3f} | {theirs:.3f} | {ours - theirs:+.3f} |")


def show_families(panels: list[Panel], votes: Votes) -> None:
    print("\n| Features | OASIS, k = 0 / 1 / 4 | Architecture, k = 0 / 1 / 4 |\n|---|---|---|")
    variants = {"All": FAMILIES}
    variants |= {f"Without {name}": {**FAMILIES, name: 0} for name in FAMILIES}
    for name in ("embedding", "style", "concepts", "quality"):
        variants[f"Only {name}"] = {**dict.fromkeys(FAMILIES, 0), name: 1}
    for name, families in variants.items():
        fit = partial(Votes.general, families=families)
        cells = [in_brief(evaluate(panel, votes, [KEEPSAKE], fit=fit)) for panel in panels]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def show_as_personal(panels: dict[str, Panel], votes: Votes) -> None:
    """These sets count as prepared, which all but switches off the weight for people.

    This switches it on in their features, for good, so it must come last.
    """
    for title, panel in panels.items():
        for choices in panel.values():
            for choice in choices:
                choice.album.features["personal"][:] = 1
        show(f"{title} as personal albums", panel, evaluate(panel, votes, [KEEPSAKE]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--raters", type=int, default=40, help="OASIS raters for the SVMs")
    parser.add_argument("--tuning", action="store_true", help="only the sets for tuning")
    options = parser.parse_args()
    oasis = analysed_panel(SHARED_DATA / "taste" / "oasis" / "labels.csv")
    votes = Votes.of(oasis)
    if options.tuning:
        some = raters_of(oasis, TUNING_SETS, options.raters)
        show("OASIS sets 1 and 2 (tuned on)", some, evaluate(some, votes))
        return
    held_out = raters_of(oasis, TEST_SETS)
    show("OASIS sets 3 and 4", held_out, evaluate(held_out, votes, [KEEPSAKE]))
    panels = {
        "OASIS sets 3 and 4": raters_of(oasis, TEST_SETS, options.raters),
        "Architecture": analysed_panel(SHARED_DATA / "taste" / "architecture" / "labels.csv"),
    }
    tables = []
    for title, panel in panels.items():
        tables.append(evaluate(panel, votes))
        show(title, panel, tables[-1])
    show_lead(*tables)
    show_families(list(panels.values()), votes)
    show_as_personal(panels, votes)


if __name__ == "__main__":
    main()

"""Fit the general model that ships in resources/.

Run as `python -m scripts.fit_general_model [LABELS.csv]` whenever the encoder, the concepts or the
features change. The default labels are the OASIS beauty ratings.
"""

import sys
from pathlib import Path

from benchmarks.data import SHARED_DATA
from benchmarks.selection import analysed_panel
from core.curation.general import MODEL_FILE
from core.curation.panel import Votes


def main() -> None:
    path = Path(sys.argv[1]) if sys.argv[1:] else SHARED_DATA / "taste" / "oasis" / "labels.csv"
    votes = Votes.of(analysed_panel(path))
    MODEL_FILE.write_bytes(votes.general().to_bytes())
    people, photos = votes.selected.shape
    print(f"Fitted {MODEL_FILE} to {people} people's labels of {photos} photos")


if __name__ == "__main__":
    main()

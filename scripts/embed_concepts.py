"""Turn resources/concepts.txt into text vectors, so that scoring needs no text tower.

Run as `python -m scripts.embed_concepts`, then fit the general model again.
"""

import numpy as np

import resources
from core.vision.concepts import VECTORS_FILE
from core.vision.models import Models
from core.vision.runtime import unit_length
from core.vision.text_encoder import TextEncoder

GOOD = (
    "a beautiful photo.",
    "a stunning, breathtaking photo.",
    "an award-winning photograph.",
    "a lovely, heart-warming photo.",
    "a gorgeous picture with wonderful light and colour.",
    "a photo worth framing.",
)
BAD = (
    "an ugly photo.",
    "a boring, dull photo.",
    "a bad amateur snapshot.",
    "an unpleasant, depressing photo.",
    "a drab picture with flat light and no colour.",
    "a photo taken by mistake.",
)


def read_list() -> dict[str, str]:
    """Each concept's kind, by name."""
    kinds, kind = {}, ""
    for line in (resources.FOLDER / "concepts.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            kind = line.strip("[]")
        elif not line.startswith("#"):
            kinds.update(dict.fromkeys(line.split("; "), kind))
    return kinds


def main() -> None:
    models = Models()
    models.prepare()
    encoder = TextEncoder(models)
    kinds = read_list()
    prompts = [f"{name}." if "screenshot" in name else f"a photo of {name}." for name in kinds]
    np.savez_compressed(
        VECTORS_FILE,
        names=list(kinds),
        kinds=list(kinds.values()),
        vectors=encoder.encode(prompts).astype(np.float16),
        appeal=unit_length(encoder.encode(GOOD).mean(axis=0) - encoder.encode(BAD).mean(axis=0)),
    )
    print(f"Wrote {len(kinds)} concepts to {VECTORS_FILE}")


if __name__ == "__main__":
    main()

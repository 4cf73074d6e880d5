"""Record what `transformers` makes of a few pictures and texts, for the encoder's tests.

PyTorch is no dependency of Keepsake, so run this in an environment of its own:

    uv run --no-project --with torch,transformers,pillow,scikit-image,scikit-learn \
        python -m scripts.make_reference_vectors [FOLDER WITH THE HUB'S FILES]
"""

import sys
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoProcessor

from core.vision.hub import WEIGHTS
from tests.pictures import REAL_NAMES, real

REFERENCE = Path(__file__).parents[1] / "tests" / "core" / "vision" / "reference.npz"
TEXTS = (
    "a photo of a cat",
    "An Astronaut in an ORANGE suit.",
    "eine Tasse Kaffee auf dem Tisch",
    "un vieux temple près de l'eau",
    "красный мотоцикл",
    "ロケットの打ち上げ",
    "🌸 2024-06-01",
    "",
    "stars and galaxies, " * 40,
)


def main() -> None:
    source = sys.argv[1] if len(sys.argv) > 1 else WEIGHTS.repository
    model = AutoModel.from_pretrained(source, revision=WEIGHTS.revision)
    processor = AutoProcessor.from_pretrained(source, revision=WEIGHTS.revision)
    inputs = processor(
        images=[real(name) for name in REAL_NAMES],
        text=[text.lower() for text in TEXTS],  # as the model was trained
        padding="max_length",
        max_length=64,
        truncation=True,
        return_tensors="pt",
    )
    with torch.inference_mode():
        outputs = model(pixel_values=inputs["pixel_values"], input_ids=inputs["input_ids"])
    np.savez_compressed(
        REFERENCE,
        pictures=REAL_NAMES,
        picture_vectors=outputs.image_embeds.numpy(),
        texts=TEXTS,
        token_ids=inputs["input_ids"].numpy(),
        text_vectors=outputs.text_embeds.numpy(),
        logits=outputs.logits_per_text.numpy(),
    )


if __name__ == "__main__":
    main()

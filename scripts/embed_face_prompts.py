"""Embed the prompts of `core.vision.face_prompts` into `resources/`, in units of logits."""

import numpy as np

from core.vision.face_prompts import PROMPTS, VECTORS_FILE
from core.vision.models import Models
from core.vision.text_encoder import LOGIT_SCALE, TextEncoder


def main() -> None:
    models = Models()
    models.prepare()
    encoder = TextEncoder(models)
    vectors = {name: LOGIT_SCALE * encoder.encode(texts) for name, texts in PROMPTS.items()}
    np.savez_compressed(VECTORS_FILE, **vectors)


if __name__ == "__main__":
    main()

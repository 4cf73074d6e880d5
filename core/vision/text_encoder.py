"""Words as SigLIP 2 reads them, in the same space as pictures."""

import math
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from core.cores import usable_cores
from core.memory import give_back
from core.vision.models import TEXT_TOWER, TOKEN_TABLE, TOKENIZER, Models
from core.vision.records import EMBEDDING_SIZE, Floats
from core.vision.runtime import open_tower, unit_length

# What the model itself multiplies a cosine by, to get log odds.
LOGIT_SCALE = math.exp(4.724453449249268)

# Padding and the end mark, ids 0 and 1, make up most of every input, so their rounding errors
# would add up. The last rows of the token table hold what rounding took from them.
FILLER_TOKENS = 2

# Someone is waiting for each query, so it is spread over a few cores.
THREADS = min(usable_cores(), 4)

_TOKENS = 64
_CHARACTERS = 4096  # more than 64 tokens can hold
_BATCH = 4


def token_vectors(rows: NDArray[np.void]) -> Floats:
    """Rows of the 8-bit token table, as numbers."""
    return np.asarray(rows["levels"] * rows["step"][..., None])


class TextEncoder:
    """May be shared between threads."""

    def __init__(self, models: Models) -> None:
        with models.loading(TOKENIZER, RuntimeError) as path:
            self._tokenizer = SentencePieceProcessor.from_proto(path.read_bytes())
        with models.loading(TOKEN_TABLE, ValueError, EOFError) as path:
            self._table = np.load(path, mmap_mode="r")
        self._session = open_tower(models, TEXT_TOWER, THREADS)
        give_back()  # the file's weights, which the session has repacked

    def encode(self, texts: Sequence[str]) -> Floats:
        """One row of unit length for each text. Only the first 63 tokens of a text count."""
        embeddings = np.empty((len(texts), EMBEDDING_SIZE), np.float32)
        for start in range(0, len(texts), _BATCH):
            batch = slice(start, start + _BATCH)
            ids = np.stack([self.tokenise(text) for text in texts[batch]])
            tokens, fillers = token_vectors(self._table[ids]), ids < FILLER_TOKENS
            tokens[fillers] += token_vectors(self._table[ids[fillers] - FILLER_TOKENS])
            embeddings[batch] = self._session.run(None, {"tokens": tokens})[0]
        return unit_length(embeddings)

    def tokenise(self, text: str) -> NDArray[np.int64]:
        """The 64 token ids that the model reads: lower case, ended, and padded."""
        text = " ".join(text.split())[:_CHARACTERS]
        text = unicodedata.normalize("NFC", text).lower()
        ids = self._tokenizer.encode(text.encode(errors="ignore"))[: _TOKENS - 1]
        ids.append(self._tokenizer.eos_id())
        return np.array(ids + [self._tokenizer.pad_id()] * (_TOKENS - len(ids)))

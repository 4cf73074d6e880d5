"""Gibbs sampling with tomotopy."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from numpy.typing import NDArray

_ALPHA = 0.05
_BETA = 0.01
_SWEEPS = 150


def count_words(
    documents: NDArray[np.intp], words: int, topics: int, seed: int
) -> NDArray[np.float32]:
    """How often each word (row) is drawn from each topic (column), with the prior added.

    A document is a row of word numbers, in which -1 is padding.
    """
    import tomotopy

    model = tomotopy.LDAModel(k=topics, alpha=_ALPHA, eta=_BETA, seed=seed)
    model.optim_interval = 0
    for document in documents.tolist():
        model.add_doc([str(word) for word in document if word >= 0])
    # With more workers, the result would depend on their timing.
    model.train(_SWEEPS, workers=1)
    counts = np.full((words, topics), _BETA, np.float32)
    used = [int(word) for word in model.used_vocabs]
    for topic in range(topics):
        counts[used, topic] = model.get_topic_word_dist(topic, normalize=False)
    return counts


def count_words_apart(
    documents: NDArray[np.intp], words: int, topics: int, seed: int
) -> NDArray[np.float32]:
    """The same in a child process: tomotopy holds the interpreter lock for as long as it trains."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        return child.submit(count_words, documents, words, topics, seed).result()

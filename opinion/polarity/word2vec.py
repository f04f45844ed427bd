"""Word2Vec: words that are used alike get vectors that lie close together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from corpora.reading.progress import Report
from opinion.arrays import Array, run_starts, unit
from opinion.tuning import Tuning

FEWEST_EPOCHS, MOST_EPOCHS = 3, 20
AMPLE_TOKENS = 200_000  # with more text than this, a term needs five uses for a vector, not three
UNSKIPPED_USES = 20  # gensim skips uses of frequent words, and in a small corpus all are frequent
_LONGEST = 10_000  # gensim ignores a text's tokens past this
_TEXTS_PER_REPORT = 200  # gensim takes about as many reviews at once


@dataclass(frozen=True)
class Space:
    """Unit vectors for the terms that occur often enough."""

    terms: Array
    vectors: Array


@dataclass
class _Epochs:
    """The texts, for gensim to go over once an epoch. It reports how far that has come."""

    texts: Sequence[list[str]]
    epochs: int
    report: Report
    done: int = 0  # texts, over all epochs

    def __iter__(self) -> Iterator[list[str]]:
        for start in range(0, len(self.texts), _TEXTS_PER_REPORT):
            batch = self.texts[start : start + _TEXTS_PER_REPORT]
            yield from batch
            self.done += len(batch)
            self.report(self.done / (self.epochs * len(self.texts)))


def embed(
    term: Array, review: Array, share: float, seed: int, tuning: Tuning, report: Report
) -> Space:
    """Learn from a run of terms, each with its review's number, with a `share` of the effort."""
    most = int(tuning.most_tokens * share)
    term, review = term[:most], review[:most]
    size = max(len(term), 1)
    terms, vectors = word2vec(
        np.split(term, run_starts(review)[1:]),
        seed,
        tuning,
        report,
        sg=1,
        negative=3,
        alpha=0.05,
        sample=max(1e-4, UNSKIPPED_USES / size),
        min_count=5 if size > AMPLE_TOKENS else 3,
        epochs=int(np.clip(round(share * tuning.tokens_seen / size), FEWEST_EPOCHS, MOST_EPOCHS)),
    )
    # All vectors share one large direction, which says only that they are words.
    vectors = unit(vectors)
    return Space(terms, unit(vectors - vectors.sum(axis=0) / max(len(terms), 1)))


def word2vec(
    texts: Sequence[Array], seed: int, tuning: Tuning, report: Report, **options: Any
) -> tuple[Array, Array]:
    """Terms in order, and their vectors. One worker, because only that repeats exactly."""
    from gensim.models import Word2Vec

    # Shared string objects take a fraction of the memory that one integer per token would.
    names = (
        np.arange(max((t.max(initial=0) for t in texts), default=0) + 1).astype(str).astype(object)
    )
    pieces = [
        names[t[at : at + _LONGEST]].tolist() for t in texts for at in range(0, len(t), _LONGEST)
    ]
    model = Word2Vec(
        vector_size=tuning.dimensions, window=tuning.window, seed=seed, workers=1, **options
    )
    model.build_vocab(pieces)
    if len(model.wv):
        epochs = _Epochs(pieces, model.epochs, report)
        model.train(epochs, total_examples=len(pieces), epochs=model.epochs)
    terms = np.array(model.wv.index_to_key, int)
    order = np.argsort(terms)
    return terms[order], model.wv.vectors[order]

"""Word2Vec: words that are used alike get vectors that lie close together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from corpora.progress import Report
from opinion.arrays import Array, run_starts, unit
from opinion.tuning import Tuning

FEWEST_EPOCHS = 3  # even for a large corpus, so that its rare words are seen several times
MOST_EPOCHS = 20  # for a small corpus, which would otherwise be gone over hundreds of times
NEGATIVE_SAMPLES = 3  # for each pair of words; gensim's 5 take longer
LEARNING_RATE = 0.05  # twice gensim's, since there are few epochs
MIN_COUNT = 5  # uses, for a term to get a vector, as in gensim
SMALL_MIN_COUNT = 3  # the same in a small corpus, which would otherwise keep few terms
SMALL_CORPUS = 200_000  # tokens
SUBSAMPLING = 1e-4  # the share of all tokens above which a word counts as frequent
UNSKIPPED_USES = 20  # gensim skips uses of frequent words, and in a small corpus all are frequent
_LONGEST = 10_000  # gensim ignores a text's tokens past this
_TEXTS_PER_REPORT = 200  # gensim takes about as many reviews at once


@dataclass(frozen=True)
class WordVectors:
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
) -> WordVectors:
    """Skip-gram vectors from each token's `term` and `review`, on a `share` of the token budget."""
    most = int(tuning.most_tokens * share)
    term, review = term[:most], review[:most]
    size = max(len(term), 1)
    terms, vectors = word2vec(
        np.split(term, run_starts(review)[1:]),
        seed,
        tuning,
        report,
        sg=1,
        negative=NEGATIVE_SAMPLES,
        alpha=LEARNING_RATE,
        sample=max(SUBSAMPLING, UNSKIPPED_USES / size),
        min_count=MIN_COUNT if size > SMALL_CORPUS else SMALL_MIN_COUNT,
        epochs=int(np.clip(round(share * tuning.tokens_seen / size), FEWEST_EPOCHS, MOST_EPOCHS)),
    )
    # All vectors share one large direction, which says only that they are words.
    vectors = unit(vectors)
    return WordVectors(terms, unit(vectors - vectors.sum(axis=0) / max(len(terms), 1)))


def word2vec(
    texts: Sequence[Array], seed: int, tuning: Tuning, report: Report, **options: Any
) -> tuple[Array, Array]:
    """Terms in order, and their vectors. One worker, because only that repeats exactly."""
    from gensim.models import Word2Vec

    # Shared string objects take a fraction of the memory that one integer per token would.
    highest = max((text.max(initial=0) for text in texts), default=0)
    names = np.arange(highest + 1).astype(str).astype(object)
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

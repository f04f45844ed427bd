"""Word2Vec: words that are used alike get vectors that lie close together."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from opinion.arrays import Array, run_starts, unit

DIMENSIONS = 64
MOST_TOKENS = 2_000_000
TOKENS_SEEN = 5_000_000  # over all epochs: less text is read more often
_LONGEST = 10_000  # gensim ignores a text's tokens past this


@dataclass(frozen=True)
class Space:
    """Unit vectors for the terms that occur often enough."""

    terms: Array
    vectors: Array


def embed(term: Array, review: Array, seed: int, effort: float = 1.0) -> Space:
    """Learn from a run of terms, each with the number of its review."""
    most = int(MOST_TOKENS * effort)
    term, review = term[:most], review[:most]
    terms, vectors = word2vec(
        np.split(term, run_starts(review)[1:]),
        seed,
        sg=1,
        vector_size=DIMENSIONS,
        window=10,
        negative=3,
        alpha=0.05,
        # In a small corpus every word is frequent, and gensim would skip most of them.
        sample=max(1e-4, 20 / max(len(term), 1)),
        min_count=5 if len(term) > 200_000 else 3,
        epochs=int(np.clip(round(effort * TOKENS_SEEN / max(len(term), 1)), 3, 20)),
    )
    # All vectors share one large direction, which says only that they are words.
    vectors = unit(vectors)
    return Space(terms, unit(vectors - vectors.sum(axis=0) / max(len(terms), 1)))


def word2vec(texts: Sequence[Array], seed: int, **settings: Any) -> tuple[Array, Array]:
    """Terms in order, and their vectors. One worker, because only that repeats exactly."""
    from gensim.models import Word2Vec

    # Shared string objects take a fraction of the memory that one integer per token would.
    names = (
        np.arange(max((t.max(initial=0) for t in texts), default=0) + 1).astype(str).astype(object)
    )
    pieces = [
        names[t[at : at + _LONGEST]].tolist() for t in texts for at in range(0, len(t), _LONGEST)
    ]
    model = Word2Vec(seed=seed, workers=1, hashfxn=lambda w: zlib.crc32(w.encode()), **settings)
    model.build_vocab(pieces)
    if len(model.wv):
        model.train(pieces, total_examples=len(pieces), epochs=model.epochs)
    terms = np.array(model.wv.index_to_key, int)
    order = np.argsort(terms)
    return terms[order], model.wv.vectors[order]

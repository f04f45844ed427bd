"""What a theme shows beside its name: its words, and its aspect."""

import numpy as np
from scipy import sparse

from opinion.arrays import unit
from opinion.meaning.topic_space import TopicSpace

WORDS_SHOWN = 8
WORD_SHARE, FEWEST_USES = 0.04, 2  # of the statements must use a word
# A cosine to one of an aspect's first words. It may be less if the aspect covers the theme's words.
NEAR, LEADING = 0.5, 5
COVERED = 0.5  # adds to that cosine, if it covers them all
NAMED = 1  # and so does this, if it leads with the thing in the theme's name


def leading_words(statements: sparse.csr_array, space: TopicSpace) -> dict[str, float]:
    """With their weights, the weightiest first."""
    uses = np.bincount(statements.indices, minlength=len(space.words))
    mass = statements.sum(axis=0) * (uses >= max(WORD_SHARE * statements.shape[0], FEWEST_USES))
    first = np.argsort(-mass, kind="stable")[:WORDS_SHOWN]
    return {space.words.index[at]: float(mass[at]) for at in first if mass[at]}


def aspect_above(
    words: dict[str, float], named: set[str], aspects: dict[str, list[str]], space: TopicSpace
) -> str | None:
    weights = np.array(list(words.values()), np.float32)
    cosines = np.append(space.vectors @ unit(weights @ space.vectors[space.numbers(words)]), 0)
    fit = {
        name: cosines[space.numbers(own[:LEADING])].max(initial=0)
        + COVERED * sum(words.get(word, 0) for word in own) / max(weights.sum(), 1e-9)
        + NAMED * (not named.isdisjoint(own[:LEADING]))
        for name, own in aspects.items()
    }
    return max(fit, key=fit.__getitem__) if max(fit.values(), default=0) > NEAR else None

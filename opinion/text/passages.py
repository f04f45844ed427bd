"""Passages: a sentence, or one side of its "but". Each makes one point, in one or more clauses."""

import numpy as np

from opinion.arrays import Array


def find_conceded(contrasting: Array, sentence: Array) -> Array:
    """For each token, whether it stands before the last "but" of its sentence."""
    turns = np.flatnonzero(contrasting)
    turns = turns[np.diff(sentence[turns], append=-1) != 0]
    edges = np.zeros(len(sentence), np.int8)
    edges[sentence.searchsorted(sentence[turns])] = 1
    edges[turns] -= 1
    return edges.cumsum(dtype=np.int8).view(bool)


def number_passages(sentence: Array, conceded: Array) -> Array:
    """For each token, a number that only the tokens of its passage share."""
    return 2 * sentence + ~conceded

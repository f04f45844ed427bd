"""Degree: "slightly" and "extremely" have no weight of their own, and scale the next word's."""

import numpy as np

from opinion.arrays import Array
from opinion.text.kinds import DEGREE, Kind
from opinion.text.negation import Ahead

SOFTENED, PLAIN, INTENSIFIED = range(3)


def find_degree(kinds: Array, clause: Array, negated: Array) -> tuple[Array, Array]:
    """Each token's degree, and the positions of the words that gave one."""
    modifiers = np.flatnonzero(DEGREE.of(kinds))
    ahead = Ahead.of(modifiers, kinds, clause)
    head = ahead.within(1, Kind.PASSED | DEGREE) & ~(Kind.PASSED | DEGREE).of(ahead.kinds)
    head &= ~(Kind.STOP_WORD | Kind.NEGATORS).of(ahead.kinds)
    modifiers, heads = modifiers[head.any(axis=1)], ahead.at[head]
    degree = np.full(len(kinds), PLAIN, np.int8)
    soft = Kind.SOFTENERS.of(kinds[modifiers])
    degree[heads[~soft & ~negated[modifiers]]] = INTENSIFIED  # "not very good" is no stronger
    degree[heads[soft]] = SOFTENED  # and "very slightly" is slight
    return degree, modifiers

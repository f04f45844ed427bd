"""Terms: each word of the vocabulary counts as two, one as it stands and one negated.

Word number w has the terms 2w and 2w + 1, so an array by term holds the two side by side.
"""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from opinion.arrays import Array

Number = TypeVar("Number", int, Array)

# The two halves of an array by term.
PLAIN = slice(0, None, 2)
NEGATED = slice(1, None, 2)

NO_WORD = -1  # its terms are negative too
PASSED_OVER = -2  # for a word that another speaks for. Its neighbours pair up across it.


def term_of(word: Number, negated: bool | Array = False) -> Number:
    return 2 * word + negated  # type: ignore[return-value]


def word_of(term: Number) -> Number:
    return term // 2


def is_negated(term: int | Array) -> Any:
    return term % 2 == 1


def is_passed_over(term: Array) -> Array:
    return term < term_of(NO_WORD)


def is_unknown(term: Array) -> Array:
    return word_of(term) == NO_WORD


def per_term(by_word: ArrayLike) -> Array:
    """Each word's value for both of its terms."""
    return np.repeat(by_word, 2)


def per_word(by_term: Array) -> Array:
    """The sum of each word's two terms."""
    return by_term[PLAIN] + by_term[NEGATED]

"""Whether two shares differ by more than chance explains."""

import numpy as np

from opinion.arrays import Array


def g_statistic(hits: Array, size: Array, other_hits: Array, other_size: Array) -> Array:
    """The G statistic, or 0 where the first share is not the larger. Chance seldom passes 10."""
    both, total = hits + other_hits, size + other_size
    gain = _likelihood(hits, size) + _likelihood(other_hits, other_size) - _likelihood(both, total)
    return np.where(hits * other_size > other_hits * size, 2 * np.maximum(gain, 0), 0)


def p_value_of_more(
    hits: Array, size: Array | int, other_hits: Array, other_size: Array | int
) -> Array:
    """By Fisher's exact test, that of so many hits or more."""
    from scipy.stats import hypergeom

    return np.clip(hypergeom.sf(hits - 1, size + other_size, hits + other_hits, size), 0, 1)


def _likelihood(hits: Array, size: Array) -> Array:
    def spread(count: Array) -> Array:
        return count * np.log(np.maximum(count, 1))

    return spread(hits) + spread(size - hits) - spread(size)

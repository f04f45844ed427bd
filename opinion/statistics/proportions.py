"""Tests of whether two proportions differ, and the correction for making many of them.

SciPy has the last two, but importing `scipy.stats` takes longer than all the rest of an answer.
"""

from math import lgamma

import numpy as np

from opinion.arrays import Array

TERMS_AT_ONCE = 64  # of a tail's sum; most tails are negligible after so many
NEGLIGIBLE = 1e-17  # of that sum: less than a float can add to it

_log_gamma = np.vectorize(lgamma, otypes=[float])


def g_statistic(hits: Array, size: Array, other_hits: Array, other_size: Array) -> Array:
    """The G statistic, or 0 where the first share is not the larger. Chance seldom passes 10."""
    both, total = hits + other_hits, size + other_size
    apart = _log_likelihood(hits, size) + _log_likelihood(other_hits, other_size)
    gain = apart - _log_likelihood(both, total)
    return np.where(hits * other_size > other_hits * size, 2 * np.maximum(gain, 0), 0)


def p_value_of_more(
    hits: Array, size: Array | int, other_hits: Array, other_size: Array | int
) -> Array:
    """By Fisher's exact test, the probability of so many hits or more."""
    given = np.broadcast_arrays(hits, size - hits, other_hits, other_size - other_hits)
    a, b, c, d = (np.ravel(cell).astype(float) for cell in given)  # the 2 × 2 table, row by row
    # A tail is summed away from the mean. Below it, that is the tail of fewer hits.
    above = a * d > b * c
    tail = _upper_tail(*np.where(above, (a, b, c, d), (b + 1, a - 1, d - 1, c + 1)))
    return np.clip(np.where(above, tail, 1 - tail), 0, 1).reshape(given[0].shape)


def adjusted_p_values(p_values: Array) -> Array:
    """By Benjamini and Hochberg: the false discovery rate at which each would just pass."""
    order = np.argsort(p_values)[::-1]
    rates = p_values[order] * len(order) / np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(rates)
    return adjusted


def _upper_tail(a: Array, b: Array, c: Array, d: Array) -> Array:
    """The hypergeometric probability of each table, and of those with its margins and more `a`."""
    tail = np.zeros(len(a))
    at = np.flatnonzero((b >= 0) & (c >= 0))
    margins = (a + b, c + d, a + c, b + d)
    logs = sum(_log_gamma(one[at] + 1) for one in margins)
    logs -= sum(_log_gamma(one[at] + 1) for one in (a, b, c, d, a + b + c + d))
    tail[at] = term = np.exp(logs)
    step = np.arange(TERMS_AT_ONCE)
    while len(at):
        falling = np.maximum(b[at, None] - step, 0) * np.maximum(c[at, None] - step, 0)
        rising = (a[at, None] + step + 1) * (d[at, None] + step + 1)
        terms = term[:, None] * np.cumprod(falling / rising, axis=1)
        tail[at] += terms.sum(axis=1)
        goes_on = terms[:, -1] > NEGLIGIBLE * tail[at]
        at, term, step = at[goes_on], terms[goes_on, -1], step + TERMS_AT_ONCE
    return tail


def _log_likelihood(hits: Array, size: Array) -> Array:
    def x_log_x(count: Array) -> Array:
        return count * np.log(np.maximum(count, 1))

    return x_log_x(hits) + x_log_x(size - hits) - x_log_x(size)

"""Small NumPy tools that several steps share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

Z = 1.96  # standard errors in half of a 95% interval
TINY = 1e-9  # stands for a zero that would be divided by


def any_in_group(marked: Array, group: Array) -> Array:
    """For each entry, whether any of its group is marked. A group is a natural number."""
    return np.bincount(group, marked)[group] > 0


def run_starts(numbers: Array) -> Array:
    """Where each run of equal numbers starts."""
    return np.flatnonzero(np.append(np.ones(len(numbers[:1]), bool), numbers[1:] != numbers[:-1]))


def run_numbers(numbers: Array) -> Array:
    """For each position, which run of equal numbers it is in."""
    starts = run_starts(numbers)
    return np.repeat(np.arange(len(starts)), np.diff(starts, append=len(numbers)))


def run_around(numbers: Array, at: Array) -> tuple[Array, Array]:
    """The start and the length of the run of one number that holds each position."""
    starts = run_starts(numbers)
    lengths = np.diff(starts, append=len(numbers))
    run = np.repeat(np.arange(len(starts), dtype=np.int32), lengths)[at]
    return starts[run], lengths[run]


def positions_in(ordered: Array, wanted: Array) -> tuple[Array, Array]:
    """Whether each wanted natural number is among the ordered ones, and where it belongs there."""
    at = ordered.searchsorted(wanted)
    return np.append(ordered, -1)[at] == wanted, at


def unit(vectors: Array) -> Array:
    """Each vector at length 1. A zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), TINY)


def run_sums(values: Array, bounds: Array) -> Array:
    """The sum between each bound and the next. An empty run sums to zero."""
    sums, filled = np.zeros(len(bounds) - 1), np.diff(bounds) > 0
    sums[filled] = np.add.reduceat(values, bounds[:-1][filled])
    return sums


def row_sums(table: Array, rows: Array, sizes: Array) -> Array:
    """The sum of each run of these `rows` of a table. The runs are short, and of these `sizes`.

    It adds every run's first row, then its second: far quicker than `reduceat` over wide rows.
    """
    longest_first = np.argsort(-sizes, kind="stable")
    starts = (sizes.cumsum() - sizes)[longest_first]
    sums = np.zeros((len(sizes), table.shape[1]), table.dtype)
    for step in range(sizes.max(initial=0)):
        longer = np.count_nonzero(sizes > step)
        sums[:longer] += table[rows[starts[:longer] + step]]
    return sums[np.argsort(longest_first)]


def sort_key(*columns: Array) -> Array:
    """One number for each row of these natural numbers, which sorts and compares as the row does.

    Sorting one array is several times quicker than sorting by each column in turn.
    """
    return np.ravel_multi_index(columns, [int(column.max(initial=0)) + 1 for column in columns])


def stable_order(numbers: Array) -> Array:
    """A stable argsort of natural numbers. A plain sort of their keys is several times quicker."""
    keys = np.multiply(numbers, len(numbers), dtype=np.int64)
    keys += np.arange(len(numbers), dtype=np.uint32)
    keys.sort()
    return np.remainder(keys, max(len(numbers), 1), out=keys)


def ranks_within(group: Array) -> Array:
    """For each entry, how many before it are of its group, which is a natural number."""
    order = stable_order(group)
    starts = run_starts(group[order])
    ranks = np.empty(len(group), int)
    ranks[order] = np.arange(len(group)) - np.repeat(starts, np.diff(starts, append=len(group)))
    return ranks


def expand(kind: Array, values: Array, sizes: Array) -> tuple[Array, Array, Array]:
    """Replace each entry of `kind` by that kind's run of `values`, whose lengths are `sizes`.

    It gives the values, the entry that each came from, and where each entry's start and all end.
    """
    size = sizes.take(kind)
    ends = np.cumsum(size, dtype=np.int32)
    entry = np.repeat(np.arange(len(kind), dtype=np.int32), size)
    shift = np.cumsum(sizes, dtype=np.int32).take(kind) - ends
    found = values.take(np.arange(len(entry), dtype=np.int32) + shift.take(entry))
    return found, entry, np.append(np.int32(0), ends)

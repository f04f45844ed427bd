"""KMeans by cosine. It starts from words and not from chance, so its groups repeat."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage

from opinion.arrays import Array, unit

NONE = -1  # the group of a point that is near no centre


def spread_out(
    ranked: Iterable[int], vectors: Array, count: int, alike: float, taken: Sequence[int] = ()
) -> list[int]:
    """`taken`, then each of the first words that is like none before it, until `count` are met."""
    heads, met = list(taken), set[int]()
    for word in ranked:
        if len(met) >= count:
            break
        cosines = vectors[heads] @ vectors[word]
        if cosines.max(initial=-1) < alike:
            heads.append(word)
            met.add(word)
        else:
            met.add(heads[cosines.argmax()])
    return heads


def nearest(points: Array, centres: Array, least: float) -> tuple[Array, Array]:
    """Each point's group, if its cosine to the centre reaches `least`, and that cosine."""
    if not len(centres):
        return np.full(len(points), NONE), np.zeros(len(points), np.float32)
    cosines = points @ centres.T
    group = cosines.argmax(axis=1)
    best = cosines[np.arange(len(points)), group]
    return np.where(best >= least, group, NONE), best


def kmeans(points: Array, centres: Array, least: float, rounds: int) -> Array:
    """The sum of each group that has points. A point below `least` pulls no centre."""
    for _ in range(rounds):
        centres = sums(points, nearest(points, unit(centres), least)[0])
    return centres


def merged(groups: Array, alike: float) -> Array:
    """The sums of groups, with those added up whose mean cosine to each other passes `alike`."""
    if len(groups) < 2:
        return groups
    return sums(groups, fcluster(linkage(groups, "average", "cosine"), 1 - alike, "distance"))


def sums(points: Array, group: Array) -> Array:
    inside = np.flatnonzero(group != NONE)
    distinct, number = np.unique(group[inside], return_inverse=True)
    shape = (len(distinct), len(points))
    return sparse.csr_array((np.ones(len(inside), np.float32), (number, inside)), shape) @ points

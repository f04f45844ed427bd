"""Groups of phrases that are used in like passages. Those passages are a class's first examples."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage

from opinion.arrays import Array, unit
from opinion.themes.finding.phrases import Phrases
from opinion.themes.space import Embedded

LEAST_COHERENCE = 0.1  # the mean cosine of two passages with one phrase; below, it names no point


class Group(NamedTuple):
    phrases: Array  # the most telling first
    examples: Array  # the passages that use any of them
    centre: Array


class Grouper:
    """A phrase means what its passages do, which have these `vectors`.

    With `embedded`, its own words count as much as those. Without, two things that are often named
    in one breath fall into one group.
    """

    def __init__(self, phrases: Phrases, vectors: Array, embedded: Embedded | None = None) -> None:
        self._phrases, self._uses, self._vectors = phrases, phrases.passages, vectors
        self._embedded = embedded

    def _meanings(self, phrases: Array) -> Array:
        meanings = unit(self._uses[phrases] @ self._vectors)
        if self._embedded is None:
            return meanings
        return unit(meanings + self._embedded.of_phrases(self._phrases.words[phrases]))

    def ranked(self, merit: Array) -> Array:
        """The phrases of any `merit`, first those that many like passages use."""
        chosen = np.flatnonzero(merit > 0)
        uses = self._uses[chosen]
        counts, sums = np.diff(uses.indptr), uses @ self._vectors
        own_squares = uses @ np.square(self._vectors).sum(axis=1)
        # The square of a sum is the sum of the squares, plus the products of all pairs.
        coherence = (np.square(sums).sum(axis=1) - own_squares) / (counts * (counts - 1))
        order = np.argsort(-counts * coherence * merit[chosen], kind="stable")
        return chosen[order[coherence[order] > LEAST_COHERENCE]]

    def linked(self, phrases: Array, threshold: float) -> list[Group]:
        """By average linkage, down to a cosine of `threshold`. The largest group comes first."""
        labels = np.zeros(len(phrases), int)
        if len(phrases) > 1:
            tree = linkage(self._meanings(phrases), "average", "cosine")
            labels = fcluster(tree, 1 - threshold, "distance")
        return self._groups([phrases[labels == label] for label in np.unique(labels)])

    def joined(self, groups: list[Group], phrases: Array, threshold: float) -> list[Group]:
        """With each of these phrases in its nearest group, if that is near enough."""
        if not groups:
            return []
        centres = np.array([one.centre for one in groups])
        cosines = self._meanings(phrases) @ centres.T
        joins = np.where(cosines.max(axis=1) >= threshold, cosines.argmax(axis=1), -1)
        return self._groups(
            [np.append(one.phrases, phrases[joins == at]) for at, one in enumerate(groups)]
        )

    def _groups(self, phrases: list[Array]) -> list[Group]:
        examples = [np.unique(self._uses[own].indices) for own in phrases]
        centres = [unit(self._vectors[own].sum(axis=0)) for own in examples]
        # A point that is put in many ways is more surely one than a single common word is.
        return sorted(
            map(Group, phrases, examples, centres),
            key=lambda one: -len(one.examples) * np.sqrt(len(one.phrases)),
        )


def kmeans(vectors: Array, centres: Array, threshold: float, rounds: int) -> Array:
    """Spherical KMeans from these centres. A passage that is near none of them pulls none."""
    for _ in range(rounds if len(centres) else 0):
        cosines = vectors @ centres.T
        near = np.flatnonzero(cosines.max(axis=1) >= threshold)
        cells = np.ones(len(near), np.float32), (cosines[near].argmax(axis=1), near)
        sums = sparse.csr_array(cells, (len(centres), len(vectors))) @ vectors
        centres = unit(centres + sums)
    return centres

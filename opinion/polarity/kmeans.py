"""KMeans: split the opinion words in two, and tag one cluster +1 and the other -1."""

from dataclasses import dataclass

import numpy as np

from opinion.arrays import Array, unit
from opinion.polarity.word2vec import Space

OPINION_DISTANCE = 0.75  # standard deviations along the axis
SHRINKAGE = 1.5
STRETCH = 3.0


@dataclass(frozen=True)
class Tags:
    """By term. Both are 0 for a term without a vector, and `strength` for one without opinion."""

    tag: Array
    strength: Array


def tag_terms(space: Space, seeds: Array) -> Tags:
    """`seeds` holds a signed pull for each term. Without seeds on both sides, nothing is tagged."""
    from sklearn.cluster import KMeans

    tags = Tags(np.zeros(len(seeds), np.int8), np.zeros(len(seeds)))
    vectors, pull = space.vectors.astype(float), seeds[space.terms]
    if not (pull > 0).any() or not (pull < 0).any():
        return tags
    poles = np.array([np.average(vectors, 0, np.maximum(side * pull, 0)) for side in (1, -1)])

    # Whitening turns the axis away from the topics, along which words spread most.
    spread = np.cov(vectors.T)
    spread += SHRINKAGE * np.trace(spread) / len(spread) * np.eye(len(spread))
    axis = unit(np.linalg.solve(spread, poles[0] - poles[1]))
    distance = np.abs(vectors @ axis) / (vectors @ axis).std()
    opinionated = (distance > OPINION_DISTANCE) | (pull != 0)

    # Over all words, or with no stretch along the axis, KMeans finds two topics instead.
    stretch = np.eye(len(axis)) + STRETCH * np.outer(axis, axis)
    clusters = KMeans(2, init=poles @ stretch, n_init=1).fit(vectors[opinionated] @ stretch)
    cluster = clusters.predict(vectors @ stretch)
    praising = np.argmax(np.bincount(cluster, np.sign(pull), minlength=2))
    tags.tag[space.terms] = np.where(cluster == praising, 1, -1)
    tags.strength[space.terms] = distance * opinionated
    return tags

"""KMeans: split the opinion words in two, and tag one cluster +1 and the other -1."""

from dataclasses import dataclass

import numpy as np

from opinion.arrays import Array, unit
from opinion.polarity.word2vec import WordVectors
from opinion.tuning import Tuning


@dataclass(frozen=True)
class Tags:
    """By term. Both are 0 for a term without a vector, and `strength` for one without opinion."""

    tag: Array
    strength: Array  # standard deviations along the seed axis


def tag_terms(space: WordVectors, pull: Array, tuning: Tuning) -> Tags:
    """`pull` is each term's signed weight as a seed. Both sides need seeds, or none is tagged."""
    from sklearn.cluster import KMeans

    tags = Tags(np.zeros(len(pull), np.int8), np.zeros(len(pull)))
    vectors, pull = space.vectors.astype(float), pull[space.terms]
    if not (pull > 0).any() or not (pull < 0).any():
        return tags
    poles = seed_poles(vectors, pull)
    axis = seed_axis(vectors, poles, tuning.shrinkage)
    distance = np.abs(vectors @ axis) / (vectors @ axis).std()
    opinionated = (distance > tuning.opinion_distance) | (pull != 0)

    # Over all words, or with no stretch along the axis, KMeans finds two topics instead.
    stretch = np.eye(len(axis)) + tuning.stretch * np.outer(axis, axis)
    clusters = KMeans(2, init=poles @ stretch, n_init=1).fit(vectors[opinionated] @ stretch)
    tags.tag[space.terms] = signed_by_seeds(clusters.predict(vectors @ stretch), np.sign(pull))
    tags.strength[space.terms] = distance * opinionated
    return tags


def seed_poles(vectors: Array, pull: Array) -> Array:
    """The mean vector of the praising seeds, and that of the complaining ones."""
    return np.array([np.average(vectors, 0, np.maximum(side * pull, 0)) for side in (1, -1)])


def seed_axis(vectors: Array, poles: Array, shrinkage: float) -> Array:
    """The direction from complaint to praise: a linear discriminant with shrinkage.

    Whitening turns it away from the topics, along which words spread most.
    """
    covariance = np.cov(vectors.T)
    covariance += shrinkage * np.trace(covariance) / len(covariance) * np.eye(len(covariance))
    return unit(np.linalg.solve(covariance, poles[0] - poles[1]))


def signed_by_seeds(cluster: Array, seeds: Array) -> Array:
    """+1 for the one of two clusters whose seeds praise more on balance, and -1 for the other."""
    praising = np.argmax(np.bincount(cluster, seeds, minlength=2))
    return np.where(cluster == praising, 1, -1)

"""Collaborative filtering for cities: where similar travellers went, and what they did there."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from opinion.arrays import TINY, Array
from recsys.base import normalise_rows

NEIGHBOURS = 100  # the most similar other users, who speak for one
AMPLIFICATION = 4  # the power of a cosine, which lets the most similar count most
POPULARITY_SHARE = 0.2  # of a city's appeal comes from all travellers, so that none has 0
SHARED_PASSIONS = 2  # that are taken from a user's neighbours
PASSION_WEIGHT = 0.3  # of the user × passion counts, beside the user × city counts


class Travellers:
    def __init__(self, rows: pd.DataFrame, cities: int, passions: int) -> None:
        """`rows` has `user`, `count`, and `city` and `passion` as positions."""
        user, self.users = rows["user"].factorize(sort=True)

        def counts(column: str, size: int) -> csr_array:
            return csr_array((rows["count"], (user, rows[column])), (len(self.users), size))

        self.been = (counts("city", cities) > 0).astype(float)
        self.passions = normalise_rows(counts("passion", passions), 1)
        self.popularity = self.been.sum(axis=0)
        profiles = hstack([normalise_rows(self.been, 2), PASSION_WEIGHT * self.passions.sqrt()])
        self._profiles = normalise_rows(profiles.tocsr(), 2)

    def similar(self, users: Array) -> csr_array:
        """User × user weights, on each one's nearest others."""
        count = min(NEIGHBOURS + 1, len(self.users))
        gaps = np.maximum(1 - (self._profiles[users] @ self._profiles.T).toarray(), 0)
        others = np.argpartition(gaps, count - 1)[:, :count]
        cosines = 1 - np.take_along_axis(gaps, others, 1)
        weights = np.where(others == users[:, None], 0, cosines**AMPLIFICATION)
        starts = np.arange(len(users) + 1) * count
        return csr_array((weights.ravel(), others.ravel(), starts), (len(users), len(self.users)))

    def appeal(self, similar: csr_array) -> Array:
        """User × city: the share of similar travellers who went there, backed by that of all."""
        share = (normalise_rows(similar, 1) @ self.been).toarray()
        overall = (self.popularity + 0.5) / (len(self.users) + 1)
        return (1 - POPULARITY_SHARE) * share + POPULARITY_SHARE * overall

    def shared_passions(self, similar: csr_array) -> list[int]:
        """What one user's neighbours do often, and more often than others do."""
        share = (normalise_rows(similar, 1) @ self.passions).toarray()[0]
        usual = self.passions.mean(axis=0)
        share_times_lift = share**2 / np.maximum(usual, TINY)
        first = np.argsort(-share_times_lift, kind="stable")[:SHARED_PASSIONS]
        return [int(passion) for passion in first if share[passion] >= usual[passion] > 0]

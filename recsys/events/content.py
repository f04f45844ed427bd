"""Which items resemble each other by what is said of them: content-based nearest neighbours.

Items that are described alike share one *description*, and neighbours are descriptions.
"""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from opinion.arrays import Array, unit

# These four were chosen on groceries and films, with the events of a tenth of the items hidden.
NEIGHBOURS = 30  # kept for each description
TEMPERATURE = 0.1  # a neighbour whose cosine is this much below the nearest's counts 1/e as much
PRIOR_ITEMS = 100  # everyone's taste counts as much as this many of a user's own items
NEIGHBOURHOOD_PSEUDO_COUNT = 3  # items, so that a small neighbourhood doesn't win by chance

LIFT_PSEUDO_COUNT = 0.5  # items, on both sides of a lift, which is then near 1 without evidence
MOST_NEIGHBOURS = 10_000  # descriptions that can be one. Time grows with their number.
RESEMBLING = 0.45  # the cosine from which a reason may say that an item is like another
CHARACTERS = 500  # of a text. The mean of more words tells no more.
DETAIL_WEIGHT = 0.5  # of a long description or of praise, beside 1 for the name and category
_ROWS_AT_ONCE = 1_000  # bounds the memory of a block of cosines


class Content(NamedTuple):
    description: Array  # by item. -1 if nothing is said of it.
    neighbours: Array  # description × the nearest that have events, best first
    cosines: Array  # of the same
    new: Array  # the described items that have no events, in order

    @classmethod
    def none(cls, items: int) -> Self:
        nothing = np.zeros((0, 0), np.int32)
        return cls(np.full(items, -1, np.int32), nothing, nothing, np.zeros(0, int))

    @classmethod
    def of(cls, texts: pd.DataFrame, events: Array) -> Self:
        """By item: its `name`, `category`, `description` and `praise`, and its number of events."""
        said = (texts != "").any(axis=1).to_numpy()
        if not events[said].any():
            return cls.none(len(texts))
        description = np.full(len(texts), -1, np.int32)
        description[said] = texts[said].groupby(list(texts), sort=False).ngroup()
        vectors = _vectors(texts[said].drop_duplicates())
        used = np.bincount(description[said], events[said])
        known = np.argsort(-used, kind="stable")[: min(MOST_NEIGHBOURS, np.count_nonzero(used))]
        alone = np.bincount(description[said])[known] == 1
        neighbours, cosines = _nearest(vectors, known, alone)
        return cls(description, neighbours, cosines, np.flatnonzero(said & (events == 0)))


class Resemblance:
    """What a user's items say of the items that resemble them. `taste` is items and strengths."""

    def __init__(self, content: Content, popularity: Array) -> None:
        """`popularity` is by item."""
        self.content = content
        self._popularity = popularity

    def of(self, items: Array, taste: tuple[Array, Array]) -> tuple[Array, Array]:
        """For each item, its lift, and the user's item that it is most like, or -1.

        The lift is the log of how much more the user takes to such items than everyone does.
        """
        lift, cause = np.zeros(len(items)), np.full(len(items), -1)
        if not (said := self.content.description[items] >= 0).any():
            return lift, cause
        own = self._profile(*taste)
        rows = self.content.description[items[said]]
        neighbours = self.content.neighbours[rows]
        weights = self._weights(rows)
        parts = weights * own[neighbours]
        expected = own.sum() * (weights * self._prior[neighbours]).sum(axis=1)
        lift[said] = np.log(
            (parts.sum(axis=1) + LIFT_PSEUDO_COUNT) / (expected + LIFT_PSEUDO_COUNT)
        )
        parts *= self.content.cosines[rows] >= RESEMBLING
        main = neighbours[np.arange(len(rows)), parts.argmax(axis=1)]
        cause[said] = np.where(parts.any(axis=1), self._strongest(*taste)[main], -1)
        return lift, cause

    def shares(self, taste: tuple[Array, Array], offered: Array) -> Array:
        """For each new item, its chance to be the user's next choice among the `offered` items.

        It is taken for an average one among its neighbours: their appeal over their number.
        """
        appeal = self._profile(*taste) + PRIOR_ITEMS * self._prior
        rate = np.einsum("ij,ij->i", self._per_item, appeal[self.content.neighbours])
        by_item = np.append(rate, 0)[self.content.description]
        return by_item[self.content.new] / max(by_item[offered].sum(), np.finfo(float).tiny)

    def similarity(self, items: Array) -> Array:
        """For every item, its highest cosine with one of these. It is 0 beyond the neighbours."""
        content = self.content
        own = content.description[items]
        own = own[own >= 0]
        close = np.where(np.isin(content.neighbours, own), content.cosines, 0).max(1, initial=0)
        np.maximum.at(close, content.neighbours[own], content.cosines[own])
        close[own] = 1
        return np.append(close, 0)[content.description]

    def _weights(self, rows: Array | slice) -> Array:
        cosines = self.content.cosines[rows].astype(np.float32)
        return np.exp((cosines - cosines[:, :1]) / TEMPERATURE)

    def _profile(self, items: Array, amounts: Array) -> Array:
        """These items' amounts, summed by description."""
        shifted = self.content.description[items] + 1
        return np.bincount(shifted, amounts, len(self.content.neighbours) + 1)[1:]

    def _strongest(self, items: Array, strengths: Array) -> Array:
        """By description, the one of these items that tells most."""
        found = np.full(len(self.content.neighbours) + 1, -1)
        ordered = items[np.argsort(strengths, kind="stable")]
        found[self.content.description[ordered]] = ordered
        return found

    @cached_property
    def _prior(self) -> Array:
        """By description, its share of everyone's choices."""
        total = max(self._popularity.sum(), np.finfo(float).tiny)
        return self._profile(np.arange(len(self._popularity)), self._popularity / total)

    @cached_property
    def _per_item(self) -> Array:
        """The neighbours' weights, over the number of items with events that they stand for."""
        known = np.ones(len(self._popularity))
        known[self.content.new] = 0
        sizes = self._profile(np.arange(len(known)), known)[self.content.neighbours]
        weights = self._weights(slice(None))
        return weights / ((weights * sizes).sum(axis=1, keepdims=True) + NEIGHBOURHOOD_PSEUDO_COUNT)


def _vectors(texts: pd.DataFrame) -> Array:
    from opinion.embeddings.static_vectors import SpellingSpace, StaticSpace

    def of_words(text: pd.Series) -> Array:
        words = text.str[:CHARACTERS].str.lower().str.replace(r"[|_\s]+", " ", regex=True)
        which, distinct = words.str.strip().factorize()
        return StaticSpace(distinct.tolist()).vectors[which]

    # Category 12 is no more like 21 than like any other, though their tokens are the same.
    numbered = texts["category"].str.isdigit().to_numpy()
    vectors = of_words(texts["name"] + " " + texts["category"].mask(numbered, ""))
    which, numbers = texts["category"][numbered].factorize()
    vectors[numbered] += SpellingSpace(numbers.tolist(), unspaced=False).vectors[which]
    for detail in (texts[name] for name in ("description", "praise")):
        if (detail != "").any():
            vectors += DETAIL_WEIGHT * of_words(detail)
    return unit(vectors)


def _nearest(vectors: Array, known: Array, alone: Array) -> tuple[Array, Array]:
    """Among the `known` descriptions. One that has an item `alone` is no neighbour of itself."""
    most = min(NEIGHBOURS, len(known))
    neighbours, cosines = [], []
    targets = vectors[known].T
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        block = vectors[start : start + _ROWS_AT_ONCE] @ targets
        own = np.flatnonzero(alone & (known >= start) & (known < start + len(block)))
        block[known[own] - start, own] = -1
        top = np.argpartition(block, -most, axis=1)[:, -most:]
        top = np.take_along_axis(top, np.argsort(-np.take_along_axis(block, top, 1), axis=1), 1)
        neighbours.append(known[top].astype(np.int32))
        cosines.append(np.take_along_axis(block, top, 1).astype(np.float16))
    return np.concatenate(neighbours), np.concatenate(cosines)

"""KMeans over statements, and the scopes that it is run in."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from opinion.arrays import Array, unit
from opinion.meaning import clustering
from opinion.themes.matching import BELONGS
from opinion.themes.statements import Statements

CLUSTERED = 20_000  # statements at once
CENTRES_PER_ROOT = 2  # times the square root of their number
ROUNDS = 5
LARGE = 8  # times as many statements as a theme needs, for a scope to be searched by itself

# Cosines.
SAME_SEED = 0.6
PULLS = 0.5  # a statement that is further from a centre doesn't move it
SAME_GROUP = 0.56


def scopes(stated: Statements, reviews: pd.DataFrame, fewest: int) -> Iterator[Array]:
    """All statements; then each category's, large product's and month's; then all again."""
    everything = np.arange(len(stated.numbers))
    reviews = reviews[["category", "product", "date"]].take(stated.row).reset_index(drop=True)
    yield everything
    for key in (reviews["category"], reviews["product"], reviews["date"].dt.to_period("M")):
        for own in key.groupby(key).indices.values():
            if LARGE * fewest <= len(own) < len(everything):
                yield own
    yield everything


def groups(stated: Statements, chosen: Array, fewest: int) -> list[tuple[Array, Array]]:
    """Each centre with its statements, if they are from `fewest` reviews. The largest first."""
    sums = clustering.kmeans(
        stated.points[chosen[:CLUSTERED]], _seeds(stated, chosen, fewest), PULLS, ROUNDS
    )
    centres = unit(clustering.merged(sums, SAME_GROUP))
    member = clustering.nearest(stated.points[chosen], centres, BELONGS)[0]
    found = [(centre, chosen[member == at]) for at, centre in enumerate(centres)]
    large = [(centre, own) for centre, own in found if len(np.unique(stated.row[own])) >= fewest]
    return sorted(large, key=lambda group: -len(group[1]))


def _seeds(stated: Statements, chosen: Array, fewest: int) -> Array:
    """The vectors of words that these statements use often, and more than other clauses do."""
    space = stated.clauses.space
    uses = np.bincount(stated.words[chosen].indices, minlength=len(space.words))
    mass = space.weights * uses * np.sqrt(uses / np.maximum(stated.clauses.uses, 1))
    mass *= space.words["specific"].to_numpy(bool) & (2 * uses > fewest)
    ranked = np.argsort(-mass, kind="stable")[: np.count_nonzero(mass)]
    count = round(CENTRES_PER_ROOT * min(len(chosen), CLUSTERED) ** 0.5)
    return space.vectors[clustering.spread_out(ranked, space.vectors, count, SAME_SEED)]

"""Joining the uses of two words, by where they stand, into uses of a phrase."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from opinion.arrays import Array

PLACES = 2**22  # more than the longest review has words
BARE_CLAUSE = 4  # words: "and very helpful" can only go on about the clause before

Test = Callable[[pd.DataFrame, pd.DataFrame, int], pd.Series]


def paired(
    first: pd.DataFrame,
    second: pd.DataFrame,
    gaps: Sequence[int],
    test: Test,
    leading: int,
    link: str = " ",
) -> pd.DataFrame:
    """One row for each use in `first` that has one of `second` at some gap. One of them leads."""
    second = second.drop_duplicates("spot")
    spots, partner = pd.Index(second["spot"]), np.full(len(first), -1)
    for gap in gaps:
        other = spots.get_indexer(first["spot"] + gap)
        at = np.flatnonzero((other >= 0) & (partner < 0))
        fits = test(_rows(first, at), _rows(second, other[at]), gap).to_numpy()
        partner[at[fits]] = other[at[fits]]
    at = np.flatnonzero(partner >= 0)
    both = _rows(first, at), _rows(second, partner[at])
    lead, led = both[leading], both[1 - leading]
    return lead.assign(
        wording=_wordings(*both, link),
        spot=both[0]["spot"],
        before=both[0]["before"],
        role=np.minimum(lead["role"], led["role"]),
        central=lead["central"] & led["central"],
        unjudging=lead["unjudging"] + led["unjudging"] * in_one_clause(lead, led),
        absent=lead["absent"] | led["absent"],
        last=both[0]["last"].where(both[0]["place"] > both[1]["place"], both[1]["last"]),
    )


def spots_of(mentions: pd.DataFrame) -> Array:
    return mentions["row"].to_numpy(np.int64) * PLACES + mentions["place"].to_numpy()


def _rows(table: pd.DataFrame, at: Array) -> pd.DataFrame:
    return table.take(at).reset_index(drop=True)


def _wordings(first: pd.DataFrame, second: pd.DataFrame, link: str) -> pd.Categorical:
    codes, pairs = pd.MultiIndex.from_arrays([first["wording"], second["wording"]]).factorize()
    return pd.Categorical(np.array([link.join(pair) for pair in pairs], object)[codes])


def in_one_clause(first: pd.DataFrame, second: pd.DataFrame, gap: int = 0) -> pd.Series:
    return first["place"] - first["into_clause"] == second["place"] - second["into_clause"]


def in_one_passage(first: pd.DataFrame, second: pd.DataFrame, gap: int = 0) -> pd.Series:
    return first["place"] - first["into_passage"] == second["place"] - second["into_passage"]


def describes_it(quality: pd.DataFrame, thing: pd.DataFrame, gap: int) -> pd.Series:
    """A quality stands right before its thing, or after it with no other noun of its own."""
    if gap > 0:
        return in_one_clause(quality, thing) & ~quality["last"]
    bare = in_one_passage(quality, thing) & (quality["clause_length"] <= BARE_CLAUSE)
    bare &= quality["into_clause"] == quality["clause_length"] - 1
    return (in_one_clause(quality, thing) | bare) & quality["last"] & thing["last"]

"""Joining the uses of two words, by where they stand, into uses of a phrase."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from opinion.arrays import Array

PLACES = 2**22  # for each review in a `spot`: more than the longest has words
BARE_CLAUSE = 4  # words: "and very helpful" can only go on about the clause before

Test = Callable[[pd.DataFrame, pd.DataFrame, int], pd.Series]  # do uses at this gap make a pair?


def paired(
    first: pd.DataFrame,
    second: pd.DataFrame,
    gaps: Sequence[int],
    test: Test,
    by_first: bool,
    link: str = " ",
) -> pd.DataFrame:
    """One row for each use in `first` that has one of `second` at some gap, the earliest listed.

    A pair is judged by the clause of its first word if `by_first`, and else by that of its second.
    """
    second = second.drop_duplicates("spot")
    spots = pd.Index(second["spot"])
    partner = np.full(len(first), -1)
    for gap in gaps:
        other = spots.get_indexer(first["spot"] + gap)
        at = np.flatnonzero((other >= 0) & (partner < 0))
        fits = test(_rows(first, at), _rows(second, other[at]), gap).to_numpy()
        partner[at[fits]] = other[at[fits]]
    at = np.flatnonzero(partner >= 0)
    first, second = _rows(first, at), _rows(second, partner[at])
    main, minor = (first, second) if by_first else (second, first)
    return main.assign(
        wording=_wordings(first, second, link),
        spot=first["spot"],
        before=first["before"],
        role=np.minimum(main["role"], minor["role"]),
        central=main["central"] & minor["central"],
        name_weight=main["name_weight"] + minor["name_weight"] * in_one_clause(main, minor),
        absent=main["absent"] | minor["absent"],
        last=first["last"].where(first["place"] > second["place"], second["last"]),
    )


def stacked(uses: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """As one table. A plain `concat` would spell out every row's word, which is slow."""
    spelled = {
        name: union_categoricals([_as_text(one[name]) for one in uses], sort_categories=True)
        for name in ("word", "wording")
    }
    others = pd.concat([one.drop(columns=list(spelled)) for one in uses], ignore_index=True)
    return others.assign(**spelled)


def _as_text(words: pd.Series) -> pd.Series:
    """Even if it has no categories, from which pandas would infer their type."""
    return words.cat.rename_categories(words.cat.categories.astype("str"))


def spots_of(mentions: pd.DataFrame) -> Array:
    """One number for each one's review and place, so that neighbouring words differ by 1."""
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

"""Leads: the few themes of each product that could stand among its pros and cons."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from opinion.answers.products.pros_and_cons import MOST_LISTED
from opinion.statistics.proportions import g_statistic
from opinion.themes.members import ThemeStore, best_of
from opinion.themes.theme import ThemeList

MOST_LEADS = 8  # on each side
FEWEST_REVIEWS = 3
MOST_OF = 0.5  # times as many reviews as take its side on an aspect, for a theme to speak for it
# A complaint marks a product out if it is in this share of its reviews, so many times as common
# as among its peers, and beyond the chance that comes with hundreds of themes.
LEAST_SHARE, TIMES_PEERS, LEAST_G_STATISTIC = 0.04, 2, 11


class ThemeCounts(NamedTuple):
    """Of some products, with all their reviews. Those of other products can be stacked on them."""

    cells: pd.DataFrame  # by `product` and `theme`, if it has enough `reviews`: the best quote
    totals: pd.DataFrame  # by `category` and `theme`, its `reviews`
    sizes: pd.DataFrame  # by product, its reviews in each audience


def count_themes(themes: ThemeStore, reviews: pd.DataFrame, category: pd.Series) -> ThemeCounts:
    """`category` is by product number."""
    cells = best_of(themes.of(reviews.index), ["product", "theme"])
    cells = cells.assign(category=category.loc[cells["product"]].array)
    totals = cells.groupby(["category", "theme"], as_index=False)["reviews"].sum()
    audiences = (own["product"].value_counts() for _, own in themes.audiences(reviews))
    sizes = pd.DataFrame(dict(enumerate(audiences))).fillna(0).astype(int)
    return ThemeCounts(cells[cells["reviews"] >= FEWEST_REVIEWS], totals, sizes)


def find_leads(
    counts: Iterable[ThemeCounts], listed: ThemeList, category: pd.Series
) -> pd.DataFrame:
    """By `product` and `theme`: its `reviews` of `all`, a quote's place, and if it `marks_out`."""
    cells, totals, sizes = map(pd.concat, zip(*counts, strict=True))
    cells = cells.sort_values(["product", "theme"], ignore_index=True)
    own, reach = cells["reviews"].to_numpy(), listed.shown["reach"]
    audience = pd.Series(pd.factorize(reach)[0], reach.index).loc[cells["theme"]].to_numpy()
    at = sizes.index.get_indexer(cells["product"]), audience
    by_category = sizes.groupby(category.loc[sizes.index].to_numpy()).transform("sum")
    size = sizes.to_numpy(int)[at]
    peers = by_category.to_numpy(int)[at] - size
    totals = totals.groupby(["category", "theme"])["reviews"].sum().rename("total")
    others = cells.join(totals, on=["category", "theme"])["total"].to_numpy(int) - own
    marks_out = (
        (own >= LEAST_SHARE * size)
        & (own * peers > TIMES_PEERS * others * size)
        & (g_statistic(own, size, others, peers) > LEAST_G_STATISTIC)
    )
    cells = cells.assign(all=size, marks_out=marks_out)
    cells = cells.sort_values(["marks_out", "reviews"], ascending=False, kind="stable")
    leading = cells.groupby(["product", cells["theme"].map(listed.shown["side"])])
    columns = ["product", "theme", "reviews", "all", "marks_out", "review", "place", "mixed"]
    return leading.head(MOST_LEADS)[columns].reset_index(drop=True)


def with_themes(aspects: pd.DataFrame, leads: pd.DataFrame, side: str) -> pd.DataFrame:
    """One side's pros or cons, with a theme in its aspect's place wherever it says more.

    A complaint that marks a product out is added, before the aspects that it rivals in size.
    """
    aspects = aspects.assign(reviews=aspects[side], at=range(len(aspects)))
    leads = leads.sort_values(["reviews", "theme"], ascending=[False, True])
    under = aspects[["product", "aspect", "reviews", "at"]].rename(columns={"reviews": "sided"})
    leads = leads.merge(under, how="left", on=["product", "aspect"])
    says_more = ~leads["bare"] & (leads["name"] != leads["aspect"])
    instead = leads[says_more & (leads["reviews"] >= MOST_OF * leads["sided"])].drop_duplicates(
        "at"
    )
    # Under an aspect that is listed already, it would only say a part of that again.
    new = leads["at"].isna() & (~leads["bare"] | leads["aspect"].isna())
    added = leads[leads["marks_out"] & new & (side == "complaint")]

    size = aspects.groupby("product")["reviews"].cummin().to_numpy(float)
    listed = pd.concat(
        [
            aspects.assign(size=size)[~aspects["at"].isin(instead["at"])],
            _as_listed(instead).assign(size=size[instead["at"].to_numpy(int)]),
            _as_listed(added).assign(size=added["reviews"] / MOST_OF),
        ],
        ignore_index=True,
    )
    # "Dirty toilets" has said most of what "toilets" would, if it has as many reviews.
    themes = pd.concat([instead, added]).sort_values("reviews")
    said = {
        (one.product, word): one.reviews
        for one in themes.itertuples()
        for word in (one.name, *one.words)
    }
    again = [
        said.get((one.product, one.aspect), 0) >= MOST_OF * one.reviews
        for one in listed.itertuples()
    ]
    listed = listed[listed["theme_id"].notna() | ~np.array(again, bool)]
    ordered = listed.sort_values(["size", "at"], ascending=[False, True], kind="stable")
    return ordered.groupby("product").head(MOST_LISTED)


def _as_listed(leads: pd.DataFrame) -> pd.DataFrame:
    return leads.assign(aspect=leads["name"], mentions=leads["all"])


def leads_of(themes: ThemeStore, reviews: pd.DataFrame, category: pd.Series) -> pd.DataFrame:
    return find_leads([count_themes(themes, reviews, category)], themes.listed, category)

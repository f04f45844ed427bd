"""Top themes: the few themes of each product that could stand among its pros and cons."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from opinion.answers.products.pros_and_cons import MOST_LISTED
from opinion.statistics.proportions import g_statistic
from opinion.themes.members import ThemeStore, best_of
from opinion.themes.theme import ThemeList

MOST_KEPT = 8  # for each product and side; more than are listed, since not all will serve
FEWEST_REVIEWS = 3  # of a product that have a theme; one or two could be misreadings
MOST_OF = 0.5  # of the reviews on an aspect's side, for a theme to be listed in its place
# A complaint marks a product out if it passes all three of these.
LEAST_SHARE = 0.04  # of the product's reviews
TIMES_PEERS = 2  # times its share among the peers
LEAST_G_STATISTIC = 11  # about p = 0.001, since hundreds of themes are tested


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


def find_top_themes(
    counts: Iterable[ThemeCounts], listed: ThemeList, category: pd.Series
) -> pd.DataFrame:
    """By `product` and `theme`: its `reviews` of `all`, a quote's place, and if it `marks_out`."""
    cells, totals, sizes = map(pd.concat, zip(*counts, strict=True))
    cells = cells.sort_values(["product", "theme"], ignore_index=True)
    own = cells["reviews"].to_numpy()
    # A share is of the reviews in the theme's languages, which have a column of `sizes`.
    reach = listed.shown["reach"]
    audience = pd.Series(pd.factorize(reach)[0], reach.index).loc[cells["theme"]].to_numpy()
    at = sizes.index.get_indexer(cells["product"]), audience
    by_category = sizes.groupby(category.loc[sizes.index].to_numpy()).transform("sum")
    size = sizes.to_numpy(int)[at]
    peers_size = by_category.to_numpy(int)[at] - size
    totals = totals.groupby(["category", "theme"])["reviews"].sum().rename("total")
    peers = cells.join(totals, on=["category", "theme"])["total"].to_numpy(int) - own
    marks_out = (
        (own >= LEAST_SHARE * size)
        & (own * peers_size > TIMES_PEERS * peers * size)
        & (g_statistic(own, size, peers, peers_size) > LEAST_G_STATISTIC)
    )
    cells = cells.assign(all=size, marks_out=marks_out)
    cells = cells.sort_values(["marks_out", "reviews"], ascending=False, kind="stable")
    by_side = cells.groupby(["product", cells["theme"].map(listed.shown["side"])])
    columns = ["product", "theme", "reviews", "all", "marks_out", "review", "place", "mixed"]
    return by_side.head(MOST_KEPT)[columns].reset_index(drop=True)


def with_themes(aspects: pd.DataFrame, top: pd.DataFrame, side: str) -> pd.DataFrame:
    """One side's pros or cons, with a `top` theme in its aspect's place wherever it says more.

    A complaint that marks a product out is added, before the aspects of about its size.
    """
    aspects = aspects.assign(reviews=aspects[side], at=range(len(aspects)))
    parents = aspects[["product", "aspect", "at"]].assign(of_aspect=aspects["reviews"])
    top = top.sort_values(["reviews", "theme"], ascending=[False, True])
    top = top.merge(parents, how="left", on=["product", "aspect"])
    # A `bare` name only judges a thing, as "poor service" does.
    says_more = ~top["bare"] & (top["name"] != top["aspect"])
    is_most = top["reviews"] >= MOST_OF * top["of_aspect"]
    instead = top[says_more & is_most].drop_duplicates("at")
    # Under an aspect that is listed already, it would only say a part of that again.
    is_new = top["at"].isna() & (~top["bare"] | top["aspect"].isna())
    added = top[top["marks_out"] & is_new & (side == "complaint")]

    # These sizes never grow down a product's list, so sorting by them keeps the aspects' order.
    size = aspects.groupby("product")["reviews"].cummin().to_numpy(float)
    listed = pd.concat(
        [
            aspects.assign(size=size)[~aspects["at"].isin(instead["at"])],
            _as_listed(instead).assign(size=size[instead["at"].to_numpy(int)]),
            _as_listed(added).assign(size=added["reviews"] / MOST_OF),
        ],
        ignore_index=True,
    )
    listed = _without_redundant(listed, pd.concat([instead, added]))
    ordered = listed.sort_values(["size", "at"], ascending=[False, True], kind="stable")
    return ordered.groupby("product").head(MOST_LISTED)


def _without_redundant(listed: pd.DataFrame, themes: pd.DataFrame) -> pd.DataFrame:
    """The aspect "toilets" adds little to a theme "dirty toilets" that has most of its reviews."""
    largest_with = {
        (one.product, word): one.reviews
        for one in themes.sort_values("reviews").itertuples()
        for word in (one.name, *one.words)
    }
    redundant = [
        largest_with.get((one.product, one.aspect), 0) >= MOST_OF * one.reviews
        for one in listed.itertuples()
    ]
    return listed[listed["theme_id"].notna() | ~np.array(redundant, bool)]


def _as_listed(themes: pd.DataFrame) -> pd.DataFrame:
    return themes.assign(aspect=themes["name"], mentions=themes["all"])


def top_themes_of(themes: ThemeStore, reviews: pd.DataFrame, category: pd.Series) -> pd.DataFrame:
    return find_top_themes([count_themes(themes, reviews, category)], themes.listed, category)

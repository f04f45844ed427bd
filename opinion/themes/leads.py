"""Leads: the few themes of each product that could stand among its pros and cons."""

import numpy as np
import pandas as pd

from opinion.reasons.pros_and_cons import MOST_LISTED
from opinion.storage.model_folder import Content
from opinion.storage.tables import LEADS, to_parquet
from opinion.themes.members import ThemeStore, best_of
from opinion.themes.shares import surprise

MOST_LEADS = 8  # on each side
FEWEST_REVIEWS = 3
MOST_OF = 0.5  # times as many reviews as take its side on an aspect, for a theme to speak for it
# A complaint marks a product out if it is in this share of its reviews, so many times as common
# as among its peers, and beyond the chance that comes with hundreds of themes.
LEAST_SHARE, TIMES_PEERS, SURPRISING = 0.04, 2, 11


def find_leads(themes: ThemeStore, reviews: pd.DataFrame, category: pd.Series) -> pd.DataFrame:
    """By `product` and `theme`: its `reviews` of `all`, a quote's place, and if it `marks_out`."""
    cells = best_of(themes.of(reviews.index), ["product", "theme"])
    own, kind = cells["reviews"].to_numpy(), category.to_numpy()[cells["product"]]
    size, peers = np.zeros((2, len(cells)), int)
    for numbers, audience in themes.audiences(reviews):
        at, sizes = cells["theme"].isin(numbers).to_numpy(), audience["product"].value_counts()
        size[at] = sizes[cells["product"][at]]
        peers[at] = sizes.groupby(category.to_numpy()[sizes.index]).sum()[kind[at]] - size[at]
    others = cells.groupby([kind, "theme"])["reviews"].transform("sum").to_numpy() - own
    marks_out = (
        (own >= LEAST_SHARE * size)
        & (own * peers > TIMES_PEERS * others * size)
        & (surprise(own, size, others, peers) > SURPRISING)
    )
    cells = cells.assign(all=size, marks_out=marks_out)[own >= FEWEST_REVIEWS]
    cells = cells.sort_values(["marks_out", "reviews"], ascending=False, kind="stable")
    leading = cells.groupby(["product", cells["theme"].map(themes.listed.shown["side"])])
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


def leads_file(themes: ThemeStore, category: pd.Series) -> dict[str, Content]:
    return {LEADS: to_parquet(find_leads(themes, themes.reviews.ranked, category))}

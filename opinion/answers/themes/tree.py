"""Themes as a tree: each aspect, and below it the themes that lie under it."""

import pandas as pd

from opinion.answers.filters import Selection
from opinion.answers.product_lookup import Catalogue
from opinion.evidence.evidence import AspectTallies, Evidence
from opinion.themes.members import ThemeStore


def aspect_sizes(
    side: str, selection: Selection, catalogue: Catalogue, evidence: Evidence, themes: ThemeStore
) -> pd.Series:
    """By aspect, the reviews that take this side on it. Each counts once."""
    if not evidence.aspects.inclusive:  # an earlier format's aspects lack their themes' reviews
        members = themes.of(selection.reviews(evidence.reviews).index, side)
        aspect = members["theme"].map(themes.listed.shown["aspect"])
        return members["review"].groupby(aspect).nunique()
    tallies = AspectTallies(evidence, selection.window).by_product(selection.products)
    named = evidence.aspects.named(tallies, catalogue.numbered["category"])
    return named.groupby("aspect")[side].sum()


def with_parents(rows: pd.DataFrame, sizes: pd.Series, reviews: int) -> pd.DataFrame:
    """The largest aspect first. Its row has no `theme_id`, and its `kind` is "aspect"."""
    first = rows.dropna(subset="aspect").drop_duplicates("aspect")
    size = sizes.reindex(first["aspect"], fill_value=0).to_numpy()
    lists = ("words", "quotes", "review_ids")
    empty = {name: [list[str]() for _ in first.index] for name in lists}
    parents = first[["aspect", "side", "scope", "language"]].assign(
        kind="aspect", name=first["aspect"], reviews=size, share=size / reviews, **empty
    )
    parents = parents.sort_values("reviews", ascending=False, kind="stable")
    both = pd.concat([parents, rows.assign(kind="theme")], ignore_index=True)
    place = both["aspect"].map(pd.Series(range(len(parents)), parents["aspect"]))
    order = place.sort_values(kind="stable").index
    return both.loc[order, ["kind", *rows.columns]].reset_index(drop=True)

"""Where products differ: from each other, or one from its peers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora.errors import InputError, check_top
from corpora.messages import Notice
from opinion.answers import coverage
from opinion.answers.answer import Answer, Side, check_side
from opinion.answers.filters import Filters, select
from opinion.answers.product_lookup import Catalogue
from opinion.evidence.evidence import AspectTallies, Evidence
from opinion.evidence.tallies import SIDES
from opinion.statistics.proportions import adjusted_p_values, g_statistic, p_value_of_more
from opinion.storage.review_store import ReviewStore
from opinion.themes.members import ThemeStore

FALSE_DISCOVERIES = 0.05
FEWEST_EXPECTED = 3  # reviews, for a row on what a product's own reviews never say
FEWEST_IN_LANGUAGE = 5
MOST_PRODUCTS = 50
POINT = ["kind", "theme_id", "name", "side"]


@dataclass(frozen=True)
class CompareQuery(Filters):
    """What sets these products apart? One alone is set against the others of its category."""

    products: str | Sequence[str] = ()
    side: Side | None = None
    top: int | None = None  # themes and aspects, each with a row for every product

    def __post_init__(self) -> None:
        super().__post_init__()
        check_side(self.side)
        if self.top is not None:
            check_top(self.top)


def answer(
    question: CompareQuery, catalogue: Catalogue, evidence: Evidence, themes: ThemeStore
) -> Answer:
    evidence.require_clauses()
    selection = select(question, catalogue, evidence.reviews)
    reviews = selection.reviews(evidence.reviews)
    named, field = _products(question, catalogue, reviews["product"])
    reviews = reviews[reviews["product"].isin(field)]
    sizes = reviews["product"].value_counts()

    by_aspect = AspectTallies(evidence, selection.window).by_product(field)
    counts = _counts(reviews, by_aspect, catalogue, evidence, themes)
    counts = counts if question.side is None else counts[counts["side"] == question.side]
    if counts.empty and not themes.listed.are_alike(catalogue.numbered["category"][field]):
        raise InputError("Those products are too unlike: they share no theme or aspect.")
    rows = _tested(counts, named, reviews, evidence.reviews)
    ordered = _without_echoes(_in_order(rows, alone=len(named) == 1), themes)
    shown = ordered[ordered["point"].isin(ordered["point"].unique()[: question.top])]
    shown = shown.join(catalogue.numbered[["product_id", "title"]].replace("", None), on="product")
    columns = [*POINT, "product_id", "title", "reviews", "share", "others", "chance"]
    notices = _notices(named, sizes, catalogue, differ=(rows["chance"] <= FALSE_DISCOVERIES).any())
    notices += coverage.without_topics(reviews, evidence)
    if len(evidence.languages.learned) > 1:
        shown["language"] = pd.array(list(map(", ".join, shown["reach"])), "str")
        columns.append("language")
    return Answer(shown[columns].reset_index(drop=True), notices)


def _products(
    question: CompareQuery, catalogue: Catalogue, reviewed: pd.Series
) -> tuple[list[int], pd.Index]:
    """Those that were named, and all that take part."""
    given = [question.products] if isinstance(question.products, str) else list(question.products)
    named, table = list(dict.fromkeys(map(catalogue.number, given))), catalogue.numbered
    if not 1 <= len(named) <= MOST_PRODUCTS:
        raise InputError("Name from 1 to {} products to compare.", MOST_PRODUCTS)
    if len(named) == 1 < len(given):
        raise InputError("Those are all one product. Name it once to set it against its peers.")
    table = table[table.index.isin(reviewed.unique())]
    if missing := [number for number in named if number not in table.index]:
        raise InputError(
            "No review of {!r} passes the filters.", catalogue.products.index[missing[0]]
        )
    if len(named) > 1:
        return named, pd.Index(named)
    peers = table.index[table["category"] == table["category"][named[0]]]
    if len(peers) == 1:
        template = "{!r} has no peers with reviews to set it against. Name another product."
        raise InputError(template, table["product_id"][named[0]])
    return named, peers


def _counts(
    reviews: pd.DataFrame,
    by_aspect: pd.DataFrame,
    catalogue: Catalogue,
    evidence: Evidence,
    themes: ThemeStore,
) -> pd.DataFrame:
    """The `reviews` of each `product` that make each `point`."""
    by_theme = (
        themes.of(reviews.index).groupby(["product", "theme"]).size().reset_index(name="reviews")
    )
    # Products of two categories can be compared only on the themes and aspects that both have.
    category = catalogue.numbered["category"]
    alike = themes.listed.are_alike(category[reviews["product"].unique()])
    by_theme = by_theme.join(themes.listed.shown, on="theme").assign(kind="theme")
    found = [by_theme if alike else by_theme[:0]]
    shared = set.intersection(
        *({*evidence.aspects.of(one)} for one in category[reviews["product"].unique()].unique())
    )
    said = evidence.aspects.named(by_aspect, category)
    said = said[said["aspect"].isin(shared)].join(
        evidence.aspects.reach.rename("reach"), on="topic"
    )
    found += [
        said.assign(kind="aspect", name=said["aspect"], side=side, reviews=said[side])
        for side in SIDES
    ]
    counts = pd.concat(found, ignore_index=True)[[*POINT, "reach", "product", "reviews"]].astype(
        dict.fromkeys(POINT, "str")
    )
    counts = counts[counts["reviews"] > 0]
    return counts.assign(point=counts.groupby(POINT, dropna=False).ngroup())


def _tested(
    counts: pd.DataFrame, named: list[int], reviews: pd.DataFrame, stored: ReviewStore
) -> pd.DataFrame:
    """Each named product against the rest, by Fisher's test with Benjamini and Hochberg's rule."""
    points = counts.drop_duplicates("point").set_index("point")[[*POINT, "reach"]]
    points["all"] = counts.groupby("point")["reviews"].sum()
    rows = points.reset_index().merge(pd.DataFrame({"product": named}), how="cross")
    rows = rows.merge(counts[["point", "product", "reviews"]], how="left")
    rows = rows.assign(reviews=rows["reviews"].fillna(0).astype(int), size=0, rest=0)
    for numbers, audience in stored.audiences(points["reach"], reviews):
        at, sizes = rows["point"].isin(numbers), audience["product"].value_counts()
        size = sizes.reindex(rows["product"][at], fill_value=0).to_numpy()
        rows.loc[at, "size"], rows.loc[at, "rest"] = size, len(audience) - size
    # A product with hardly a review in a point's language can't be compared on it.
    fewest = min(FEWEST_IN_LANGUAGE, reviews["product"].value_counts().min())
    rows = rows[
        (rows[["size", "rest"]].min(axis=1) >= fewest).groupby(rows["point"]).transform("all")
    ]
    if len(named) == 1:
        expected = rows["all"] * rows["size"] / (rows["size"] + rows["rest"])
        rows = rows[(rows["reviews"] > 0) | (expected >= FEWEST_EXPECTED)]

    own, size = rows["reviews"].to_numpy(), rows["size"].to_numpy()
    others, rest = rows["all"].to_numpy() - own, rows["rest"].to_numpy()
    tails = p_value_of_more(own, size, others, rest), p_value_of_more(others, rest, own, size)
    chance = np.minimum(2 * np.minimum(*tails), 1)
    return rows.assign(
        share=own / size,
        others=others / rest,
        chance=adjusted_p_values(chance),
        g_statistic=g_statistic(own, size, others, rest) + g_statistic(others, rest, own, size),
    )


def _in_order(rows: pd.DataFrame, alone: bool) -> pd.DataFrame:
    """What is beyond chance first. Of one product, what it has more of is the greater news."""
    sure, more = rows["chance"] <= FALSE_DISCOVERIES, rows["share"] > rows["others"]
    keys = rows.assign(sure=sure, more=more | (not alone), g_statistic=rows["g_statistic"].round(9))
    keys[["sure", "g_statistic"]] = keys.groupby("point")[["sure", "g_statistic"]].transform("max")
    # Of a theme and an aspect that rest on the same reviews, the theme says more.
    order = ["sure", "more", "g_statistic", "kind", "point", "share"]
    return keys.sort_values(order, ascending=False, kind="stable")


def _without_echoes(rows: pd.DataFrame, themes: ThemeStore) -> pd.DataFrame:
    """Of what is beyond chance, an aspect goes last if an earlier theme has its word."""
    words, said, echoes = themes.listed.shown.set_index("theme_id")["words"], set(), []
    for row in rows.drop_duplicates("point").itertuples():
        if row.kind == "theme" and row.sure:
            said |= {(word, row.side) for word in words[row.theme_id]}
        elif row.kind == "aspect" and row.sure and (row.name, row.side) in said:
            echoes.append(row.point)
    tier = 2 * ~rows["sure"] + rows["point"].isin(echoes)
    return rows.iloc[np.argsort(tier.to_numpy(), kind="stable")]


def _notices(
    named: list[int], sizes: pd.Series, catalogue: Catalogue, differ: bool
) -> list[Notice]:
    ids = catalogue.products.index
    own = {ids[number]: int(sizes[number]) for number in named}
    peers, rest = len(sizes) - len(named), int(sizes.sum()) - sum(own.values())
    worded = [f"{name} {count:,}" for name, count in own.items()]
    against = f"; the rest of its category {rest:,}" * (peers > 0)
    compared = Notice(
        "compared", "Reviews: {}{}.", worded, against, reviews=own, peers=peers, peer_reviews=rest
    )
    alike = Notice("no_difference", "No difference is more than chance explains.")
    return [compared, *[alike] * (not differ)]

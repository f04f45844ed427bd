"""Where products differ: from each other, or one from its peers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from more_itertools import always_iterable

from corpora.errors import InputError, check_top
from corpora.messages import Notice
from opinion.answers import coverage
from opinion.answers.answer import Answer, Side, check_side
from opinion.answers.filters import Filters, select
from opinion.answers.product_lookup import Catalogue
from opinion.answers.themes.totals import theme_counts
from opinion.evidence.evidence import AspectTallies, Evidence
from opinion.evidence.tallies import SIDES
from opinion.statistics.proportions import adjusted_p_values, g_statistic, p_value_of_more
from opinion.storage.review_store import ReviewStore
from opinion.themes.members import ThemeStore

FALSE_DISCOVERIES = 0.05  # the expected share of the claimed differences that are only chance
FEWEST_EXPECTED = 3  # reviews, for a row on what a product's own reviews never say
FEWEST_IN_LANGUAGE = 5  # reviews of each product in a topic's languages, for a share to be shown
MOST_PRODUCTS = 50  # each has a row for every topic
TOPIC = ["kind", "theme_id", "name", "side"]  # here, a theme or one side of an aspect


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
    named, compared = _products(question, catalogue, reviews["product"])
    reviews = reviews[reviews["product"].isin(compared)]
    sizes = reviews["product"].value_counts()

    by_aspect = AspectTallies(evidence, selection.window).by_product(compared)
    counts = _counts(reviews, by_aspect, catalogue, evidence, themes)
    counts = counts if question.side is None else counts[counts["side"] == question.side]
    if counts.empty and not themes.listed.are_alike(catalogue.numbered["category"][compared]):
        raise InputError("Those products are too unlike: they share no theme or aspect.")
    rows = _tested(counts, named, reviews, evidence.reviews)
    ordered = _redundant_last(_in_order(rows, alone=len(named) == 1), themes)
    shown = ordered[ordered["topic"].isin(ordered["topic"].unique()[: question.top])]
    shown = shown.join(catalogue.numbered[["product_id", "title"]].replace("", None), on="product")
    columns = [*TOPIC, "product_id", "title", "reviews", "share", "others", "chance"]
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
    given = list(always_iterable(question.products))
    named = list(dict.fromkeys(map(catalogue.number, given)))
    if not 1 <= len(named) <= MOST_PRODUCTS:
        raise InputError("Name from 1 to {} products to compare.", MOST_PRODUCTS)
    if len(named) == 1 and len(given) > 1:
        raise InputError("Those are all one product. Name it once to set it against its peers.")
    table = catalogue.numbered[catalogue.numbered.index.isin(reviewed.unique())]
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
    """The `reviews` of each `product` that have each `topic`."""
    # Products of two categories can be compared only on the themes and aspects that both have.
    category = catalogue.numbered["category"]
    categories = category[reviews["product"].unique()]
    by_theme = theme_counts(themes.of(reviews.index)).join(themes.listed.shown, on="theme")
    if not themes.listed.are_alike(categories):
        by_theme = by_theme[:0]
    shared = set.intersection(*({*evidence.aspects.of(one)} for one in categories.unique()))
    tallies = evidence.aspects.named(by_aspect, category)
    tallies = tallies[tallies["aspect"].isin(shared)]
    tallies = tallies.join(evidence.aspects.reach.rename("reach"), on="topic")
    by_side = [
        tallies.assign(kind="aspect", name=tallies["aspect"], side=side, reviews=tallies[side])
        for side in SIDES
    ]
    counts = pd.concat([by_theme.assign(kind="theme"), *by_side], ignore_index=True)
    counts = counts.loc[counts["reviews"] > 0, [*TOPIC, "reach", "product", "reviews"]]
    counts = counts.astype(dict.fromkeys(TOPIC, "str"))
    return counts.assign(topic=counts.groupby(TOPIC, dropna=False).ngroup())


def _tested(
    counts: pd.DataFrame, named: list[int], reviews: pd.DataFrame, stored: ReviewStore
) -> pd.DataFrame:
    """Each named product against the rest, by Fisher's two-sided test.

    `chance` is the p-value, adjusted by Benjamini and Hochberg's rule.
    """
    topics = counts.drop_duplicates("topic").set_index("topic")[[*TOPIC, "reach"]]
    topics["all"] = counts.groupby("topic")["reviews"].sum()
    rows = topics.reset_index().merge(pd.DataFrame({"product": named}), how="cross")
    rows = rows.merge(counts[["topic", "product", "reviews"]], how="left")
    rows = rows.assign(reviews=rows["reviews"].fillna(0).astype(int), size=0, rest=0)
    for numbers, audience in stored.audiences(topics["reach"], reviews):
        at = rows["topic"].isin(numbers)
        sizes = audience["product"].value_counts()
        size = sizes.reindex(rows["product"][at], fill_value=0).to_numpy()
        rows.loc[at, "size"], rows.loc[at, "rest"] = size, len(audience) - size
    # A product with hardly a review in a topic's language can't be compared on it.
    fewest = min(FEWEST_IN_LANGUAGE, reviews["product"].value_counts().min())
    has_enough = rows[["size", "rest"]].min(axis=1) >= fewest
    rows = rows[has_enough.groupby(rows["topic"]).transform("all")]
    if len(named) == 1:
        expected = rows["all"] * rows["size"] / (rows["size"] + rows["rest"])
        rows = rows[(rows["reviews"] > 0) | (expected >= FEWEST_EXPECTED)]

    own, size = rows["reviews"].to_numpy(), rows["size"].to_numpy()
    others, rest = rows["all"].to_numpy() - own, rows["rest"].to_numpy()
    tails = p_value_of_more(own, size, others, rest), p_value_of_more(others, rest, own, size)
    p_values = np.minimum(2 * np.minimum(*tails), 1)
    return rows.assign(
        share=own / size,
        others=others / rest,
        chance=adjusted_p_values(p_values),
        g_statistic=g_statistic(own, size, others, rest) + g_statistic(others, rest, own, size),
    )


def _in_order(rows: pd.DataFrame, alone: bool) -> pd.DataFrame:
    """The `significant` topics first. Of one product, what it has more of is the greater news."""
    keys = rows.assign(
        significant=rows["chance"] <= FALSE_DISCOVERIES,
        more=rows["share"] > rows["others"] if alone else True,
        g_statistic=rows["g_statistic"].round(9),
    )
    of_topic = ["significant", "g_statistic"]
    keys[of_topic] = keys.groupby("topic")[of_topic].transform("max")
    # Of a theme and an aspect that rest on the same reviews, the theme says more.
    order = ["significant", "more", "g_statistic", "kind", "topic", "share"]
    return keys.sort_values(order, ascending=False, kind="stable")


def _redundant_last(rows: pd.DataFrame, themes: ThemeStore) -> pd.DataFrame:
    """Among the significant topics, an aspect goes last if an earlier theme has its word."""
    words = themes.listed.shown.set_index("theme_id")["words"]
    covered, redundant = set(), []
    for row in rows[rows["significant"]].drop_duplicates("topic").itertuples():
        if row.kind == "theme":
            covered |= {(word, row.side) for word in words[row.theme_id]}
        elif (row.name, row.side) in covered:
            redundant.append(row.topic)
    return rows.iloc[np.lexsort((rows["topic"].isin(redundant), ~rows["significant"]))]


def _notices(
    named: list[int], sizes: pd.Series, catalogue: Catalogue, differ: bool
) -> list[Notice]:
    ids = catalogue.products.index
    own = {ids[number]: int(sizes[number]) for number in named}
    peers, rest = len(sizes) - len(named), int(sizes.sum()) - sum(own.values())
    worded = [f"{name} {count:,}" for name, count in own.items()]
    against = f"; the rest of its category {rest:,}" if peers else ""
    compared = Notice(
        "compared", "Reviews: {}{}.", worded, against, reviews=own, peers=peers, peer_reviews=rest
    )
    alike = Notice("no_difference", "No difference is more than chance explains.")
    return [compared] if differ else [compared, alike]

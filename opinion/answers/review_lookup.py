"""The reviews behind a count, each with the passage that made it count."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import pandas as pd

from corpora.errors import InputError, check_top, unknown
from corpora.messages import Command, Notice, Parameter
from opinion.answers import coverage
from opinion.answers.answer import Answer, Side, check_side
from opinion.answers.filters import Filters, of_products, select
from opinion.answers.product_lookup import Catalogue
from opinion.answers.themes import content_filters
from opinion.answers.understanding import is_asked, understand
from opinion.evidence.evidence import Evidence
from opinion.evidence.tallies import SIDES
from opinion.needs.search import NeedSearch
from opinion.text.names import sanitise
from opinion.text.pieces.cleaning import readable
from opinion.themes.members import PERCENT, ThemeStore

BATCH = 1_000  # reviews; smaller batches save little memory, and each reads the texts again


@dataclass(frozen=True)
class _OfProducts:
    """A base, so that `products` comes before `about` among the arguments."""

    products: str | Sequence[str] = ()


@dataclass(frozen=True)
class ReviewQuery(Filters, _OfProducts):
    """Which reviews are these? A `side` is taken on any need, aspect or theme that is given."""

    about: str | Sequence[str] = ()
    aspect: str | None = None
    side: Side | None = None
    scored: bool = False  # only those with a score, which are a product's `reviews` in a ranking
    top: int | None = None
    theme: str | None = None
    ids: Sequence[str] = ()  # only the reviews that have these
    offset: int = 0  # rows to pass over, for a later page
    unexplained: bool = False  # only those without a theme on the `side`, or on either

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.top is not None:
            check_top(self.top)
        check_side(self.side)


def answer(
    question: ReviewQuery,
    catalogue: Catalogue,
    evidence: Evidence,
    search: NeedSearch,
    themes: ThemeStore,
) -> Answer:
    selection = select(question, catalogue, evidence.reviews)
    selection = of_products(question.products, selection, catalogue)
    reviews = _narrowed(question, selection.reviews(evidence.reviews), evidence, themes)

    category = catalogue.numbered["category"]
    topics, notices = [], []
    if is_asked(question.about):
        asked = understand(question.about, search, selection)
        topics.append(asked.all_tallies)
        notices = asked.all_notices
    if question.theme is not None:
        evidence.require_clauses()
        topics.insert(0, _by_theme(question.theme, themes))
    if question.aspect is not None:
        topics.append(_by_aspect(question.aspect, reviews, category, evidence, themes))

    side = question.side
    if question.intent is not None:
        members = content_filters.having(question.intent, evidence, themes)
        notices = notices + coverage.without_intents(reviews.set_index("review"), evidence)
        reviews = reviews[reviews["review"].isin(members["review"])]
        if not topics:  # it shows the passage, and a side is still that of the whole review
            reviews = _speaking_of(reviews, [], side)
            topics, side = [_as_tallies(members)], None

    reviews = _speaking_of(reviews, topics, side)
    listed = reviews.iloc[question.offset :].iloc[: question.top]
    tallies = evidence.aspects.named(evidence.by_review(pd.Index(listed["review"])), category)
    lists = _aspect_lists(listed["review"], tallies) | _theme_lists(listed["review"], themes)
    rows = _rows(listed, lists, catalogue, evidence)
    total = _total(len(reviews), int(reviews["score"].count()), len(listed))
    return Answer(rows, [*notices, total])


def in_batches(question: ReviewQuery, ask: Callable[[ReviewQuery], Answer]) -> Iterator[Answer]:
    """The answer's rows, a few at a time. Each batch's notices are of all the rows so far."""
    listed = 0
    while True:
        size = BATCH if question.top is None else min(BATCH, question.top - listed)
        batch = ask(replace(question, top=size, offset=question.offset + listed))
        *notices, total = batch.notices
        reviews, scored = (cast(int, total.facts[name]) for name in ("reviews", "scored"))
        listed += len(batch.rows)
        yield Answer(batch.rows, [*notices, _total(reviews, scored, listed)])
        if listed == question.top or question.offset + listed >= reviews:
            return


def _narrowed(
    question: ReviewQuery, reviews: pd.DataFrame, evidence: Evidence, themes: ThemeStore
) -> pd.DataFrame:
    """Those that pass the filters which only this question has, with a column `review`."""
    reviews = reviews.reset_index()
    if question.scored:
        reviews = reviews[reviews["score"].notna()]
    if question.ids:
        reviews = reviews[evidence.reviews.ids.isin(question.ids)[reviews["review"]].to_numpy()]
    if question.unexplained:
        evidence.require_clauses()
        members = themes.of(pd.Index(reviews["review"]), question.side)
        reviews = reviews[~reviews["review"].isin(members["review"])]
    return reviews


def _by_aspect(
    name: str, reviews: pd.DataFrame, category: pd.Series, evidence: Evidence, themes: ThemeStore
) -> pd.DataFrame:
    """An aspect's tallies or, since pros and cons name themes too, those of a theme."""
    evidence.require_clauses()
    known = evidence.aspects.members
    for fold in (str, str.casefold, sanitise):  # the most exact spelling wins
        if found := [one for one in known if fold(one) == fold(name.strip()) != ""]:
            tallies = evidence.by_review(pd.Index(reviews["review"]), found[0])
            return evidence.aspects.named(tallies, category)
    if not themes.listed.called(name):
        raise unknown("aspect", name, known)
    return _by_theme(name, themes)


def _by_theme(name: str, themes: ThemeStore) -> pd.DataFrame:
    """A theme's members, as tallies. A name stands for all the themes that have it."""
    listed, members = themes.listed, themes.members
    numbers = listed.meant(name)
    if all(listed.all[number].hidden for number in numbers):
        hidden = listed.all[numbers[0]].id
        undo = Command("edit_theme", (Parameter("theme", hidden), Parameter("restore", True)))
        raise InputError("Theme {} is hidden. {} shows it again.", hidden, undo)
    members = members[members["theme"].isin(numbers)]
    side = members["theme"].map(listed.shown["side"])
    sides = {one: (side == one).astype(int) for one in SIDES}
    return members.assign(verdicts=members["verdict"], weight=1, **sides)


def _as_tallies(members: pd.DataFrame) -> pd.DataFrame:
    """Those of an intent, on the side of their passages."""
    verdict = members["verdict"] / PERCENT
    sides = {name: (verdict * sign > 0).astype(int) for name, sign in SIDES.items()}
    return members.assign(verdicts=verdict, weight=1, **sides)


def _speaking_of(
    reviews: pd.DataFrame, topics: list[pd.DataFrame], side: Side | None
) -> pd.DataFrame:
    """The reviews that have a tally in each of `topics`: the clearest first, or else the newest."""
    if not topics:
        sided = reviews if side is None else reviews[reviews["score"] * SIDES[side] > 0]
        return sided.sort_values(["date", "key"], ascending=False)
    first, *others = (tallies if side is None else tallies[tallies[side] > 0] for tallies in topics)
    for tallies in others:
        first = first[first["review"].isin(tallies["review"])]
    best = first.sort_values("merit", ascending=False, kind="stable").drop_duplicates("review")
    best = best.assign(verdict=best["verdicts"] / best["weight"])
    return best[["review", "place", "verdict", *SIDES]].merge(reviews)


def _rows(
    reviews: pd.DataFrame, lists: dict[str, pd.Series], catalogue: Catalogue, evidence: Evidence
) -> pd.DataFrame:
    reviews = reviews.reset_index(drop=True)
    texts = evidence.reviews.texts(reviews["review"]).reset_index(drop=True)
    product = catalogue.numbered.take(reviews["product"]).reset_index(drop=True)
    rows = pd.concat([texts["review_id"], product["product_id"]], axis=1)
    rows = rows.join(product["title"].replace("", None)).join(reviews[["date", "stars", "score"]])
    if "place" in reviews:
        sides = np.select([reviews[side] > 0 for side in SIDES], list(SIDES), "neutral")
        passage = evidence.passages(reviews, np.zeros(len(reviews), bool))["quote"]
        rows = rows.assign(side=sides, verdict=reviews["verdict"], passage=passage)
    else:
        rows = rows.assign(side=None, verdict=np.nan, passage=None)
    rows = rows.assign(text=texts["text"].map(readable), **lists)
    for name in evidence.reviews.kept_columns:
        if name not in rows and (cells := evidence.reviews.kept(name)).any():
            rows[name] = cells.mask(cells == "").loc[reviews["review"]].array
    if evidence.reviews.mixed and "language" not in rows:
        spoken = evidence.reviews.languages.loc[reviews["review"]].astype("str")
        rows["language"] = spoken.mask(spoken == "").array
    return rows.astype(dict.fromkeys(("side", "passage", "text"), "str"))


def _aspect_lists(reviews: pd.Series, tallies: pd.DataFrame) -> dict[str, pd.Series]:
    tallies = tallies.sort_values("verdicts", key=abs, ascending=False, kind="stable")
    tallies = tallies.drop_duplicates(["review", "topic"])  # a review may take both sides
    return _lists(
        reviews,
        tallies,
        aspects=tallies["aspect"],
        aspect_scores=tallies["verdicts"] / tallies["weight"],
    )


def _theme_lists(reviews: pd.Series, themes: ThemeStore) -> dict[str, pd.Series]:
    members = themes.of(pd.Index(reviews)).join(themes.listed.shown, on="theme")
    return _lists(reviews, members, themes=members["name"], theme_ids=members["theme_id"])


def _lists(reviews: pd.Series, table: pd.DataFrame, **columns: pd.Series) -> dict[str, pd.Series]:
    """For each review, its cells of each column of `table`, the strongest first."""
    order = np.lexsort((-table["strength"], table["review"]))
    bounds = [table["review"].iloc[order].searchsorted(reviews, side) for side in ("left", "right")]
    listed = {name: column.iloc[order].tolist() for name, column in columns.items()}
    return {
        name: pd.Series(
            [cells[start:end] for start, end in zip(*bounds, strict=True)], dtype=object
        )
        for name, cells in listed.items()
    }


def _total(reviews: int, scored: int, listed: int) -> Notice:
    return Notice(
        "listed",
        "Reviews: {reviews:,}{}{}.",
        f", of which {scored:,} have a score" if scored < reviews else "",
        f"; {listed:,} listed" if listed < reviews else "",
        reviews=reviews,
        scored=scored,
        listed=listed,
    )

"""The reviews behind a count, each with the passage that made it count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from corpora.errors import InputError, check_top, unknown
from corpora.messages import Notice, Parameter
from opinion.answers.answer import Answer
from opinion.answers.filters import Filters, Selection, select
from opinion.answers.product_lookup import Catalogue
from opinion.answers.understanding import is_asked, understand
from opinion.needs.search import NeedSearch
from opinion.reasons.evidence import Evidence
from opinion.reasons.tallies import SIDES
from opinion.text.cleaning import readable
from opinion.text.names import sanitise

Side = Literal["praise", "complaint"]


@dataclass(frozen=True)
class ReviewQuery(Filters):
    """Which reviews are these? A `side` is taken on the need and the aspect, if any are given."""

    products: str | Sequence[str] = ()
    about: str | Sequence[str] = ()
    aspect: str | None = None
    side: Side | None = None
    scored: bool = False  # only those with a score, which are a product's `reviews` in a ranking
    top: int | None = None

    def __post_init__(self) -> None:
        if self.top is not None:
            check_top(self.top)
        if self.side not in (None, *SIDES):
            raise InputError("{} is praise or complaint, not {!r}.", Parameter("side"), self.side)


def answer(
    question: ReviewQuery, catalogue: Catalogue, evidence: Evidence, search: NeedSearch
) -> Answer:
    selection = _selection(question, catalogue, evidence)
    reviews = selection.passing(evidence.reviews.ranked.reset_index())
    reviews = reviews[reviews["score"].notna()] if question.scored else reviews

    def by_aspect(chosen: pd.DataFrame, aspect: str | None = None) -> pd.DataFrame:
        said = evidence.by_review(pd.Index(chosen["review"]), aspect)
        return evidence.aspects.named(said, catalogue.numbered["category"])

    topics, notices = [], []
    if is_asked(question.about):
        asked = understand(question.about, search, selection)
        topics.append(asked.all_said)
        notices = asked.notices_with_silent
    if question.aspect is not None:
        topics.append(by_aspect(reviews, _aspect(question.aspect, evidence)))

    reviews = _speaking_of(reviews, topics, question.side)
    listed = reviews.head(question.top) if question.top else reviews
    rows = _rows(listed, by_aspect(listed), catalogue, evidence)
    return Answer(rows, [*notices, _total(reviews, len(listed))])


def _selection(question: ReviewQuery, catalogue: Catalogue, evidence: Evidence) -> Selection:
    selection = select(question, catalogue, evidence.reviews)
    named = [question.products] if isinstance(question.products, str) else list(question.products)
    if not named:
        return selection
    return replace(
        selection, products=selection.products.intersection([*map(catalogue.number, named)])
    )


def _aspect(name: str, evidence: Evidence) -> str:
    evidence.require_clauses()
    known = list(evidence.aspects.members)
    for fold in (str, str.casefold, sanitise):
        if found := [one for one in known if fold(one) == fold(name.strip()) != ""]:
            return found[0]
    raise unknown("aspect", name, known)


def _speaking_of(
    reviews: pd.DataFrame, topics: list[pd.DataFrame], side: Side | None
) -> pd.DataFrame:
    """The reviews that have a tally in each of `topics`: the clearest first, or else the newest."""
    if not topics:
        sided = reviews if side is None else reviews[reviews["score"] * SIDES[side] > 0]
        return sided.sort_values(["date", "key"], ascending=False)
    first, *others = (said if side is None else said[said[side] > 0] for said in topics)
    for said in others:
        first = first[first["review"].isin(said["review"])]
    best = first.sort_values("merit", ascending=False, kind="stable").drop_duplicates("review")
    best = best.assign(verdict=best["verdicts"] / best["weight"])
    return best[["review", "place", "verdict", *SIDES]].merge(reviews)


def _rows(
    reviews: pd.DataFrame, by_aspect: pd.DataFrame, catalogue: Catalogue, evidence: Evidence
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
    rows = rows.assign(
        text=texts["text"].map(readable), **_aspect_lists(reviews["review"], by_aspect)
    )
    for name in evidence.reviews.kept_columns:
        if name not in rows and (cells := evidence.reviews.kept(name)).any():
            rows[name] = cells.mask(cells == "").loc[reviews["review"]].array
    return rows.astype(dict.fromkeys(("side", "passage", "text"), "str"))


def _aspect_lists(reviews: pd.Series, by_aspect: pd.DataFrame) -> dict[str, pd.Series]:
    """Each review's aspects, the most decided first, and its verdicts on them."""
    said = by_aspect.iloc[np.lexsort((-by_aspect["verdicts"].abs(), by_aspect["review"]))]
    bounds = [said["review"].searchsorted(reviews, side) for side in ("left", "right")]
    columns = {"aspects": said["aspect"], "aspect_scores": said["verdicts"] / said["weight"]}
    listed = {name: column.tolist() for name, column in columns.items()}
    return {
        name: pd.Series(
            [cells[start:end] for start, end in zip(*bounds, strict=True)], dtype=object
        )
        for name, cells in listed.items()
    }


def _total(reviews: pd.DataFrame, listed: int) -> Notice:
    scored = int(reviews["score"].notna().sum())
    return Notice(
        "listed",
        "Reviews: {reviews:,}{}{}.",
        f", of which {scored:,} have a score" * (scored < len(reviews)),
        f"; {listed:,} listed" * (listed < len(reviews)),
        reviews=len(reviews),
        scored=scored,
        listed=listed,
    )

"""Products or categories side by side, aspect by aspect."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from corpora.cells.dates import Moment, read_moment
from corpora.errors import InputError
from corpora.messages import Caution, Notice, Parameter
from opinion.answers.answer import Answer
from opinion.answers.product_lookup import Catalogue
from opinion.reasons import tallies, trends
from opinion.reasons.evidence import Evidence
from opinion.text.names import need_list


@dataclass(frozen=True)
class AspectQuery:
    """How do these products fare on each aspect or, with `rising`, which complaints have grown?"""

    products: str | Sequence[str] = ()
    category: str | None = None
    needs: str | Sequence[str] = ()
    by_category: bool = False
    rising: bool = False
    since: Moment | None = None

    def __post_init__(self) -> None:
        if self.since is not None and not self.rising:
            template = "{} says where `lately` starts, so it goes with {}."
            raise InputError(template, Parameter("since"), Parameter("rising"))

    @cached_property
    def named(self) -> list[str]:
        return [self.products] if isinstance(self.products, str) else list(self.products)


@dataclass(frozen=True, eq=False)
class _Units:
    """What is compared. By category, the first product of each stands for all of it."""

    table: pd.DataFrame  # by product number
    unit_of: pd.Series

    def regrouped(self, table: pd.DataFrame) -> pd.DataFrame:
        table = table[table["product"].isin(self.unit_of.index)]
        return table.assign(product=table["product"].map(self.unit_of))


def answer(question: AspectQuery, catalogue: Catalogue, evidence: Evidence) -> Answer:
    evidence.require_clauses()
    needs, units = need_list(question.needs), _units(question, catalogue)
    if needs:
        said = pd.concat(evidence.for_need(need).assign(topic=at) for at, need in enumerate(needs))
    else:
        said = evidence.by_review if question.rising else evidence.by_product
    said = units.regrouped(said)
    notices: list[Notice] = [
        Caution("not_mentioned", "Nobody mentions {!r}.", need, needs=[need])
        for at, need in enumerate(needs)
        if not (said["topic"] == at).any()
    ]

    def named(said: pd.DataFrame) -> pd.DataFrame:
        if needs:
            return said.assign(aspect=np.array(needs)[said["topic"]])
        return evidence.aspects.named(said, units.table["category"])

    if question.rising:
        found = _rising(question, said, evidence.reviews.ranked, units)
        rows = _rows(named(found.rows), units, evidence, may_praise=False)
        nothing = Notice("nothing_rising", "No complaint has grown by more than chance explains.")
        return Answer(rows, [*notices, *found.notices, *[nothing] * rows.empty])
    side_by_side = len(question.named) > 1 and not question.by_category
    ordered = _in_order(named(tallies.merge(said)), units, side_by_side)
    return Answer(_rows(ordered, units, evidence, may_praise=True), notices)


def _units(question: AspectQuery, catalogue: Catalogue) -> _Units:
    table = catalogue.numbered
    if question.named:
        table = table.loc[list(dict.fromkeys(map(catalogue.number, question.named)))]
    table = table[catalogue.in_category(question.category)[table.index]]
    unit_of = pd.Series(table.index, table.index)
    if question.by_category:
        first = unit_of.groupby(table["category"]).transform("first")
        return _Units(table.assign(product_id="", title=""), first)
    return _Units(table, unit_of)


def _rising(
    question: AspectQuery, said: pd.DataFrame, reviews: pd.DataFrame, units: _Units
) -> Answer:
    since = question.since
    start = trends.start_of_lately(reviews) if since is None else read_moment(since, "since")
    template = "Comparing the reviews since {since} with those before."
    notice = Notice("period", template, since=f"{start:%Y-%m-%d}")
    return Answer(trends.find_rising(said, units.regrouped(reviews), start), [notice])


def _in_order(said: pd.DataFrame, units: _Units, side_by_side: bool) -> pd.DataFrame:
    """The most discussed aspects first: across the products, or within each."""
    keys = said.assign(
        talk=-said.groupby("aspect")["mentions"].transform("sum"),
        own=-said["mentions"],
        at=units.table.index.get_indexer(said["product"]),
    )
    return keys.sort_values(["talk", "aspect", "at"] if side_by_side else ["at", "own", "aspect"])


def _rows(said: pd.DataFrame, units: _Units, evidence: Evidence, may_praise: bool) -> pd.DataFrame:
    """The quote takes the side of the score, if it `may_praise` at all."""
    said = said.join(units.table, on="product").reset_index(drop=True)
    score = said["verdicts"] / said["weight"]
    praised = (score >= 0) & may_praise
    pointers = (
        said[f"praise_{p}"].where(praised, said[f"complaint_{p}"]) for p in ("review", "place")
    )
    table = said[["product_id", "title", "category", "aspect"]].replace("", None)
    table = table.assign(
        score=score, mentions=said["mentions"], praise=said["praise"], complaints=said["complaint"]
    )
    return table.join([said.filter(["before", "lately", "chance"]), evidence.quotes(*pointers)])

"""Products or categories side by side, aspect by aspect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from more_itertools import always_iterable

from corpora.cells.dates import read_moment
from corpora.messages import Notice
from opinion.answers import coverage
from opinion.answers.answer import Answer
from opinion.answers.aspects.rising import find_rising, start_of_lately
from opinion.answers.filters import Filters, Selection, select
from opinion.answers.product_lookup import Catalogue
from opinion.answers.understanding import Understanding, is_asked, understand
from opinion.evidence import quotability, tallies
from opinion.evidence.evidence import AspectTallies, Evidence
from opinion.needs.search import NeedSearch


@dataclass(frozen=True)
class AspectQuery(Filters):
    """How do these products fare on each aspect or, with `rising`, which complaints have grown?

    With `rising`, `since` leaves nothing out: it says where "lately" starts.
    """

    products: str | Sequence[str] = ()
    needs: str | Sequence[str] = ()
    by_category: bool = False
    rising: bool = False
    quoted: bool = True

    @cached_property
    def named(self) -> list[str]:
        return list(always_iterable(self.products))


@dataclass(frozen=True, eq=False)
class _Units:
    """What is compared. By category, the first product of each stands for all of it."""

    table: pd.DataFrame  # by product number
    unit_of: pd.Series

    def regrouped(self, table: pd.DataFrame) -> pd.DataFrame:
        table = table[table["product"].isin(self.unit_of.index)]
        return table.assign(product=table["product"].map(self.unit_of))


@dataclass(frozen=True, eq=False)
class _Topics:
    """What the rows are about: the needs that were `asked` for, or else the model's aspects."""

    asked: Understanding | None
    evidence: Evidence

    @cached_property
    def reach(self) -> pd.Series:
        """By topic, the names of the languages that have it."""
        if self.asked is None:
            return self.evidence.aspects.reach
        needs = self.asked.tallies
        return pd.Series([tuple(one.language for one in need.readings) for need in needs])

    @cached_property
    def words(self) -> dict[str, list[str]]:
        return self.evidence.aspects.members if self.asked is None else self.asked.words

    def named(self, tallied: pd.DataFrame, units: _Units) -> pd.DataFrame:
        if self.asked is None:
            return self.evidence.aspects.named(tallied, units.table["category"])
        return self.asked.named(tallied)

    def notices(self, reviews: pd.DataFrame) -> list[Notice]:
        if self.asked is None:
            return coverage.without_topics(reviews, self.evidence)
        return self.asked.all_notices + coverage.unread(reviews, self.evidence.reviews)


def answer(
    question: AspectQuery, catalogue: Catalogue, evidence: Evidence, search: NeedSearch
) -> Answer:
    evidence.require_clauses()
    units = _units(question, catalogue)
    filters = replace(question, since=None) if question.rising else question
    selection = replace(select(filters, catalogue, evidence.reviews), products=units.table.index)
    asked = understand(question.needs, search, selection) if is_asked(question.needs) else None
    topics = _Topics(asked, evidence)
    notices = topics.notices(selection.reviews(evidence.reviews))
    found = (_rising if question.rising else _listing)(question, selection, units, topics)
    return Answer(found.rows, [*notices, *found.notices])


def _listing(question: AspectQuery, selection: Selection, units: _Units, topics: _Topics) -> Answer:
    if topics.asked is None:
        stored = AspectTallies(topics.evidence, selection.window)
        tallied = stored.by_product(selection.products)
        quoted = selection.products if question.quoted else selection.products[:0]
        shortlists = stored.shortlists(quoted)
    else:
        tallied = topics.asked.all_tallies
        shortlists = quotability.pointers(tallied if question.quoted else tallied[:0])
    if question.by_category:
        shortlists = quotability.shortlist(units.regrouped(shortlists))
    side_by_side = len(question.named) > 1 and not question.by_category
    by_unit = topics.named(tallies.merge(units.regrouped(tallied)), units)
    ordered = _in_order(by_unit, units, side_by_side)
    return Answer(_rows(ordered, units, topics, shortlists, may_praise=True))


def _rising(question: AspectQuery, selection: Selection, units: _Units, topics: _Topics) -> Answer:
    stored = topics.evidence.reviews
    reviews = stored.ranked if selection.window is None else selection.window
    start, period = _start_of_lately(question, reviews)
    if topics.asked is None:
        tallied = units.regrouped(AspectTallies(topics.evidence, selection.window).by_review)
    else:
        tallied = units.regrouped(topics.asked.all_tallies)
    audiences = stored.audiences(topics.reach, units.regrouped(reviews))
    rising = topics.named(find_rising(tallied, audiences, start), units)
    recent = tallied[tallied["review"].isin(reviews.index[reviews["date"] >= start])]
    shortlists = quotability.pointers(recent if question.quoted else recent[:0])
    rows = _rows(rising, units, topics, shortlists, may_praise=False)
    nothing = Notice("nothing_rising", "No complaint has grown by more than chance explains.")
    return Answer(rows, [period, nothing] if rows.empty else [period])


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


def _start_of_lately(question: AspectQuery, reviews: pd.DataFrame) -> tuple[pd.Timestamp, Notice]:
    since = question.since
    start = start_of_lately(reviews) if since is None else read_moment(since, "since")
    template = "Comparing the reviews since {since} with those before."
    return start, Notice("period", template, since=f"{start:%Y-%m-%d}")


def _in_order(tallied: pd.DataFrame, units: _Units, side_by_side: bool) -> pd.DataFrame:
    """The most discussed aspects first: across the products, or within each."""
    keys = tallied.assign(
        of_all=tallied.groupby("aspect")["mentions"].transform("sum"),
        unit=units.table.index.get_indexer(tallied["product"]),
    )
    if side_by_side:
        return keys.sort_values(["of_all", "aspect", "unit"], ascending=[False, True, True])
    return keys.sort_values(["unit", "mentions", "aspect"], ascending=[True, False, True])


def _rows(
    tallied: pd.DataFrame,
    units: _Units,
    topics: _Topics,
    shortlists: pd.DataFrame,
    may_praise: bool,
) -> pd.DataFrame:
    """The quote takes the side of the score, if it `may_praise` at all."""
    table = tallied.join(units.table, on="product").reset_index(drop=True)
    score = table["verdicts"] / table["weight"]
    cells = table.assign(side=np.where((score >= 0) & may_praise, 1, -1))
    rows = table[["product_id", "title", "category", "aspect"]].replace("", None)
    rows = rows.assign(score=score, **table[["mentions", "praise"]], complaints=table["complaint"])
    of_rise = table.filter(["before", "lately", "chance"])
    rows = rows.join([of_rise, topics.evidence.quotes(cells, shortlists)])
    rows["words"] = pd.Series([topics.words[one] for one in table["aspect"].tolist()], dtype=object)
    if len(topics.evidence.languages.learned) != 1:
        rows["language"] = pd.array([", ".join(topics.reach[at]) for at in table["topic"]], "str")
    return rows

"""Products or categories side by side, aspect by aspect."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from corpora.cells.dates import read_moment
from corpora.messages import Notice
from opinion.answers import coverage
from opinion.answers.answer import Answer
from opinion.answers.aspects.rising import find_rising, start_of_lately
from opinion.answers.filters import Filters, select
from opinion.answers.product_lookup import Catalogue
from opinion.answers.understanding import is_asked, understand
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
        return [self.products] if isinstance(self.products, str) else list(self.products)


@dataclass(frozen=True, eq=False)
class _Units:
    """What is compared. By category, the first product of each stands for all of it."""

    table: pd.DataFrame  # by product number
    unit_of: pd.Series

    def regrouped(self, table: pd.DataFrame) -> pd.DataFrame:
        table = table[table["product"].isin(self.unit_of.index)]
        return table.assign(product=table["product"].map(self.unit_of))


def answer(
    question: AspectQuery, catalogue: Catalogue, evidence: Evidence, search: NeedSearch
) -> Answer:
    evidence.require_clauses()
    units = _units(question, catalogue)
    filters = replace(question, since=None) if question.rising else question
    selection = replace(select(filters, catalogue, evidence.reviews), products=units.table.index)
    asked = understand(question.needs, search, selection) if is_asked(question.needs) else None
    reviews = selection.reviews(evidence.reviews)
    if asked is None:
        notices, reach = coverage.without_topics(reviews, evidence), evidence.aspects.reach
    else:
        notices = asked.notices_with_silent + coverage.unread(reviews, evidence.reviews)
        reach = pd.Series([tuple(one.language for one in need.readings) for need in asked.said])

    def named(said: pd.DataFrame) -> pd.DataFrame:
        if asked is None:
            return evidence.aspects.named(said, units.table["category"])
        return asked.named(said)

    words = evidence.aspects.members if asked is None else asked.words
    tallied = AspectTallies(evidence, selection.window)
    if question.rising:
        said = tallied.by_review if asked is None else asked.all_said
        reviews = evidence.reviews.ranked if selection.window is None else selection.window
        start, period = _start_of_lately(question, reviews)
        said = units.regrouped(said)
        audiences = evidence.reviews.audiences(reach, units.regrouped(reviews))
        rising = named(find_rising(said, audiences, start))
        recent = said[said["review"].isin(reviews.index[reviews["date"] >= start])]
        rows = _rows(
            rising,
            units,
            evidence,
            quotability.pointers(recent if question.quoted else recent[:0]),
            words,
            may_praise=False,
        )
        rows = _with_languages(rows, rising, reach, evidence)
        nothing = Notice("nothing_rising", "No complaint has grown by more than chance explains.")
        return Answer(rows, [*notices, period, *[nothing] * rows.empty])

    if asked is None:
        quoted = selection.products if question.quoted else selection.products[:0]
        said, shortlists = tallied.by_product(selection.products), tallied.shortlists(quoted)
    else:
        said, shortlists = asked.all_said, quotability.pointers(asked.all_said)
    side_by_side = len(question.named) > 1 and not question.by_category
    ordered = _in_order(named(tallies.merge(units.regrouped(said))), units, side_by_side)
    if question.by_category:
        shortlists = quotability.shortlist(units.regrouped(shortlists))
    shortlists = shortlists if question.quoted else shortlists[:0]
    rows = _rows(ordered, units, evidence, shortlists, words, may_praise=True)
    return Answer(_with_languages(rows, ordered, reach, evidence), notices)


def _with_languages(
    rows: pd.DataFrame, said: pd.DataFrame, reach: pd.Series, evidence: Evidence
) -> pd.DataFrame:
    if len(evidence.languages.learned) == 1:
        return rows
    return rows.assign(language=pd.array([", ".join(reach[at]) for at in said["topic"]], "str"))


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


def _in_order(said: pd.DataFrame, units: _Units, side_by_side: bool) -> pd.DataFrame:
    """The most discussed aspects first: across the products, or within each."""
    keys = said.assign(
        talk=-said.groupby("aspect")["mentions"].transform("sum"),
        own=-said["mentions"],
        at=units.table.index.get_indexer(said["product"]),
    )
    return keys.sort_values(["talk", "aspect", "at"] if side_by_side else ["at", "own", "aspect"])


def _rows(
    said: pd.DataFrame,
    units: _Units,
    evidence: Evidence,
    shortlists: pd.DataFrame,
    words: Mapping[str, list[str]],
    may_praise: bool,
) -> pd.DataFrame:
    """The quote takes the side of the score, if it `may_praise` at all."""
    said = said.join(units.table, on="product").reset_index(drop=True)
    score = said["verdicts"] / said["weight"]
    cells = said.assign(side=np.where((score >= 0) & may_praise, 1, -1))
    table = said[["product_id", "title", "category", "aspect"]].replace("", None)
    table = table.assign(
        score=score, mentions=said["mentions"], praise=said["praise"], complaints=said["complaint"]
    )
    covered = pd.Series(
        [words[aspect] for aspect in said["aspect"].tolist()], dtype=object, name="words"
    )
    return table.join(
        [said.filter(["before", "lately", "chance"]), evidence.quotes(cells, shortlists), covered]
    )

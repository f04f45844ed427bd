"""The themes of some reviews: how many have each, and what each costs."""

from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from corpora.errors import InputError
from corpora.messages import Notice, Parameter
from opinion.answers import coverage, ranking
from opinion.answers.answer import Answer
from opinion.answers.filters import Selection, column_named, of_products, select
from opinion.answers.product_lookup import Catalogue
from opinion.answers.themes import asked, changes, tree
from opinion.answers.themes.checking import Check
from opinion.answers.themes.groups import MONTH, VERSION, Groups, by_month, group
from opinion.answers.themes.measures import ASSOCIATION
from opinion.answers.themes.question import ThemeQuery, inserted, rows_of_totals
from opinion.answers.themes.ratings import Ratings
from opinion.answers.themes.totals import Overall, Sums, Totals, with_stars
from opinion.evidence.evidence import Evidence
from opinion.evidence.tallies import SIDES
from opinion.themes.members import ThemeStore

MOST_ROWS = 200_000  # of a table by a column; each row's quote is cut from its text


def answer(
    question: ThemeQuery,
    catalogue: Catalogue,
    evidence: Evidence,
    themes: ThemeStore,
    stored: Overall,
    check: Check,
    ratings: Ratings,
) -> Answer:
    """Without a filter on reviews, the `stored` totals answer, but for `rising` and columns."""
    evidence.require_clauses()
    filters = replace(question, since=None) if question.rising else question
    selection = select(filters, catalogue, evidence.reviews)
    selection = of_products(question.products, selection, catalogue)
    side = question.side
    totals = _totals(question, selection, catalogue.numbered["category"], themes, stored)
    if totals.reviews.empty:
        raise InputError("No review of those products passes the filters.")
    by_language = totals.reviews.groupby("language")["reviews"].sum()
    remarks = [*coverage.languages_without_topics(by_language, evidence), *_edited(themes, side)]
    if question.rising:
        reviews, members, groups = _members(question, selection, catalogue, themes)
        found = changes.answer(question, reviews, members, groups, catalogue, evidence, themes)
        return Answer(found.rows, [*found.notices, *remarks])

    shown = themes.listed.shown
    own = totals.themes[totals.themes["theme"].isin(shown.index[shown["side"] == side])]
    size = int(by_language.sum())  # a share is of all the selected reviews, in any language
    cells = own.groupby("theme")[["reviews"]].sum()
    cells["impact"] = totals.impact.reindex(cells.index)
    gains, of_ratings = ratings.of(question, selection, size)
    gains = gains.reindex(cells.index)
    notices = [_explained(totals.reviews, side, themes.within is None), *of_ratings]
    if question.by is None and gains.notna().any(axis=None):
        notices.append(Notice("association", ASSOCIATION))
    notices += remarks
    if cells.empty:
        notices.append(Notice("no_themes", "These reviews have no {} theme.", side))
    cells = _in_order(cells, gains, question).iloc[question.offset :].iloc[: question.top]

    if question.by is not None:
        if column_named(question.by, evidence.reviews, MONTH, VERSION) == MONTH:
            groups, (own, quotable) = by_month(question.by, totals.reviews, own, totals.quotes)
        else:
            groups, own = _by_column(question, selection, catalogue, themes)
            quotable = own
        rows = _by_group(cells.index, own, quotable, groups, themes, evidence)
        return Answer(rows, notices + groups.notices)

    cells = cells.assign(theme=cells.index, size=size)
    quotable = totals.quotes[totals.quotes["of_any_month"]]
    own, quotable = (table.assign(cell=table["theme"]) for table in (own, quotable))
    rows = rows_of_totals(cells, own, quotable, themes, evidence, question.quotes)
    rows = inserted(rows, "words", {"impact": cells["impact"], **gains})
    if len(check.sample) and themes.within is None:  # a label is of all a respondent's answers
        keys = selection.reviews(themes.reviews)["key"] if size < themes.reviews.size else None
        rows = inserted(rows, "share", check.figures(themes.listed, cells["reviews"], size, keys))
        notices += check.notices
    rows = rows.reset_index(drop=True)
    if question.tree:
        parents = tree.aspect_sizes(side, selection, catalogue, evidence, themes)
        rows = tree.with_parents(rows, parents, size)
    return Answer(rows, notices)


def _in_order(cells: pd.DataFrame, gains: pd.DataFrame, question: ThemeQuery) -> pd.DataFrame:
    """By size, or else by the effect on NPS, on stars or on the score: the first that is known."""
    effects = (gains["nps_gain"], gains["stars_gain"], cells["impact"])
    effect = next((one for one in effects if one.notna().any()), cells["impact"])
    # To be rid of a complaint is a gain, and to be rid of praise a loss.
    merit = cells["reviews"] if question.sort == "reviews" else -SIDES[question.side] * effect
    return cells.loc[merit.sort_values(ascending=False, kind="stable").index]


def _by_column(
    question: ThemeQuery, selection: Selection, catalogue: Catalogue, themes: ThemeStore
) -> tuple[Groups, pd.DataFrame]:
    """The groups, and the members as totals, each with its `group`."""
    reviews, members, found = _members(question, selection, catalogue, themes)
    groups, own = cast(Groups, found), with_stars(members, reviews)
    if asked.is_question(groups.column, themes.reviews):
        return groups, asked.by_question(own, groups.values, themes.reviews)
    return groups, own.join(groups.number.rename("group"), "review", "inner")


def _members(
    question: ThemeQuery, selection: Selection, catalogue: Catalogue, themes: ThemeStore
) -> tuple[pd.DataFrame, pd.DataFrame, Groups | None]:
    """The selected reviews, their members on the side that is asked for, and their groups."""
    reviews, by = selection.reviews(themes.reviews), question.by
    if question.rising and by is not None and asked.is_question(by, themes.reviews):
        template = "{} doesn't go with {}. Choose one question with {}."
        raise InputError(template, Parameter("rising"), Parameter("by", by), Parameter("where"))
    groups = None if by is None else group(by, reviews, catalogue, themes.reviews)
    return reviews, themes.of(reviews.index, question.side), groups


def _totals(
    question: ThemeQuery,
    selection: Selection,
    category: pd.Series,
    themes: ThemeStore,
    stored: Overall,
) -> Totals:
    """Those of whole categories are stored. Others are added up from their reviews."""
    if selection.window is None and not question.products:
        return stored.totals.of_categories(category[selection.products].unique())
    settings = stored.settings
    votes = (
        stored.votes if selection.window is None else ranking.all_votes(selection.window, settings)
    )
    sums = Sums.of(selection.reviews(themes.reviews), category, themes, settings)
    return Totals.of(sums, votes, category, settings.tuning)


def _by_group(
    chosen: pd.Index,
    totals: pd.DataFrame,
    quotable: pd.DataFrame,
    groups: Groups,
    themes: ThemeStore,
    evidence: Evidence,
) -> pd.DataFrame:
    """Each theme in each `group`, with one quote. A share is of the group's reviews."""
    count = len(groups.values)
    if len(chosen) * count > MOST_ROWS:
        template = (
            "That is {:,} themes by {:,} values, and a table holds {:,} rows. Use {} or a filter."
        )
        raise InputError(template, len(chosen), count, MOST_ROWS, Parameter("top"))
    number = np.tile(np.arange(count), len(chosen))
    cells = pd.DataFrame({"theme": chosen.repeat(count), "size": groups.sizes[number]})

    def in_cells(table: pd.DataFrame) -> pd.DataFrame:
        table = table[table["theme"].isin(chosen)]
        return table.assign(cell=chosen.get_indexer(table["theme"]) * count + table["group"])

    rows = rows_of_totals(cells, in_cells(totals), in_cells(quotable), themes, evidence, most=1)
    rows = groups.making_room(rows)
    return inserted(rows, "reviews", {groups.field(rows): groups.values[number]})


def _explained(totals: pd.DataFrame, side: str, whole: bool) -> Notice:
    """One question's themes need not explain the `whole` of what its respondents wrote."""
    reviews, sided, unexplained = map(int, totals[["reviews", side, f"unexplained_{side}"]].sum())
    of_rest = ""
    if whole and unexplained:
        of_rest = f" No listed theme explains {unexplained:,} of those ({unexplained / sided:.0%})."
    return Notice(
        "explained",
        "Reviews: {reviews:,}, of which {sided:,} {} overall.{}",
        "praise" if side == "praise" else "complain",
        of_rest,
        reviews=reviews,
        sided=sided,
        unexplained=unexplained,
    )


def _edited(themes: ThemeStore, side: str) -> list[Notice]:
    """The ids of merged and hidden themes, which the list lacks, so that an edit can be undone."""
    own = [one for one in themes.listed.all if one.side == side]
    hidden = [one.id for one in own if one.hidden]
    merged = {one.id: one.merged_into for one in own if one.merged_into}
    notices = []
    if merged:
        worded = [f"{theme} into {target}" for theme, target in merged.items()]
        notices.append(Notice("merged", "Merged: {}.", worded, theme_ids=merged))
    if hidden:
        notices.append(Notice("hidden", "Hidden: {theme_ids}.", theme_ids=hidden))
    return notices

"""The themes of some reviews: how many have each, and what each costs."""

from dataclasses import replace

import numpy as np
import pandas as pd

from corpora.errors import InputError
from corpora.messages import Notice, Parameter
from opinion.answers import coverage, ranking
from opinion.answers.answer import Answer
from opinion.answers.filters import of_products, select
from opinion.answers.product_lookup import Catalogue
from opinion.answers.ranking import Ranking
from opinion.answers.themes import changes
from opinion.answers.themes.groups import Groups, group
from opinion.answers.themes.question import ThemeQuery, inserted, theme_rows
from opinion.reasons.evidence import Evidence
from opinion.reasons.tallies import SIDES
from opinion.themes.members import ThemeStore

MOST_ROWS = 200_000  # of a table by a column


def answer(
    question: ThemeQuery,
    catalogue: Catalogue,
    ranked: Ranking,
    evidence: Evidence,
    themes: ThemeStore,
) -> Answer:
    evidence.require_clauses()
    filters = replace(question, since=None) if question.rising else question
    selection = select(filters, catalogue, evidence.reviews)
    reviews = of_products(question.products, selection, catalogue).reviews(evidence.reviews)
    if reviews.empty:
        raise InputError("No review of those products passes the filters.")
    members = themes.of(reviews.index, question.side)
    groups = (
        None if question.by is None else group(question.by, reviews, catalogue, evidence.reviews)
    )
    remarks = [*coverage.without_topics(reviews, evidence), *_edited(themes, question.side)]
    if question.rising:
        found = changes.answer(question, reviews, members, groups, catalogue, evidence, themes)
        return Answer(found.rows, [*found.notices, *remarks])

    sizes, impact = (
        members.groupby("theme").size(),
        _impact(members, selection.window, reviews, ranked),
    )
    cells = pd.DataFrame({"reviews": sizes, "impact": impact}, sizes.index).fillna({"impact": 0.0})
    merit = (
        cells["reviews"] if question.sort == "reviews" else -SIDES[question.side] * cells["impact"]
    )
    cells = cells.loc[merit.sort_values(ascending=False, kind="stable").index]
    cells = cells.iloc[question.offset :].iloc[: question.top]
    notices = [_explained(reviews, members, question.side), *remarks]
    notices += [Notice("no_themes", "These reviews have no {} theme.", question.side)] * sizes.empty
    if groups is not None:
        return Answer(
            _by_group(cells.index, members, groups, themes, evidence), notices + groups.notices
        )
    cells = cells.assign(theme=cells.index, size=len(reviews))
    rows = theme_rows(
        cells, members.assign(cell=members["theme"]), themes, evidence, question.quotes
    )
    rows = inserted(rows, "words", {"impact": cells["impact"]})
    return Answer(rows.reset_index(drop=True), notices)


def _impact(
    members: pd.DataFrame, window: pd.DataFrame | None, reviews: pd.DataFrame, ranked: Ranking
) -> pd.Series:
    """By theme, how far a product's score would move without its reviews: the mean by size.

    All reviews vote, and not just the recent ones. The category's mean is held as it is.
    """
    score = ranked.within(window, recent=None)["score"]
    votes = ranking.votes(reviews, ranked.settings, recent=None)
    total = votes.groupby("product")["weight"].sum()
    own = members[["review", "theme"]].join(votes, on="review", how="inner")
    own["pull"] = own["weight"] * (score[own["product"]].to_numpy() - own["value"])
    cells = own.groupby(["product", "theme"], as_index=False)[["pull", "weight"]].sum()
    size = total[cells["product"]].to_numpy()
    moved = cells["pull"] / (size + ranked.settings.tuning.prior_reviews - cells["weight"])
    return (moved * size / total.sum()).groupby(cells["theme"]).sum().round(9)


def _by_group(
    chosen: pd.Index, members: pd.DataFrame, groups: Groups, themes: ThemeStore, evidence: Evidence
) -> pd.DataFrame:
    """Each theme in each group, with one quote. A share is of the group's reviews."""
    count = len(groups.values)
    if len(chosen) * count > MOST_ROWS:
        template = (
            "That is {:,} themes by {:,} values, and a table holds {:,} rows. Use {} or a filter."
        )
        raise InputError(template, len(chosen), count, MOST_ROWS, Parameter("top"))
    number = np.tile(np.arange(count), len(chosen))
    cells = pd.DataFrame({"theme": chosen.repeat(count), "size": groups.sizes[number]})
    members = members[members["theme"].isin(chosen) & members["review"].isin(groups.number.index)]
    cell = (
        chosen.get_indexer(members["theme"]) * count + groups.number[members["review"]].to_numpy()
    )
    rows = theme_rows(cells, members.assign(cell=cell), themes, evidence, most=1)
    rows = groups.making_room(rows)
    return inserted(rows, "reviews", {groups.field(rows): groups.values[number]})


def _explained(reviews: pd.DataFrame, members: pd.DataFrame, side: str) -> Notice:
    sided = reviews.index[reviews["score"] * SIDES[side] > 0]
    unexplained = int((~sided.isin(members["review"])).sum())
    share = f" No listed theme explains {unexplained:,} of those"
    share += f" ({unexplained / max(len(sided), 1):.0%})."
    return Notice(
        "explained",
        "Reviews: {reviews:,}, of which {sided:,} {} overall.{}",
        "praise" if side == "praise" else "complain",
        share * (unexplained > 0),
        reviews=len(reviews),
        sided=len(sided),
        unexplained=unexplained,
    )


def _edited(themes: ThemeStore, side: str) -> list[Notice]:
    """The ids that the list lacks, so that an edit can be undone."""
    own = [one for one in themes.listed.all if one.side == side]
    hidden = [one.id for one in own if one.hidden]
    merged = {one.id: one.merged_into for one in own if one.merged_into}
    worded = [f"{theme} into {target}" for theme, target in merged.items()]
    return [
        *[Notice("merged", "Merged: {}.", worded, theme_ids=merged)] * bool(merged),
        *[Notice("hidden", "Hidden: {theme_ids}.", theme_ids=hidden)] * bool(hidden),
    ]

"""The table of products, or of any column's values, by theme."""

import pandas as pd

from corpora.errors import InputError
from opinion.answers.answer import check_side
from opinion.answers.brief.crosstab import Crosstab, crosstab
from opinion.answers.filters import cells_of
from opinion.answers.themes.question import quoted
from opinion.web.addresses import PAGE, Address
from opinion.web.site import Site, View
from opinion.web.templating import records

PRODUCT = "product"
COLUMNS = 8  # themes; more would not fit side by side


def table(site: Site, at: Address) -> View:
    site.model.evidence.require_clauses()
    check_side(at.one("side"))
    if (found := by_theme(site, at, slice(at.offset, at.offset + PAGE))) is None:
        raise InputError("These reviews have no products or groups to set side by side.")
    return {"table": found}


def by_theme(site: Site, at: Address, rows: slice, with_quotes: bool = False) -> View | None:
    """By the grouping that is asked for, or else by the first that parts these reviews."""
    reviews = site.reviews_of(at)
    side = at.one("side") or "complaint"
    columns = [PRODUCT, *(name for name in site.choices if name != "stars")]
    groupings = {name: _groups(site, name, reviews) for name in dict.fromkeys(columns)}
    groupings = {name: own for name, own in groupings.items() if own.nunique() > 1}
    if not groupings:
        return None
    by = at.one("by") if at.one("by") in groupings else next(iter(groupings))
    groups = groupings[by]
    themes = site.themes_of(at)
    products = site.model.catalogue.numbered
    category = products["category"].take(reviews["product"]).set_axis(reviews.index)
    found = crosstab(groups, category[groups.index], themes, side, COLUMNS)

    shown = found.sizes.iloc[rows]
    cells = _cells(site, found, shown.index, with_quotes) if len(shown) else {}
    return {
        "by": by,
        "groupings": list(groupings),
        "side": side,
        "themes": records(themes.listed.shown.loc[found.themes]),
        "rows": [
            _heading(site, by, group)
            | {"size": size, "cells": [cells.get((group, theme)) for theme in found.themes]}
            for group, size in shown.items()
        ],
        "more": len(found.sizes) > rows.stop,
    }


def _groups(site: Site, by: str, reviews: pd.DataFrame) -> pd.Series:
    """By review. Values that a filter takes for one, such as "Porto" and "porto", are one."""
    if by == PRODUCT:
        return reviews["product"]
    cells = cells_of(by, site.model.catalogue, site.model.stored_reviews)[reviews.index]
    cells = cells[cells != ""]
    spellings = cells.value_counts().index.to_series()
    return cells.map(spellings.groupby(spellings.str.casefold()).transform("first"))


def _heading(site: Site, by: str, group: int | str) -> View:
    """A row's heading. `of` has the parameters that list its reviews."""
    if by != PRODUCT:
        return {"product": None, "name": group, "of": {"where": f"{by}={group}"}}
    (product,) = records(site.model.catalogue.numbered.loc[[group]])
    return {"product": product, "of": {"product": product["product_id"]}}


def _cells(
    site: Site, found: Crosstab, groups: pd.Index, with_quotes: bool
) -> dict[tuple[int | str, int], View]:
    """By group and theme. Only those that stand out upward have a quote."""
    cells = found.cells[found.cells["group"].isin(groups)]
    marked = cells.loc[(cells["stands_out"] > 0) & with_quotes, ["group", "theme"]]
    members = found.members.merge(marked.reset_index(names="cell"))
    quotes = quoted(members, site.model.evidence, 1) if len(members) else {}
    return {
        (cell["group"], cell["theme"]): cell | {"quotes": quotes.get(number, [])}
        for number, cell in zip(cells.index, records(cells), strict=True)
    }

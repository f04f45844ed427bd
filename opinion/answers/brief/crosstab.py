"""Products or branches by theme, and the cells that stand out from the rest of their column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from opinion.answers.themes.comparison import FALSE_DISCOVERIES
from opinion.statistics.proportions import adjusted_p_values, p_value_of_more
from opinion.themes.members import ThemeStore

MOST_GROUPS = 1_000  # the largest; each cell is a test, and further ones would seldom pass


@dataclass(frozen=True, eq=False)
class Crosstab:
    themes: list[int]  # the columns, the commonest first
    sizes: pd.Series  # the rows, with their numbers of reviews; those that stand out come first
    cells: pd.DataFrame  # by `group` and `theme`, wherever a review could have the theme
    members: pd.DataFrame  # of those themes, each with its `group`


def crosstab(
    groups: pd.Series, category: pd.Series, themes: ThemeStore, side: str, most: int
) -> Crosstab:
    """`groups` and `category` are by review. A cell `stands_out` upward (1) or downward (-1).

    Fisher's two-sided test holds a cell against all the other groups, and Benjamini and
    Hochberg's rule allows for the number of cells.
    """
    members = themes.of(groups.index, side)
    columns = list(members["theme"].value_counts().sort_index().nlargest(most).index)
    members = members[members["theme"].isin(columns)].join(groups.rename("group"), on="review")
    sizes = groups.value_counts().sort_index().nlargest(MOST_GROUPS)
    if not columns:
        return Crosstab([], sizes[:0], pd.DataFrame(), members)
    cells = pd.concat(
        {one: _column(one, members, groups, category, themes) for one in columns},
        names=["theme", "group"],
    ).reset_index()
    cells = cells[cells["group"].isin(sizes.index)]

    own, size, others, rest = (cells[n].to_numpy() for n in ("reviews", "size", "others", "rest"))
    more = own * rest > others * size
    # Having fewer with the theme is having more without it.
    hits, other_hits = np.where(more, own, size - own), np.where(more, others, rest - others)
    p_values = adjusted_p_values(np.minimum(2 * p_value_of_more(hits, size, other_hits, rest), 1))
    cells = cells.assign(
        share=own / size,
        elsewhere=others / np.maximum(rest, 1),
        p_value=p_values,
        stands_out=np.where(more, 1, -1) * (p_values <= FALSE_DISCOVERIES),
    )
    clearest = cells[cells["stands_out"] > 0].groupby("group")["p_value"].min()
    order = clearest.reindex(sizes.index).sort_values(kind="stable").index
    return Crosstab(columns, sizes[order], cells, members)


def _column(
    number: int, members: pd.DataFrame, groups: pd.Series, category: pd.Series, themes: ThemeStore
) -> pd.DataFrame:
    """By group, among the reviews in the theme's languages and in its kinds of product."""
    listed, stored = themes.listed, themes.reviews
    has = groups.index.isin(members["review"][members["theme"] == number])
    family = listed.families_in(listed.all[number].language).of(category)
    spoken = stored.in_languages(groups.to_frame(), listed.shown["reach"][number]).index
    could = has | (np.isin(family, family[has]) & groups.index.isin(spoken))
    counts = pd.Series(has, groups.index)[could].groupby(groups).agg(reviews="sum", size="size")
    return counts.assign(others=has.sum() - counts["reviews"], rest=could.sum() - counts["size"])

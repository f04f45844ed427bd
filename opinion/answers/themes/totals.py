"""Totals by product and month, from which themes are listed without reading any review."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import pandas as pd

from opinion.answers import ranking
from opinion.evidence.tallies import SIDES
from opinion.settings import Settings
from opinion.storage.model_folder import Content, Read
from opinion.storage.tables import REVIEW_TOTALS, THEME_QUOTES, THEME_TOTALS, read_table, to_parquet
from opinion.themes.members import ThemeStore, best_of

QUOTES_KEPT = 12  # for each product and theme, to choose a few that differ from
SAME_VERDICT = 2  # quotes at the most; passages with just the same may be one sentence, repeated
POINTER = ["review", "place", "mixed", "verdict", "merit"]
_FILES = (REVIEW_TOTALS, THEME_TOTALS, THEME_QUOTES)


class Totals(NamedTuple):
    """The user's edits are applied. A `weight` and a `sum` are those of the reviews' votes."""

    reviews: pd.DataFrame  # by `product`, `month` and `language`
    themes: pd.DataFrame  # by `product`, `month` and `theme`, each with its best quote
    quotes: pd.DataFrame  # by `product` and `theme`, the best few

    @classmethod
    def of(cls, reviews: pd.DataFrame, themes: ThemeStore, settings: Settings) -> Self:
        votes = ranking.votes(reviews, settings, recent=None)[["weight", "value"]]
        votes = votes.reindex(reviews.index, fill_value=0)
        weighted = votes["weight"] * votes["value"]
        rows = reviews[["product"]].assign(
            month=reviews["date"].to_numpy().astype("datetime64[M]").astype("datetime64[s]"),
            reviews=1,
            weight=votes["weight"],
            sum=weighted,
        )
        members = themes.of(reviews.index)
        sides = members["theme"].map(themes.listed.shown["side"])
        counted = rows.assign(language=themes.reviews.languages.loc[rows.index].astype("str"))
        for side, sign in SIDES.items():
            counted[side] = reviews["score"] * sign > 0
            explained = rows.index.isin(members["review"][sides == side])
            counted[f"unexplained_{side}"] = counted[side] & ~explained
        by_language = counted.groupby(["product", "month", "language"], dropna=False).sum()

        members = with_stars(members, reviews).join(rows[["month", "weight", "sum"]], on="review")
        cell = members.groupby(["product", "month", "theme"], dropna=False)
        best = best_of(members.assign(cell=cell.ngroup()), ["cell"])[POINTER]
        by_theme = cell[["reviews", "rated", "stars", "weight", "sum"]].sum().reset_index()
        quotes = members.sort_values("merit", ascending=False, kind="stable")
        quotes = quotes[quotes.groupby(["product", "theme", "verdict"]).cumcount() < SAME_VERDICT]
        return cls(
            by_language.reset_index(),
            by_theme.join(best.reset_index(drop=True)),
            quotes.groupby(["product", "theme"]).head(QUOTES_KEPT)[["product", "theme", *POINTER]],
        )

    @classmethod
    def stacked(cls, parts: Iterable[Self]) -> Self:
        """Of different products."""
        return cls(*(pd.concat(own, ignore_index=True) for own in zip(*parts, strict=True)))

    @classmethod
    def stored(cls, read: Read) -> Self:
        return cls(*(read_table(read(name)) for name in _FILES))

    def files(self) -> dict[str, Content]:
        return {name: to_parquet(table) for name, table in zip(_FILES, self, strict=True)}

    def of_products(self, products: pd.Index) -> Self:
        return type(self)(*(table[table["product"].isin(products)] for table in self))


def with_stars(members: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
    """Members as totals of one review each: `reviews`, how many are `rated`, and their `stars`."""
    stars = reviews["stars"].loc[members["review"]].set_axis(members.index)
    return members.assign(reviews=1, rated=stars.notna(), stars=stars.fillna(0))

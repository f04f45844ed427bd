"""Totals by category and month, from which themes are listed without reading any review."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import pandas as pd

from opinion.answers import ranking
from opinion.evidence.tallies import SIDES
from opinion.settings import Settings
from opinion.storage.model_folder import Content, Read
from opinion.storage.tables import (
    REVIEW_TOTALS,
    THEME_COUNTS,
    THEME_IMPACTS,
    THEME_QUOTES,
    THEME_TOTALS,
    VOTES,
    read_table,
    to_parquet,
)
from opinion.themes.members import ThemeStore
from opinion.tuning import Tuning

CANDIDATES = 4  # for each quote that is shown; only their texts tell which reads best
QUOTES_KEPT = 15 * CANDIDATES  # for each category and theme; no page shows more than 15
SAME_VERDICT = 2  # quotes at the most; passages with just the same may be one sentence, repeated
POINTER = ["review", "place", "mixed", "verdict", "merit"]
_OF_REVIEWS = ["category", "month", "language"]
_OF_THEMES = ["category", "month", "theme"]
_FILES = (REVIEW_TOTALS, THEME_TOTALS, THEME_QUOTES, THEME_IMPACTS)


class Sums(NamedTuple):
    """What some products' reviews add to the totals. A `weight` and a `sum` are of their votes."""

    reviews: pd.DataFrame  # by `_OF_REVIEWS`
    themes: pd.DataFrame  # by `_OF_THEMES`
    quotes: pd.DataFrame  # the best few members of each theme
    cells: pd.DataFrame  # by `product` and `theme`: its `reviews`, their `weight` and `sum`
    votes: pd.DataFrame  # by `product`: the `weight` and `sum` of all its reviews

    @classmethod
    def of(
        cls, reviews: pd.DataFrame, category: pd.Series, themes: ThemeStore, settings: Settings
    ) -> Self:
        """`category` is by product number."""
        votes = ranking.all_votes(reviews, settings)
        rows = votes.assign(
            category=category.astype("category").loc[reviews["product"]].array,
            month=reviews["date"].to_numpy().astype("datetime64[M]").astype("datetime64[s]"),
        )
        members = with_stars(themes.of(reviews.index), reviews)
        members = members.join(rows[["category", "month", "weight", "sum"]], on="review")

        counted = rows[["category", "month", "weight"]].assign(
            language=themes.reviews.languages.loc[rows.index].astype("str"), reviews=1
        )
        sides = members["theme"].map(themes.listed.shown["side"])
        for side, sign in SIDES.items():
            counted[side] = reviews["score"] * sign > 0
            explained = rows.index.isin(members["review"][sides == side])
            counted[f"unexplained_{side}"] = counted[side] & ~explained

        cells = members.groupby(["product", "theme"], as_index=False)[["reviews", "weight", "sum"]]
        return cls(
            _by_language(counted),
            _by_theme(members),
            _best_quotes(members),
            cells.sum(),
            votes.groupby("product", as_index=False).sum(),
        )

    @classmethod
    def stacked(cls, parts: Iterable[Self]) -> Self:
        """Of different products."""
        return cls(*(pd.concat(own, ignore_index=True) for own in zip(*parts, strict=True)))


class Totals(NamedTuple):
    """The user's edits are applied."""

    reviews: pd.DataFrame  # these three are as in `Sums`
    themes: pd.DataFrame
    quotes: pd.DataFrame
    impacts: pd.DataFrame  # by `category` and `theme`: its products' `moves`, each times its size

    @classmethod
    def of(cls, sums: Sums, votes: pd.DataFrame, category: pd.Series, tuning: Tuning) -> Self:
        """`votes` are those of the products' peers too, since a score leans on its category's."""
        size = sums.cells["product"].map(sums.votes.set_index("product")["weight"])
        cells, scores = sums.cells.assign(size=size), ranking.scores_of(votes, category, tuning)
        moves = _move_without(cells, scores, tuning) * size
        keys = [category.loc[cells["product"]].set_axis(cells.index), cells["theme"]]
        impacts = moves.groupby(keys).sum().reset_index(name="moves")
        return cls(
            _by_language(sums.reviews), _by_theme(sums.themes), _best_quotes(sums.quotes), impacts
        )

    @classmethod
    def stored(cls, read: Read) -> Self:
        return cls(*(read_table(read(name)) for name in _FILES))

    def files(self) -> dict[str, Content]:
        return {name: to_parquet(table) for name, table in zip(_FILES, self, strict=True)}

    def of_categories(self, categories: Iterable[str]) -> Self:
        return type(self)(*(table[table["category"].isin(categories)] for table in self))

    @property
    def impact(self) -> pd.Series:
        """By theme, how far a product's score would move without its reviews: the mean by size."""
        moves = self.impacts.groupby("theme")["moves"].sum()
        return (moves / (self.reviews["weight"].sum() or 1)).round(9)


@dataclass(frozen=True, eq=False)
class Overall:
    """What training has added up for a whole model. Each table is read when it is first needed."""

    read: Read | None  # a model of an earlier format has not stored them
    themes: ThemeStore
    category: pd.Series  # by product number
    settings: Settings

    @cached_property
    def votes(self) -> pd.DataFrame:
        if self.read is None:
            return ranking.all_votes(self.themes.reviews.ranked, self.settings)
        return read_table(self.read(VOTES))

    @cached_property
    def counts(self) -> pd.DataFrame:
        if self.read is None:
            return theme_counts(self.themes.members)
        return read_table(self.read(THEME_COUNTS))

    @cached_property
    def totals(self) -> Totals:
        if self.read is not None:
            return Totals.stored(self.read)
        sums = Sums.of(self.themes.reviews.ranked, self.category, self.themes, self.settings)
        return Totals.of(sums, sums.votes, self.category, self.settings.tuning)


def theme_counts(members: pd.DataFrame) -> pd.DataFrame:
    """By `product` and `theme`, its number of `reviews`."""
    return members.groupby(["product", "theme"]).size().reset_index(name="reviews")


def with_stars(members: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
    """Members as totals of one review each: `reviews`, how many are `rated`, and their `stars`."""
    stars = reviews["stars"].loc[members["review"]].set_axis(members.index)
    return members.assign(reviews=1, rated=stars.notna(), stars=stars.fillna(0))


def _move_without(votes: pd.DataFrame, scores: pd.Series, tuning: Tuning) -> pd.Series:
    """How far each product's score would move without a theme's votes.

    All reviews vote, and not just the recent ones. The category's mean is held as it is.
    """
    score = scores.reindex(votes["product"], fill_value=0).to_numpy()
    remaining = votes["size"] + tuning.prior_reviews - votes["weight"]
    return (votes["weight"] * score - votes["sum"]) / remaining


def _by_language(reviews: pd.DataFrame) -> pd.DataFrame:
    summed = reviews.groupby(_OF_REVIEWS, dropna=False, as_index=False).sum()
    return summed.astype({"category": "str"})


def _by_theme(members: pd.DataFrame) -> pd.DataFrame:
    cells = members.groupby(_OF_THEMES, dropna=False, as_index=False)
    return cells[["reviews", "rated", "stars"]].sum().astype({"category": "str"})


def _best_quotes(members: pd.DataFrame) -> pd.DataFrame:
    """Each theme's best in each month. Those that are its best overall are `of_any_month`."""
    quotes = members[[*_OF_THEMES, *POINTER]].sort_values("merit", ascending=False, kind="stable")
    of_any_month = are_best(quotes, ["category", "theme"], QUOTES_KEPT)
    kept = of_any_month | are_best(quotes, _OF_THEMES, CANDIDATES)
    return quotes.assign(of_any_month=of_any_month)[kept].astype({"category": "str"})


def are_best(by_merit: pd.DataFrame, cell: list[str], most: int) -> pd.Series:
    """Whether each is among its cell's first `most`, not counting repeats of one verdict."""
    number = by_merit.groupby(cell, dropna=False, sort=False).ngroup()
    varied = by_merit.groupby([number, "verdict"], sort=False).cumcount() < SAME_VERDICT
    return varied & (varied.groupby(number, sort=False).cumsum() <= most)

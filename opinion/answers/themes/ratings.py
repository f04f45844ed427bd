"""A model's ratings: those of its reviews, and those of respondents who wrote nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import pandas as pd

from corpora.errors import InputError
from corpora.messages import Notice
from corpora.schemas.reviews import KEPT
from opinion.answers.filters import Filters, Selection, select
from opinion.answers.product_lookup import Catalogue
from opinion.answers.themes.measures import (
    MEASURES,
    STARS,
    Measure,
    gains_of,
    of_survey,
    rated_sample,
)
from opinion.storage.manifest import Manifest
from opinion.storage.review_store import ReviewStore
from opinion.storage.tables import GAINS, read_table
from opinion.themes.members import ThemeStore


@dataclass(frozen=True, eq=False)
class Ratings:
    manifest: Manifest
    silent: Callable[[], pd.DataFrame]
    catalogue: Catalogue
    themes: ThemeStore

    @property
    def measure(self) -> Measure:
        return MEASURES[self.manifest.measure]

    def of(
        self, filters: Filters, selection: Selection, size: int
    ) -> tuple[pd.DataFrame, list[Notice]]:
        """The themes' gains among the `size` selected reviews, and a survey's own measure."""
        stored, silent = self.themes.reviews, self.silent_among(filters, selection)["stars"]
        if size == stored.size and self.themes.within is None and GAINS in self.manifest.files:
            gains = read_table(self.themes.read(GAINS)).set_index("theme")
        else:
            rated, category = (
                rated_sample(selection.reviews(stored)),
                self.catalogue.numbered["category"],
            )
            members = self.themes.of(rated.index) if len(rated) else self.themes.members[:0]
            gains = gains_of(
                self.measure.name, rated.sort_values("key"), members, self.themes.listed, category
            )
        if self.measure is STARS:  # then no review has to be read
            return gains, []
        stars = selection.reviews(stored)["stars"]
        commented = stars.count() / max(stars.count() + silent.count(), 1)
        return gains * commented, of_survey(self.measure, stars, silent)

    def silent_among(self, filters: Filters, selection: Selection) -> pd.DataFrame:
        """Those who pass the filters. None passes a filter on what is said."""
        silent = self.silent()
        of_text = filters.among is not None or self.themes.within is not None
        if silent.empty or of_text or self.measure is STARS:  # a mix of kinds counts as stars
            return silent[:0]
        store = cast(ReviewStore, _Silent(silent, self.themes.reviews.kept_columns))
        try:
            passing = select(filters, self.catalogue, store).reviews(store)
        except InputError:  # the reviews have passed the same filters, so it says that these don't
            return silent[:0]
        return passing[passing["product"].isin(selection.products)]


@dataclass(frozen=True, eq=False)
class _Silent:
    """As much of a `ReviewStore` as the filters on columns need."""

    ranked: pd.DataFrame
    kept_columns: list[str]

    def kept(self, name: str) -> pd.Series:
        return self.scores([KEPT + name])[KEPT + name]

    def scores(self, columns: list[str]) -> pd.DataFrame:
        return self.ranked.reindex(columns=columns).astype("str").fillna("")

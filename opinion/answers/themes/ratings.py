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
        gains = self._gains(selection, size)
        if self.measure is STARS:  # then no review has to be read
            return gains, []
        stars = selection.reviews(self.themes.reviews)["stars"]
        silent = self.silent_among(filters, selection)["stars"]
        # A theme moves only those who wrote something, but the measure is of all respondents.
        commented = stars.count() / max(stars.count() + silent.count(), 1)
        return gains * commented, of_survey(self.measure, stars, silent)

    def _gains(self, selection: Selection, size: int) -> pd.DataFrame:
        themes = self.themes
        is_whole_model = size == themes.reviews.size and themes.within is None
        if is_whole_model and GAINS in self.manifest.files:
            return read_table(themes.read(GAINS)).set_index("theme")
        rated = rated_sample(selection.reviews(themes.reviews))
        members = themes.of(rated.index) if len(rated) else themes.members[:0]
        category = self.catalogue.numbered["category"]
        return gains_of(
            self.measure.name, rated.sort_values("key"), members, themes.listed, category
        )

    def silent_among(self, filters: Filters, selection: Selection) -> pd.DataFrame:
        """Those who pass the filters. None passes a filter on what is said."""
        silent = self.silent()
        of_text = filters.among is not None or self.themes.within is not None
        if silent.empty or of_text or self.measure is STARS:  # a mix of kinds counts as stars
            return silent[:0]
        store = cast(ReviewStore, _Silent(silent, self.themes.reviews.kept_columns))
        try:
            passing = select(filters, self.catalogue, store).reviews(store)
        except InputError:  # the filters were valid for the reviews, so nobody here passes them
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

"""Mean stars, NPS and CSAT, each as its users define it, and what themes cost in them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora.messages import Notice
from opinion.arrays import Z
from opinion.evidence.tallies import SIDES
from opinion.statistics.gains import Regression
from opinion.storage.keys import KEYS
from opinion.themes.theme import ThemeList

PROMOTER = 4.5  # stars or more, which is 9 out of 10
DETRACTOR = 3.0  # stars or fewer, which is 6 out of 10
SATISFIED = 4.0  # stars or more: the top two of five, as CSAT is defined
FEWEST_RATED = 20  # reviews, for themes to have gains; a regression on fewer says nothing
MOST_RATED = 100_000  # reviews that are fitted; of more, a random sample is, to bound the time
ASSOCIATION = "A gain is an association in these reviews, and no proof that a fix would bring it."
GAIN_FIELDS = [f"{name}_gain{end}" for name in ("stars", "nps") for end in ("", "_low", "_high")]


class Figure(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    worst: float
    best: float
    of_stars: Callable[[pd.Series], pd.Series]  # from 0 for the worst to 1 for the best
    pseudo_answers: tuple[float, ...]  # added, so that the interval of a few is not too narrow
    spelling: str  # a format for one value

    @property
    def span(self) -> float:
        return self.best - self.worst

    def figure(self, stars: pd.Series) -> Figure:
        """With an adjusted Wald interval, after Agresti and Coull."""
        own = self.of_stars(stars.dropna()).to_numpy(float)
        padded = np.append(own, self.pseudo_answers)
        half = Z * padded.std() / np.sqrt(len(padded))
        low, high = np.clip([padded.mean() - half, padded.mean() + half], 0, 1)
        ends = own.mean(), min(low, own.mean()), max(high, own.mean())
        return Figure(*(float(self.worst + self.span * one) for one in ends))

    def worded(self, figure: Figure) -> str:
        return "{} (95% interval {} to {})".format(*map(self.spelling.format, figure))


def _net_promoter(stars: pd.Series) -> pd.Series:
    return (1 + (stars >= PROMOTER).astype(int) - (stars <= DETRACTOR)) / 2


STARS = Measure("stars", "The mean rating", 1, 5, lambda stars: (stars - 1) / 4, (0, 1), "{:.2f}")
NPS = Measure("nps", "NPS", -100, 100, _net_promoter, (0, 0.5, 1), "{:+z.0f}")
CSAT = Measure("csat", "CSAT", 0, 100, lambda stars: stars >= SATISFIED, (0, 0, 1, 1), "{:.0f}%")
MEASURES = {one.name: one for one in (STARS, NPS, CSAT)}


def of_survey(measure: Measure, commented: pd.Series, silent: pd.Series) -> list[Notice]:
    """NPS or CSAT, from the stars of those who wrote something and of those who didn't."""
    stars = pd.concat([commented, silent]).dropna()
    if measure is STARS or stars.empty:
        return []
    figure, quiet = measure.figure(stars), int(silent.count())
    template = "{} is {}, among {respondents:,} respondents{}."
    without = f", of whom {quiet:,} wrote nothing" if quiet else ""
    facts = {"respondents": len(stars), "silent": quiet, **figure._asdict()}
    return [Notice(measure.name, template, measure.title, measure.worded(figure), without, **facts)]


def rated_sample(reviews: pd.DataFrame, of_all: int | None = None) -> pd.DataFrame:
    """The rated ones, sampled by key. `of_all` is the size of a whole that these are part of."""
    rated = reviews[reviews["stars"].notna()]
    return rated[rated["key"] / KEYS <= MOST_RATED / max(of_all or len(rated), 1)]


def regression(
    measure: Measure, rated: pd.DataFrame, members: pd.DataFrame, category: pd.Series
) -> Regression:
    """`category` is by product number."""
    categories = category.loc[rated["product"]].set_axis(rated.index)
    return Regression(measure.of_stars(rated["stars"].astype(float)), categories, members)


def gains_of(
    kind: str, rated: pd.DataFrame, members: pd.DataFrame, listed: ThemeList, category: pd.Series
) -> pd.DataFrame:
    """`GAIN_FIELDS` by theme, among these reviews.

    Each side is fitted alone. Whoever is spared a complaint tends to praise, and that must not
    take the credit.
    """
    measures = [STARS, NPS] if kind == NPS.name else [STARS]
    sides = members["theme"].map(listed.shown["side"])
    found: dict[str, pd.Series] = {}
    for measure in measures if len(rated) >= FEWEST_RATED else ():
        fits = (regression(measure, rated, members[sides == side], category) for side in SIDES)
        gains = measure.span * pd.concat(one.gains() for one in fits)
        gain, margin = gains["gain"], Z * gains["error"]
        ends = {"": gain, "_low": gain - margin, "_high": gain + margin}
        found |= {f"{measure.name}_gain{end}": own.round(9) for end, own in ends.items()}
    return pd.DataFrame(found).reindex(columns=GAIN_FIELDS).astype(float).rename_axis("theme")

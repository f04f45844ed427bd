"""The reviews that a brief describes, and those that it holds them against."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from opinion.answers.brief.lines import Line
from opinion.answers.themes import measures
from opinion.answers.themes.measures import FEWEST_RATED, NPS, STARS, Measure
from opinion.answers.themes.question import quoted
from opinion.evidence.evidence import Evidence
from opinion.statistics.gains import Regression
from opinion.themes.members import ThemeStore
from opinion.themes.theme import ThemeList

QUOTES = 4  # of a theme, so that each line that names it can have its own


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.01 else f"{share:.0%}"


@dataclass(frozen=True, eq=False)
class ReviewSet:
    """The reviews of one period or product, or all."""

    name: str
    reviews: pd.DataFrame
    silent: pd.DataFrame  # respondents with a rating alone
    themes: ThemeStore

    @cached_property
    def members(self) -> pd.DataFrame:
        """Of complaints."""
        return self.themes.of(self.reviews.index, "complaint")

    @cached_property
    def stars(self) -> pd.Series:
        return pd.concat([self.reviews["stars"], self.silent["stars"]]).dropna().astype(float)

    @property
    def complaining(self) -> pd.Series:
        return self.reviews["score"] < 0

    @cached_property
    def counts(self) -> pd.Series:
        return self.members["theme"].value_counts().sort_index()

    def share(self, theme: int) -> float:
        return self.counts.get(theme, 0) / max(len(self.reviews), 1)

    def worded(self, theme: int) -> str:
        if not (count := self.counts.get(theme, 0)):
            return f"none of {len(self.reviews):,} reviews"
        return f"{count:,} of {len(self.reviews):,} reviews ({percent(self.share(theme))})"


@dataclass(frozen=True, eq=False)
class Spans:
    """All that a brief's lines are written from."""

    whole: ReviewSet  # all that pass the filters, from which the themes' effects are learned
    now: ReviewSet
    before: ReviewSet | None
    measure: Measure
    listed: ThemeList
    evidence: Evidence
    category: pd.Series  # by product number
    quoted: set[str] = field(default_factory=set)  # the quotes that lines have used so far

    @property
    def gain_measure(self) -> Measure:
        """The measure that gains are given in."""
        return NPS if self.measure is NPS else STARS

    @cached_property
    def regression(self) -> Regression | None:
        """Each period is sampled by itself too, so that it keeps enough of its reviews."""
        spans = filter(None, (self.whole, self.now, self.before))
        rated = pd.concat(measures.rated_sample(one.reviews) for one in spans)
        if len(rated := rated[~rated.index.duplicated()]) < FEWEST_RATED:
            return None
        members = self.whole.themes.of(rated.index, "complaint")
        return measures.regression(self.gain_measure, rated, members, self.category)

    def gains(self, span: ReviewSet) -> pd.DataFrame:
        """By theme, the `gain` in this span's measure and its `error`. It needs a `regression`."""
        assert self.regression is not None
        commented = span.reviews["stars"].count() / max(len(span.stars), 1)
        return self.regression.gains(span.reviews.index) * self.gain_measure.span * commented

    @property
    def gain_digits(self) -> int:
        return 1 if self.gain_measure is NPS else 2

    def amount(self, gain: float) -> str:
        unit = "NPS points" if self.gain_measure is NPS else "stars"
        return f"{abs(gain):.{self.gain_digits}f} {unit}"

    def title(self, theme: int) -> str:
        """With its categories or language, if another theme has its name."""
        shown = self.listed.shown
        scope = shown["scope"].where(shown["name"].duplicated(keep=False))[theme]
        name = f"“{self.listed.all[theme].name}”"
        return f"{name} ({scope})" if isinstance(scope, str) else name

    def line(
        self,
        section: str,
        theme: int,
        value: float,
        before: float,
        sentence: str,
        source: ReviewSet,
        **more: Any,
    ) -> Line:
        """With a quote from the `source` that the brief hasn't used yet, if there is one."""
        members = source.members[source.members["theme"] == theme]
        quotes = quoted(members.assign(cell=0).reset_index(drop=True), self.evidence, QUOTES)[0]
        if quotes:
            quote = next((one for one in quotes if one.text not in self.quoted), quotes[0])
            self.quoted.add(quote.text)
            more |= {"quote": quote.text, "review_id": quote.review_id}
        entry = self.listed.all[theme]
        more.setdefault("name", entry.name)
        more.setdefault("reviews", int(self.now.counts.get(theme, 0)))
        return Line(
            section, value=value, before=before, sentence=sentence, theme_id=entry.id, **more
        )

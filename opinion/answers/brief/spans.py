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
class Span:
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
    whole: Span  # all that pass the filters, from which the themes' effects are learned
    now: Span
    before: Span | None
    measure: Measure
    listed: ThemeList
    evidence: Evidence
    category: pd.Series  # by product number
    quoted: set[str] = field(default_factory=set)

    @property
    def gained(self) -> Measure:
        """The measure that gains are given in."""
        return NPS if self.measure is NPS else STARS

    @cached_property
    def regression(self) -> Regression | None:
        """The periods themselves are sampled no more than they must be."""
        spans = filter(None, (self.whole, self.now, self.before))
        rated = pd.concat(measures.rated_sample(one.reviews) for one in spans)
        if len(rated := rated[~rated.index.duplicated()]) < FEWEST_RATED:
            return None
        members = self.whole.themes.of(rated.index, "complaint")
        return measures.regression(self.gained, rated, members, self.category)

    def gains(self, span: Span) -> pd.DataFrame:
        """By theme, the `gain` in this span's measure and its `error`. It needs a `regression`."""
        assert self.regression is not None
        commented = span.reviews["stars"].count() / max(len(span.stars), 1)
        return self.regression.gains(span.reviews.index) * self.gained.span * commented

    @property
    def gain_digits(self) -> int:
        return 1 if self.gained is NPS else 2

    def amount(self, gain: float) -> str:
        return f"{abs(gain):.{self.gain_digits}f} {'NPS points' if self.gained is NPS else 'stars'}"

    def title(self, theme: int) -> str:
        """With its categories or language, if another theme has its name."""
        shown = self.listed.shown
        scope = shown["scope"].where(shown["name"].duplicated(keep=False))[theme]
        return f"“{self.listed.all[theme].name}”" + f" ({scope})" * isinstance(scope, str)

    def line(
        self,
        section: str,
        theme: int,
        value: float,
        before: float,
        sentence: str,
        source: Span,
        **more: Any,
    ) -> Line:
        """With a quote from the `source` that the brief hasn't used yet, if there is one."""
        members = source.members[source.members["theme"] == theme]
        quotes = quoted(members.assign(cell=0).reset_index(drop=True), self.evidence, QUOTES)[0]
        for quote in [one for one in quotes if one.text not in self.quoted][:1] or quotes[:1]:
            self.quoted.add(quote.text)
            more |= {"quote": quote.text, "review_id": quote.review_id}
        entry = self.listed.all[theme]
        usual: dict[str, Any] = {"name": entry.name, "reviews": int(self.now.counts.get(theme, 0))}
        return Line(
            section,
            value=value,
            before=before,
            sentence=sentence,
            theme_id=entry.id,
            **usual | more,
        )

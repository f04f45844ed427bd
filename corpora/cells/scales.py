"""Rating scales: the one that a column's numbers show, and how a rating becomes 1 to 5 stars."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from corpora.cells.values import SHOWN_CHARACTERS
from corpora.errors import InputError
from corpora.messages import Parameter

OUTLIER_SHARE = 0.05  # of a column's ratings may lie outside its scale, and are set aside
ENOUGH_FOR_TOP = 30  # ratings, among which the top of the scale would have been used
ENOUGH_FOR_HIGH = 10  # ratings, among which one would have been above 3 of 5
CONVINCING = 100  # ratings, which outweigh the scale that the column had before
# Where scales are mixed, ratings pile up at the top of the shorter one, and drop after it.
MIXED_SHARE = 0.1  # of the ratings must be in that pile
MIXED_CLIFF = 2  # times as many as the next two values have
PILE = 5  # ratings of one value; fewer may be chance
PILED_SHARE = 0.25  # of the ratings at the highest value, which shows it to be the scale's top

_NUMBER = r"\s*([-+]?\d+(?:\.\d+)?)\s*"


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:g}-{self.high:g}"

    @classmethod
    def parse(cls, given: str | tuple[float, float]) -> Self:
        text = given if isinstance(given, str) else "-".join(map(str, given))
        ends = re.fullmatch(rf"{_NUMBER}(?:-|–|to|\.\.){_NUMBER}", text)
        if not ends or float(ends[1]) >= float(ends[2]):
            template = "{} is the lowest rating and the highest, such as 1-7, not {!r}."
            raise InputError(template, Parameter("scale"), text[:SHOWN_CHARACTERS])
        return cls(float(ends[1]), float(ends[2]))

    def stars(self, ratings: pd.Series) -> pd.Series:
        """NaN for a rating outside the scale. On the usual ones, 8 of 10 is 4 of 5."""
        inside = ratings.where(ratings.between(self.low, self.high))
        if self.low in (0, 1) and (self.high in (1, 5) or self.high >= 10):
            return (5 * inside / self.high).clip(lower=1)
        return 1 + 4 * (inside - self.low) / (self.high - self.low)

    def outliers(self, counts: Counter[float]) -> int:
        """How many ratings lie outside it. Many sites write 0 or -1 for "not rated"."""
        outside = (one for one in counts if not self.low <= one <= self.high)
        return sum(counts[one] for one in outside if one not in (0, -1) or self.high <= 1)

    def holds(self, counts: Counter[float]) -> bool:
        return self.outliers(counts) <= OUTLIER_SHARE * counts.total()

    def holds_most(self, counts: Counter[float]) -> bool:
        return 2 * self.outliers(counts) < counts.total()


FIVE = Scale(1, 5)
TEN = Scale(0, 10)
HUNDRED = Scale(0, 100)
YES_OR_NO = Scale(0, 1)
THUMBS = Scale(-1, 1)
USUAL = (FIVE, TEN, HUNDRED)


def usual(scale: Scale) -> Scale:
    """The usual scale that differs from this one only in whether 0 is a rating, or else itself."""
    return next((one for one in USUAL if one.high == scale.high and scale.low in (0, 1)), scale)


def shown_by(counts: Counter[float]) -> Scale | str:
    """The scale of these ratings, or why it is in doubt."""
    low, high, total = min(counts), max(counts), counts.total()
    span = f"they run from {low:g} to {high:g}"

    def between(above: float, most: float) -> int:
        return sum(count for rating, count in counts.items() if above < rating <= most)

    if -1 <= low < 1 and 0 < high <= 1:
        return THUMBS if low < 0 else YES_OR_NO
    if FIVE.holds(counts):
        no_five = not between(4, 5) and (low < 1 or (high == 4 and total >= ENOUGH_FOR_TOP))
        return span if no_five else FIVE
    if TEN.holds(counts):
        if not between(8, 10):
            return span
        cliff = counts[5] > max(MIXED_CLIFF * between(5, 7), MIXED_SHARE * total)
        piled = cliff and counts[5] >= PILE
        return "some seem to be out of 5, and some out of 10" if piled else TEN
    if HUNDRED.holds(counts) and between(50, 100):
        small = between(1, 10) > max(between(10, 50), MIXED_SHARE * total)
        return "some seem to be out of 100, and some out of 5 or 10" if small else HUNDRED
    return span


def settle(counts: Counter[float], earlier: Sequence[Scale]) -> Scale | str:
    """As `shown_by`, for a column that had scales before. A few low ratings show none."""
    shown = shown_by(counts)
    total = counts.total()
    span = f"they run from {min(counts):g} to {max(counts):g}"
    # Not in `shown_by`, since a saved recommender works out its log's scale again when it opens.
    if shown == FIVE and 1 < max(counts) <= 3 and total >= ENOUGH_FOR_HIGH and not earlier:
        shown = span
    fitting = [scale for scale in earlier if scale.holds(counts)]
    doubt = f"{span}, and the column's scale has been {' and '.join(map(str, earlier))}"
    if not fitting:
        # A site that changes its scale leaves a file with both, so most ratings must need the new.
        is_new = isinstance(shown, Scale) and not any(one.holds_most(counts) for one in earlier)
        return shown if is_new or not earlier else doubt
    # Ratings pile up at the top of their scale, and seldom in the middle of a longer one.
    piled = counts[max(counts)] >= max(PILE, PILED_SHARE * total)
    sure = isinstance(shown, Scale) and (
        total >= CONVINCING or (piled and max(counts) == shown.high)
    )
    if len(fitting) > 1:
        return shown if sure and shown in fitting else doubt
    lower = isinstance(shown, Scale) and shown.high < fitting[0].high
    return doubt if lower and (sure or min(counts) < fitting[0].low) else fitting[0]

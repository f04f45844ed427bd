"""A score or a share over time: its periods, and whether it rises or falls beyond chance."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from opinion.arrays import Array, Z, run_around, stable_order

FEWEST_REVIEWS = 10  # with a date; fewer show no trend
LATELY = 0.25  # the newest share of the reviews, which is tested too: a line is slow to show a turn
MOST_PERIODS = 14  # so that their labels fit along a chart
FEWEST_PERIODS = 4  # to aim for, however few the reviews; fewer would have no shape
USUAL_REVIEWS = 8  # for each period, so that its mean is more than noise
UNEVEN_P_VALUE = 0.001  # of the periods' differences, for "up and down", which noise must not earn
_ROUNDING = 1e-9  # added to a margin, so that rounding error alone is no clear change
_MONTHS = (1, 3, 6, 12, 24, 60, 120)  # the lengths of periods, after days and weeks

Direction = Literal["rising", "falling", "up and down", "no clear change"]


@dataclass(frozen=True)
class TrendPeriod:
    label: str
    since: str  # the days of its first and its last review
    until: str
    place: float  # from 0 to 1, along the axis
    reviews: int
    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Slope:
    change: float  # over the whole axis
    margin: float  # half of its 95% interval

    @property
    def is_clear(self) -> bool:
        return abs(self.change) > self.margin


@dataclass(frozen=True)
class Trend:
    periods: list[TrendPeriod]
    direction: Direction
    halves: tuple[float, float]  # the means of the older half of the reviews, and of the newer
    reviews: int


def trend(dates: pd.Series, values: pd.Series) -> Trend | None:
    """Of scores or, if `values` are true or false, of a share. None if too few have a date."""
    known = (dates.notna() & values.notna()).to_numpy()
    days = dates.to_numpy()[known].astype("datetime64[D]")
    if len(days) < FEWEST_REVIEWS or days.min() == days.max():
        return None
    order = stable_order((days - days.min()).astype(int))
    days, amounts = days[order], values.to_numpy()[known][order].astype(float)
    along = (days - days[0]) / (days[-1] - days[0])
    earlier, tied = run_around(days, np.arange(len(days)))
    rank = (earlier + (tied + 1) / 2) / len(days)  # the reviews of one day share their mean rank
    # A few reviews long before the rest can tilt the line, but not one through their ranks.
    line, by_rank = _slope(along, amounts), _slope(rank, amounts)
    late = rank > 1 - LATELY
    slopes = [line, by_rank]
    clear = line.is_clear and by_rank.is_clear
    if FEWEST_REVIEWS <= late.sum() < len(late):
        slopes.append(_slope(late.astype(float), amounts))
        clear = clear or slopes[-1].is_clear
    signs = {np.sign(one.change) for one in slopes}
    sign = signs.pop() if clear and len(signs) == 1 else 0
    periods = _periods(days, amounts, share=values.dtype == bool)
    direction = _direction(sign, periods, amounts)
    older, newer = (float(half.mean()) for half in np.array_split(amounts, 2))
    return Trend(periods, direction, (older, newer), len(days))


def _direction(sign: float, periods: list[TrendPeriod], amounts: Array) -> Direction:
    """In words that fit the chart: what rises must not end below its start or its average."""
    from scipy.special import chdtrc

    if sign:
        last = periods[-1].mean
        if all(sign * (last - other) >= 0 for other in (periods[0].mean, amounts.mean())):
            return "rising" if sign > 0 else "falling"
        return "up and down"
    between = sum(one.reviews * (one.mean - amounts.mean()) ** 2 for one in periods)
    variance = amounts.var()
    if variance > 0 and chdtrc(len(periods) - 1, between / variance) <= UNEVEN_P_VALUE:
        return "up and down"
    return "no clear change"


def _slope(along: Array, amounts: Array) -> Slope:
    """By least squares. Its margin is from the larger of the usual standard error and White's."""
    x, y = along - along.mean(), amounts - amounts.mean()
    spread = (x**2).sum()  # not `@`, for which BLAS would wake its threads
    slope = (x * y).sum() / spread
    squares = (y - slope * x) ** 2 * len(x) / (len(x) - 2)
    variance = max(squares.mean() / spread, (x**2 * squares).sum() / spread**2)
    return Slope(float(slope), float(Z * np.sqrt(variance) + _ROUNDING))


def _periods(days: Array, amounts: Array, share: bool) -> list[TrendPeriod]:
    number, unit = _calendar(days)
    # The eye takes the two ends for the trend, so an end of a few reviews joins its neighbour.
    few = min(USUAL_REVIEWS, len(days) // FEWEST_PERIODS)
    joined = number.clip(number[few - 1], number[-few])
    numbers, starts, sizes = np.unique(joined, return_index=True, return_counts=True)
    labels = [_label(days[at], unit) for at in number.searchsorted(numbers)]
    if number[0] < numbers[0]:
        labels[0] = f"≤ {labels[0]}"
    if number[-1] > numbers[-1]:
        labels[-1] += "+"
    means = np.add.reduceat(amounts, starts) / sizes
    if share:  # Wilson's interval
        centre = (means * sizes + Z**2 / 2) / (sizes + Z**2)
        margin = Z * np.sqrt(means * (1 - means) * sizes + Z**2 / 4) / (sizes + Z**2)
    else:
        centre, margin = means, Z * amounts.std(ddof=1) / np.sqrt(sizes)
    limit = max(np.abs(amounts).max(), 1)
    places = (numbers - numbers[0] + 0.5) / (numbers[-1] - numbers[0] + 1)
    lows, highs = np.maximum(centre - margin, -limit), np.minimum(centre + margin, limit)
    return [
        TrendPeriod(label, str(days[at]), str(days[at + size - 1]), place, size, *band)
        for label, at, size, place, *band in zip(
            labels, starts, sizes.tolist(), places, means, lows, highs, strict=True
        )
    ]


def _calendar(days: Array) -> tuple[Array, int]:
    """Each day's period, in the shortest unit that gives few enough, and that unit's months.

    Days and weeks have 0 months.
    """
    most = np.clip(len(days) // USUAL_REVIEWS, FEWEST_PERIODS, MOST_PERIODS)
    distinct, sizes = np.unique(days, return_counts=True)
    day, month = distinct.astype(int), distinct.astype("datetime64[M]").astype(int)
    monday = 4  # 1970 began on a Thursday
    units = [(day, 0), ((day - monday) // 7, 0), *((month // n, n) for n in _MONTHS)]
    fitting = ((period, months) for period, months in units if period[-1] - period[0] < most)
    period, months = next(fitting, units[-1])
    return period.repeat(sizes), months


def _label(first: np.datetime64, months: int) -> str:
    day = pd.Timestamp(first)
    if months == 0:
        return f"{day.day} {day:%b}"
    if months == 1:
        return f"{day:%b %Y}"
    if months < 12:
        letter = "Q" if months == 3 else "H"
        return f"{day.year} {letter}{(day.month - 1) // months + 1}"
    years = months // 12
    start = day.year - (day.year - 1970) % years
    return str(start) if years == 1 else f"{start}–{(start + years - 1) % 100:02}"

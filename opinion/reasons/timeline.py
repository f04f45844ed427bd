"""A score or a share over time: its periods, and whether it rises or falls beyond chance."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from opinion.arrays import Array, Z

FEWEST_REVIEWS = 10
MOST_PERIODS, FEWEST_PERIODS = 14, 4
USUAL_REVIEWS = 8  # for each period, as far as that leaves the fewest periods
_MONTHS = (1, 3, 6, 12, 24, 60, 120)  # the lengths of periods, after days and weeks

Direction = Literal["rising", "falling", "no clear change"]


@dataclass(frozen=True)
class Period:
    label: str
    since: str  # the days of its first and its last review
    until: str
    place: float  # from 0 to 1, along the axis
    reviews: int
    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Trend:
    periods: list[Period]
    direction: Direction
    change: float  # of the straight line through all the reviews, from the first to the last
    margin: float
    reviews: int


def trend(dates: pd.Series, values: pd.Series) -> Trend | None:
    """Of scores or, if `values` are true or false, of a share. None if too few have a date."""
    known = (dates.notna() & values.notna()).to_numpy()
    days = dates.to_numpy()[known].astype("datetime64[D]")
    order = np.argsort(days, kind="stable")
    days, amounts = days[order], values.to_numpy()[known][order].astype(float)
    if len(days) < FEWEST_REVIEWS or days[0] == days[-1]:
        return None
    along = (days - days[0]) / (days[-1] - days[0])
    change, margin = _slope(along, amounts)
    # A few reviews long before the rest can tilt that line, but not one through their ranks.
    by_rank, rank_margin = _slope(pd.Series(along).rank(pct=True).to_numpy(), amounts)
    direction: Direction = "no clear change"
    if abs(change) > margin and by_rank * np.sign(change) > rank_margin:
        direction = "rising" if change > 0 else "falling"
    return Trend(
        _periods(days, amounts, values.dtype == bool), direction, change, margin, len(days)
    )


def _slope(along: Array, amounts: Array) -> tuple[float, float]:
    """With half of its 95% interval, by the larger of the usual and White's standard error."""
    x, y = along - along.mean(), amounts - amounts.mean()
    slope = x @ y / (x @ x)
    squares = (y - slope * x) ** 2 * len(x) / (len(x) - 2)
    variance = max(squares.mean() / (x @ x), x**2 @ squares / (x @ x) ** 2)
    return float(slope), float(Z * np.sqrt(variance) + 1e-9)


def _periods(days: Array, amounts: Array, share: bool) -> list[Period]:
    number, unit = _calendar(days)
    numbers, starts, sizes = np.unique(number, return_index=True, return_counts=True)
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
        Period(_label(days[at], unit), str(days[at]), str(days[at + size - 1]), place, size, *band)
        for at, size, place, *band in zip(
            starts, sizes.tolist(), places, means, lows, highs, strict=True
        )
    ]


def _calendar(days: Array) -> tuple[Array, int]:
    """Each day's period, in the shortest unit that gives few enough: 0, or a number of months."""
    most = np.clip(len(days) // USUAL_REVIEWS, FEWEST_PERIODS, MOST_PERIODS)
    day, month = days.astype(int), days.astype("datetime64[M]").astype(int)
    monday = 4  # 1970 began on a Thursday
    units = [(day, 0), ((day - monday) // 7, 0), *((month // n, n) for n in _MONTHS)]
    return next((unit for unit in units if unit[0][-1] - unit[0][0] < most), units[-1])


def _label(first: np.datetime64, months: int) -> str:
    day = pd.Timestamp(first)
    if months < 3:
        return f"{day:%b %Y}" if months else f"{day.day} {day:%b}"
    if months < 12:
        return f"{day.year} {'Q' if months == 3 else 'H'}{(day.month - 1) // months + 1}"
    years = months // 12
    start = day.year - (day.year - 1970) % years
    return str(start) if years == 1 else f"{start}–{(start + years - 1) % 100:02}"

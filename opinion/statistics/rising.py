"""Themes that grew: a scan over windows of time, each held against all that came before it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from opinion.arrays import TINY, Array, run_starts
from opinion.statistics.proportions import g_statistic, p_value_of_more

FALSE_ALARMS = 0.02  # the family-wise error rate: the chance of any alarm, where nothing changes
GROWTH = 1.5  # times the share before; less may only be longer reviews
FEWEST_REVIEWS = 4  # of a theme; fewer could not pass, and would only raise the bar for the others
FEWEST_BEFORE = 20  # reviews before a window; fewer are no baseline
# Whether a rise goes on is judged by so many of the newest reviews as would then hold:
EXPECTED_MEMBERS = 10  # this many members; more are surer, and slower to show that it has ended
FEWEST_EXPECTED = 3  # or at least this many, if those after its window are to decide alone
SINCE = np.arange(0.1, 1, 0.05)  # shares of the reviews, at which a window to the present opens
# The windows in which to look for a spike, as pandas' units of time and how many of them.
SPANS = (("D", 1), ("W", 1), ("W", 2), ("M", 1), ("M", 2), ("Q", 1), ("Y", 1))


class Windows(NamedTuple):
    """Runs of periods, each from a start up to an end. A kind is one family of tests."""

    starts: Array
    ends: Array


def to_the_present(sizes: Array) -> Windows:
    """For slow drifts. `sizes` has the number of reviews in each period."""
    starts = np.unique([*sizes.cumsum().searchsorted(SINCE * sizes.sum()), len(sizes) - 1])
    return Windows(starts, np.full(len(starts), len(sizes)))


def each(periods: int) -> Windows:
    """For spikes among periods that are no dates, such as versions."""
    return Windows(np.arange(periods), np.arange(periods) + 1)


def by_calendar(days: pd.DatetimeIndex) -> list[Windows]:
    """For spikes: every day, week, fortnight, month and so on."""
    kinds = []
    for unit, length in SPANS:
        ordinal = days.to_period(unit).asi8
        starts = run_starts(ordinal)
        kinds.append(Windows(starts, ordinal.searchsorted(ordinal[starts] + length)))
    return kinds


def scan(members: pd.DataFrame, sizes: Array, kinds: Sequence[Windows], first: int) -> pd.DataFrame:
    """For each `theme` and kind of window, the one from period `first` on where it grew the most.

    `members` have a `theme` and a `period`. A `chance` is a p-value, with Bonferroni's correction
    for the windows of its kind.
    """
    number, themes = pd.factorize(members["theme"], sort=True)
    hits = np.zeros((len(themes), len(sizes) + 1), np.int32)
    np.add.at(hits, (number, members["period"].to_numpy() + 1), 1)
    # The members of each theme, and all reviews, that come before each period.
    hits, total = hits.cumsum(axis=1), np.append(0, sizes.cumsum())

    found = []
    for starts, ends in kinds:
        usable = (total[starts] >= FEWEST_BEFORE) & (starts >= first)
        if usable.any():
            windows = Windows(starts[usable], ends[usable])
            found.append(pd.DataFrame({"theme": themes} | _steepest(hits, total, windows)))
    return pd.concat(found) if found else pd.DataFrame()


def _steepest(hits: Array, total: Array, windows: Windows) -> dict[str, Array]:
    """By theme, the window in which its share lies furthest above all that came before."""
    starts, ends = windows
    inside, size = hits[:, ends] - hits[:, starts], total[ends] - total[starts]
    grown = inside * total[starts] >= GROWTH * hits[:, starts] * size
    rises = np.where(grown, g_statistic(inside, size, hits[:, starts], total[starts]), 0)

    row, best = np.arange(len(hits)), rises.argmax(axis=1)
    start, end = starts[best], ends[best]
    inside, size, rise = inside[row, best], size[best], rises[row, best]
    # An early spike has little before it, and stands out the more against what came after.
    against_rest = g_statistic(inside, size, hits[:, -1] - inside, total[-1] - size)
    p_value = p_value_of_more(inside, size, hits[row, start], total[start])
    return {
        "start": start,
        "end": end,
        "size": size,
        "ongoing": _goes_on(hits, total, start, end),
        "before": hits[row, start] / total[start],
        "strength": (rise + against_rest) / 2,
        "chance": np.where(rise > 0, p_value * len(starts), 1),
    }


def _goes_on(hits: Array, total: Array, start: Array, end: Array) -> Array:
    """By theme, whether its share of the newest reviews is nearer the rise's than the old one."""
    row = np.arange(len(hits))
    during = (hits[row, end] - hits[row, start]) / (total[end] - total[start])
    before = hits[row, start] / total[start]
    reviews_needed = EXPECTED_MEMBERS / np.maximum(during, TINY)
    far_enough_back = total.searchsorted(total[-1] - reviews_needed, "right") - 1
    enough_after = (total[-1] - total[end]) * during >= FEWEST_EXPECTED
    since = np.maximum(far_enough_back, np.where(enough_after, end, start))
    lately = (hits[:, -1] - hits[row, since]) / (total[-1] - total[since])
    return lately >= (during + before) / 2


def beyond_chance(scanned: pd.DataFrame, cell: list[str]) -> pd.DataFrame:
    """Each cell's strongest rise, with Bonferroni's correction for all rows. Ongoing ones lead."""
    scanned = scanned.assign(chance=scanned["chance"] * len(scanned))
    rises = scanned[scanned["chance"] <= FALSE_ALARMS]
    ordered = rises.sort_values(["ongoing", "strength"], ascending=False, kind="stable")
    return ordered.drop_duplicates(cell)

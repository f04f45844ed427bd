"""Themes that grew: a scan over windows of time, each held against all that came before it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from opinion.arrays import Array, run_starts
from opinion.statistics.proportions import g_statistic, p_value_of_more

FALSE_ALARMS = 0.02  # the most chance of any alarm at all, where nothing changes
GROWTH = 1.5  # times the share before; less may only be longer reviews
FEWEST_REVIEWS = 4  # of a theme; fewer could not pass, and would only raise the bar for the others
FEWEST_BEFORE = 20  # reviews
TELLING = 10  # members that the newest reviews would have, had a rise gone on
LEAST_TELLING = 3  # the same, for the reviews after its window to decide by themselves
SINCE = np.arange(0.1, 1, 0.05)  # shares of the reviews, at which a window to the present opens
SPANS = (("D", 1), ("W", 1), ("W", 2), ("M", 1), ("M", 2), ("Q", 1), ("Y", 1))


class Windows(NamedTuple):
    """Runs of periods, each from a start up to an end. Those of one kind share one allowance."""

    starts: Array
    ends: Array


def to_the_present(sizes: Array) -> Windows:
    """For slow drifts. `sizes` has the number of reviews in each period."""
    starts = np.unique([*sizes.cumsum().searchsorted(SINCE * sizes.sum()), len(sizes) - 1])
    return Windows(starts, np.full(len(starts), len(sizes)))


def each(periods: int) -> Windows:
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

    `members` have a `theme` and a `period`. A `chance` allows for the windows of its kind.
    """
    number, themes = pd.factorize(members["theme"], sort=True)
    hits = np.zeros((len(themes), len(sizes) + 1), np.int32)
    np.add.at(hits, (number, members["period"].to_numpy() + 1), 1)
    hits, total = hits.cumsum(axis=1), np.append(0, sizes.cumsum())

    found, row = [], np.arange(len(themes))
    for starts, ends in kinds:
        usable = (total[starts] >= FEWEST_BEFORE) & (starts >= first)
        if not usable.any():
            continue
        starts, ends = starts[usable], ends[usable]
        inside, size = hits[:, ends] - hits[:, starts], total[ends] - total[starts]
        grown = inside * total[starts] >= GROWTH * hits[:, starts] * size
        rise = g_statistic(inside, size, hits[:, starts], total[starts]) * grown
        best = rise.argmax(axis=1)
        start, inside, size = starts[best], inside[row, best], size[best]
        # An early spike has little before it, and stands out the more against what came after.
        outside = g_statistic(inside, size, hits[:, -1] - inside, total[-1] - size)
        chance = p_value_of_more(inside, size, hits[row, start], total[start])
        window = {"theme": themes, "start": start, "end": ends[best], "size": size}
        window["ongoing"] = _goes_on(hits, total, start, ends[best])
        found.append(
            pd.DataFrame(window).assign(
                before=hits[row, start] / total[start],
                strength=(rise[row, best] + outside) / 2,
                chance=np.where(rise[row, best] > 0, chance * len(starts), 1),
            )
        )
    return pd.concat(found) if found else pd.DataFrame()


def _goes_on(hits: Array, total: Array, start: Array, end: Array) -> Array:
    """By theme, whether its share of the newest reviews is nearer the rise's than the old one."""
    row = np.arange(len(hits))
    during = (hits[row, end] - hits[row, start]) / (total[end] - total[start])
    enough = total[-1] - TELLING / np.maximum(during, 1e-9)
    after = (total[-1] - total[end]) * during >= LEAST_TELLING
    newest = np.maximum(total.searchsorted(enough, "right") - 1, np.where(after, end, start))
    lately = (hits[:, -1] - hits[row, newest]) / (total[-1] - total[newest])
    return lately >= (during + hits[row, start] / total[start]) / 2


def beyond_chance(scanned: pd.DataFrame, cell: list[str]) -> pd.DataFrame:
    """Each cell's strongest rise, with Bonferroni's allowance for all rows. Ongoing ones lead."""
    scanned = scanned.assign(chance=scanned["chance"] * len(scanned))
    rises = scanned[scanned["chance"] <= FALSE_ALARMS]
    return rises.sort_values(
        ["ongoing", "strength"], ascending=False, kind="stable"
    ).drop_duplicates(cell)

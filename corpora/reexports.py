"""Whether a table is a re-export of rows that are already held, and which rows those are.

A re-export may give its times in another zone, or only their days. So the test is on the table as
a whole: under one shift of the clock, the two must agree for the period that both cover.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

LEAST_AGREEING = (
    0.8  # of the smaller side's rows must agree; the rest were edited or deleted meanwhile
)
FEWEST_ROWS = 5  # fewer could agree by chance
MISSING_COST = 0.5  # of a row that a shift leaves unmatched; one export may well be the fuller
PROBED_ROWS = 2_000  # enough to find the shift

# In minutes.
_HOUR = 60
_DAY = 24 * _HOUR
_ZONE_STEP = 15  # every time zone is a multiple of this from every other
_FARTHEST_ZONE = 14 * _HOUR  # from UTC
_ZONE_SHIFTS = sorted(range(_ZONE_STEP - _DAY, _DAY, _ZONE_STEP), key=abs)


def same_rows(held: pd.DataFrame, new: pd.DataFrame, recurring: bool = False) -> pd.DataFrame:
    """The labels of the `old` and `new` rows that are one, or none if `new` is no re-export.

    Both tables have a `time`, and a `content`, which is a hash of what else a row says. Rows
    without a time are left out. `recurring` rows, such as purchases, may be the same each day.
    """
    before, after = _in_minutes(held), _in_minutes(new)
    if min(len(before), len(after)) < FEWEST_ROWS:
        return one_to_one(before[:0], after[:0], ["content"])
    # A day without its time can't be moved to another zone, so the other side is.
    if _has_only_days(after) and not _has_only_days(before):
        pairs = _aligned(after, before, recurring)
        return pairs.rename(columns={"old": "new", "new": "old"})[["old", "new"]]
    return _aligned(before, after, recurring)


def one_to_one(old: pd.DataFrame, new: pd.DataFrame, on: Sequence[str]) -> pd.DataFrame:
    """The labels of `old` and `new` rows that agree on some columns. Each row is used once."""
    before, after = (
        rows[[*on]].assign(turn=rows.groupby([*on]).cumcount(), **{side: rows.index})
        for rows, side in ((old, "old"), (new, "new"))
    )
    return before.merge(after, on=[*on, "turn"])[["old", "new"]]


def are_most(agreeing: int, *sizes: float) -> bool:
    """Whether so many agreeing rows show that tables of these sizes are exports of the same."""
    return agreeing >= max(FEWEST_ROWS, LEAST_AGREEING * min(sizes))


def _aligned(fixed: pd.DataFrame, moved: pd.DataFrame, recurring: bool) -> pd.DataFrame:
    """The pairs of rows under the best shift of `moved`'s clock, or none if too few agree."""
    unit = _DAY if _has_only_days(fixed) else 1
    shifts = _shifts_of_a_log(fixed, moved, unit) if recurring else _ZONE_SHIFTS
    # Summer time moves some rows by an hour more. Of mere days, another zone moves some by a day.
    slip = _DAY if _has_only_days(moved) else _HOUR
    shift = 0 if slip == _DAY else _best_shift(fixed, moved, unit, shifts)
    fixed = _shifted(fixed, 0, unit)
    shared = _shared(fixed, _shifted(moved, shift, unit))
    if slip == _DAY:  # the day before the shared ones would pair with those who came again
        fixed, moved = fixed[shared[0]], moved[shared[1]]
    pairs = one_to_one(fixed, _shifted(moved, shift, unit), ["content", "time"])
    unslipped = len(pairs)
    for further in (-slip, slip):
        left = _shifted(moved.drop(pairs["new"]), shift + further, unit)
        found = one_to_one(fixed.drop(pairs["old"]), left, ["content", "time"])
        pairs = pd.concat([pairs, found], ignore_index=True)
    # If most had to slip, these are people who did the same again the next day.
    agree = are_most(len(pairs), *(own.sum() for own in shared)) and 2 * unslipped >= len(pairs)
    return pairs if agree else pairs[:0]


def _shared(first: pd.DataFrame, second: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Which rows of each are in the period that both cover."""
    start = max(first["time"].min(), second["time"].min())
    end = min(first["time"].max(), second["time"].max())
    return first["time"].between(start, end), second["time"].between(start, end)


def _shifts_of_a_log(fixed: pd.DataFrame, moved: pd.DataFrame, unit: int) -> list[int]:
    """The shifts to try, without those that would only lay one day's habits over the next's."""
    tables = _shifted(fixed, 0, unit), _shifted(moved, 0, unit)
    first, second = (rows[own] for rows, own in zip(tables, _shared(*tables), strict=True))
    if not len(first) == len(second) == len(one_to_one(first, second, ["content", "time"])):
        return _ZONE_SHIFTS
    # Nothing speaks against the clocks as they stand.
    return [0] if unit == _DAY else [one for one in _ZONE_SHIFTS if abs(one) <= _FARTHEST_ZONE]


def _best_shift(fixed: pd.DataFrame, moved: pd.DataFrame, unit: int, shifts: list[int]) -> int:
    """The shift under which most rows agree, and fewest don't. Of equals, the smallest."""
    probe = moved[moved["content"].isin(fixed["content"])]
    probe = probe.iloc[:: len(probe) // PROBED_ROWS + 1]
    times, contents = probe["time"].to_numpy(), probe["content"].to_numpy()
    first, last = fixed["time"].min() // unit, fixed["time"].max() // unit
    fixed = fixed[fixed["content"].isin(contents)]
    keys = _keys(fixed["content"].to_numpy(), fixed["time"].to_numpy() // unit)
    held = pd.Series(keys).value_counts()

    def agreement(shift: int) -> float:
        moments = (times + shift) // unit
        at = held.index.get_indexer(_keys(contents, moments))
        found, asked = np.unique(at[at >= 0], return_counts=True)
        agreeing = np.minimum(asked, held.to_numpy()[found]).sum()
        missing = ((moments >= first) & (moments <= last)).sum() - agreeing
        # Daily habits agree under a shift of -8 hours and of +16 alike. The nearer is likelier.
        return float(agreeing - MISSING_COST * missing) / (2 if abs(shift) > _FARTHEST_ZONE else 1)

    return max(shifts, key=agreement)


def _keys(contents: NDArray[np.uint64], moments: NDArray[np.int64]) -> NDArray[np.uint64]:
    return contents ^ pd.util.hash_array(moments)


def _shifted(rows: pd.DataFrame, shift: int, unit: int) -> pd.DataFrame:
    return rows.assign(time=(rows["time"] + shift) // unit)


def _in_minutes(rows: pd.DataFrame) -> pd.DataFrame:
    """The dated rows, with times in whole minutes, since a spreadsheet drops the seconds."""
    dated = rows.loc[rows["time"].notna(), ["content", "time"]]
    return dated.assign(time=dated["time"].to_numpy().astype("datetime64[m]").astype(np.int64))


def _has_only_days(rows: pd.DataFrame) -> bool:
    return bool((rows["time"] % _DAY == 0).all())

"""The latest whole period, and the one before it."""

from typing import Literal

import pandas as pd

PeriodName = Literal["week", "month", "quarter", "year"]

_UNITS = {"week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_SPELLINGS = {"M": "%B %Y", "Q": "Q%q %Y", "Y": "%Y"}
MOST_MISSING = 0.15  # of a period may lie after its last review, if reviews often pause as long


def latest_whole(
    name: PeriodName, dates: pd.Series, until: pd.Timestamp | None
) -> pd.Period | None:
    """An export ends with its newest review, so a short silence doesn't leave a period open."""
    days = dates.dropna().dt.normalize().drop_duplicates().sort_values()
    last = days.max() if until is None else min(days.max(), until.normalize())
    if pd.isna(last):
        return None
    period = last.to_period(_UNITS[name])
    missing = period.end_time.normalize() - last
    longest_pause = days[days >= (period - 1).start_time].diff().max() - pd.Timedelta(days=1)
    is_short = missing <= MOST_MISSING * (period.end_time - period.start_time)
    is_only_a_pause = is_short and missing <= longest_pause and last == days.max()
    if missing.days and not is_only_a_pause:
        period -= 1
    return period if days.min() <= period.end_time else None


def within(reviews: pd.DataFrame, period: pd.Period) -> pd.DataFrame:
    return reviews[reviews["date"].between(period.start_time, period.end_time)]


def spelled(period: pd.Period) -> str:
    if (spelling := _SPELLINGS.get(period.freqstr[0])) is not None:
        return period.strftime(spelling)
    return f"the week of {period.start_time.day} {period.start_time:%B %Y}"

"""The times of events, as days since 1970."""

import pandas as pd

from corpora.cells.dates import DateReader
from corpora.cells.values import as_text, is_missing, parse_numbers, refuse
from corpora.messages import Message, column_for

DAY = pd.Timedelta(days=1)
_EPOCH = pd.Timestamp(0)
_FARTHEST_DAY = 100_000  # from 1970, about as far as pandas' nanoseconds reach


def spell_day(days: float) -> str:
    return f"{_EPOCH + DAY * int(days):%Y-%m-%d}" if abs(days) < _FARTHEST_DAY else f"{days:g}"


def today() -> float:
    return (pd.Timestamp.now() - _EPOCH) / DAY


def read_days(table: pd.DataFrame, reader: DateReader) -> pd.Series:
    dates = reader.parse(table, "time")
    undated = table[dates.isna().to_numpy()]
    text = as_text(undated["time"])
    unread = ~is_missing(text)
    if dates.isna().all() and (parse_numbers(text).notna() == unread).all():
        return parse_numbers(text)  # numbered days or steps
    problem = Message("is not a date or a time. {} leaves it out.", column_for("time", ""))
    refuse(undated, "time", unread, problem)
    return (dates - _EPOCH) / DAY

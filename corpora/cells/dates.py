"""Dates in any usual spelling, as UTC. Whether day or month comes first is never guessed."""

import re
import warnings
from datetime import date

import numpy as np
import pandas as pd

from corpora.cells.values import as_text, is_missing, parse_numbers, refuse
from corpora.errors import InputError
from corpora.messages import Message, Parameter

Moment = str | date

_NUMERIC = r"^(\d{1,2})[/.-] ?(\d{1,2})[/.-] ?(\d{4}|\d{2})\b,?(.*)$"
# Without a year and a month, dateutil would fill in its own.
_COMPLETE = r"(?i)\d{4}\D+\d|[\da-z]\W+\d{4}|\d[ -][a-z]{3}[ -]\d\d"
_TYPE = "datetime64[us]"
_EITHER_ORDER = Message(
    "could have the day or the month first. Add {} or mdy.", Parameter("date_order", "dmy")
)


class DateReader:
    """Reads the chunks of one column, and remembers the order that any of them has shown."""

    def __init__(self, order: str | None = None) -> None:
        if order not in (None, "dmy", "mdy"):
            raise InputError("{} is dmy or mdy, not {!r}.", Parameter("date_order"), order)
        self.order = order

    def read(self, table: pd.DataFrame, column: str, advice: Message | str = "") -> pd.Series:
        if pd.api.types.is_datetime64_any_dtype(table[column]):
            return pd.to_datetime(table[column], utc=True).dt.tz_localize(None).astype(_TYPE)
        text = as_text(table[column])
        dates = _parse(text.where(text.str.match(r"\d{4}-\d\d-\d\d")), "ISO8601")
        rest = (dates.isna() & ~is_missing(text)).to_numpy()
        if rest.any():
            dates[rest] = self._other(table[rest], column, text[rest]).to_numpy()
        refuse(table, column, dates.isna() & rest, Message("is not a date or a time.{}", advice))
        return dates

    def _other(self, table: pd.DataFrame, column: str, text: pd.Series) -> pd.Series:
        number = parse_numbers(text)
        text = text.str.replace(r"^.* on ", "", regex=True)  # "Reviewed in Canada on 3 May 2021"
        parts = text[number.isna()].str.extract(_NUMERIC).dropna()
        if len(parts):
            first, second = parts[0].astype(int), parts[1].astype(int)
            if self.order is None and (first > 12).any() != (second > 12).any():
                self.order = "dmy" if (first > 12).any() else "mdy"
            if self.order is None:
                refuse(
                    table.loc[parts.index],
                    column,
                    first != second,
                    _EITHER_ORDER,
                )
            day, month = (parts[0], parts[1]) if self.order == "dmy" else (parts[1], parts[0])
            century = pd.Series(np.where(parts[2] < "69", "20", "19"), parts.index, "str")
            year = parts[2].where(parts[2].str.len() == 4, century + parts[2])
            iso = year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + parts[3]
            text = text.copy()
            text[parts.index] = iso.where(month.astype(int) <= 12, "")
        spelled = _parse(text.where(number.isna() & text.str.contains(_COMPLETE)), "mixed")
        return spelled.fillna(_from_numbers(number))


def _parse(text: pd.Series, spelling: str) -> pd.Series:
    with warnings.catch_warnings(action="ignore"):
        dates = pd.to_datetime(text, format=spelling, errors="coerce", utc=True)
    return dates.dt.tz_localize(None).astype(_TYPE)


def _from_numbers(number: pd.Series) -> pd.Series:
    """A number's size tells its unit: the ranges that give plausible dates don't overlap."""
    seconds = (
        number.where(number.between(20_000, 80_000)) - 25_569
    ) * 86_400  # a spreadsheet's days
    for unit in (1, 1e3, 1e6, 1e9):
        seconds = seconds.fillna(number.where(number.between(1e8 * unit, 9e9 * unit)) / unit)
    dates = pd.to_datetime((seconds * 1e3).round(), unit="ms").astype(_TYPE)
    for spelling, low, high in (("%Y", 1900, 2100), ("%Y%m%d", 19e6, 21e6)):
        dates = dates.fillna(_parse(as_text(number.where(number.between(low, high))), spelling))
    return dates


def read_moment(given: Moment, parameter: str, *, end: bool = False) -> pd.Timestamp:
    """A date that the user typed. With `end`, the last instant of the day, month or year named."""
    text = str(given).strip()
    if re.fullmatch(r"\d{4}(-\d\d)?", text) and "1900" <= text < "2200" and text[5:] <= "12":
        period = pd.Period(text.removesuffix("-00"))
        return period.end_time.floor("us") if end else period.start_time
    try:
        moment = DateReader().read(pd.DataFrame({parameter: [text]}), parameter).iloc[0]
    except InputError:
        moment = pd.NaT
    if pd.isna(moment):
        raise InputError(
            "{} {!r} is no clear date. Write it as 2024-03-31.", Parameter(parameter), text[:60]
        )
    whole_day = end and moment == moment.normalize() and ":" not in text
    return moment + pd.Timedelta(days=1, microseconds=-1) if whole_day else moment

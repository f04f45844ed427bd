"""Dates in any usual spelling, as UTC. The order of day, month and year is never guessed."""

import re
import warnings
from datetime import date

import numpy as np
import pandas as pd

from corpora.cells import worded_dates
from corpora.cells.values import SHOWN_CHARACTERS, as_text, is_missing, parse_numbers, refuse
from corpora.cells.worded_dates import LAST_CENTURY
from corpora.errors import InputError
from corpora.messages import Message, Parameter

Moment = str | date

ORDERS = ("dmy", "mdy", "ymd")
# Words or a time may come first: "Reviewed on 03/05/2021", and "14:30 03/05/2021".
_NUMERIC = (
    r"^((?:\D* )?(?:\d\d?:\d\d(?::\d\d)?\D* )?)"
    r"(\d{1,2})[/.-] ?(\d{1,2})[/.-] ?(\d{4}|\d{1,2})\b,?(.*)$"
)
# Without a year and a month, dateutil would fill in its own.
_COMPLETE = r"(?i)\d{4}\D+\d|[\da-z]\W+\d{4}"
# dateutil reads "GMT-0800" as east of Greenwich, and "-0800" rightly.
_NAMED_OFFSET = r"(?i)\b(?:GMT|UTC) ?([-+]\d[\d:]*)(?: \(.*\))?$"
# Arabic and Persian digits, and the marks of direction that stand between them.
_PLAIN = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "0123456789" * 2, "\u200e\u200f\u061c")
_ISO_DAY = r"\d{4}-\d\d-\d\d"
_TYPE = "datetime64[us]"
_AT_ONCE = 100_000  # cells, since pandas makes a Python string of each

# The numbers that are taken for dates. No two of these ranges overlap.
_YEARS = 1900, 2100
_SPREADSHEET_DAYS = 20_000, 80_000  # from 1954 to 2119
_COMPACT_DAYS = 19e6, 21e6  # as in 20240331
_UNIX_SECONDS = 1e8, 9e9  # from 1973 to 2255
UNIX_UNITS = 1, 1e3, 1e6, 1e9  # in a second
_SPREADSHEET_1970 = 25_569  # its number for the day on which Unix time starts
_SECONDS_A_DAY = 86_400


class DateReader:
    """Reads the chunks of one column, and remembers the order that any of them has shown."""

    def __init__(self, order: str | None = None, earlier: str | None = None) -> None:
        """The `earlier` order decides only between orders that suit the cells equally."""
        if order not in (None, *ORDERS):
            raise InputError("{} is dmy, mdy or ymd, not {!r}.", Parameter("date_order"), order)
        self.orders = [order] if order else list(ORDERS)
        self._earlier = earlier

    def read(self, table: pd.DataFrame, column: str) -> pd.Series:
        dates = self.parse(table, column)
        undated = table[dates.isna().to_numpy()]
        refuse(undated, column, ~is_missing(as_text(undated[column])), "is not a date or a time.")
        return dates

    def parse(self, table: pd.DataFrame, column: str) -> pd.Series:
        """NaT for what is no date."""
        if pd.api.types.is_datetime64_any_dtype(table[column]):
            return pd.to_datetime(table[column], utc=True).dt.tz_localize(None).astype(_TYPE)
        text = as_text(table[column])
        dates = _parse(text, "ISO8601", only=_ISO_DAY)
        rest = dates.isna().to_numpy(copy=True)
        rest[rest] = ~is_missing(text[rest])
        if rest.any():
            dates[rest] = self._other(table[rest], column, text[rest]).to_numpy()
        return dates

    def _other(self, table: pd.DataFrame, column: str, text: pd.Series) -> pd.Series:
        text = _plain(text).str.replace(_NAMED_OFFSET, r"\1", regex=True)
        number = parse_numbers(text)
        text = text.where(number.isna(), "")
        parts = text.str.extract(_NUMERIC).dropna()
        if len(parts):
            days = self._days(table.loc[parts.index], column, parts)
            text[parts.index] = (parts[0] + days.dt.strftime("%Y-%m-%d") + parts[4]).fillna("")
        complete = text.where(text.str.contains(_COMPLETE))
        dates = _from_numbers(number).fillna(_parse(complete, "ISO8601"))
        worded = text[dates.isna() & (text != "")]
        dates = dates.fillna(worded.map(worded_dates.absolute).astype(_TYPE))
        # dateutil comes last, since it knows only English and skips some other words.
        return dates.fillna(_parse(complete.where(dates.isna()), "mixed"))

    def _days(self, table: pd.DataFrame, column: str, parts: pd.DataFrame) -> pd.Series:
        """By the order that makes the most real days, if only one does."""
        read = {order: _in_order(parts, order) for order in self.orders}
        # In a file of 24/03/15 and 24/03/31, the years cannot be 2015 and 2031.
        next_year = pd.Timestamp.now().year + 1
        merit = {one: (days.count(), days.max().year <= next_year) for one, days in read.items()}
        best = [one for one in read if merit[one] == max(merit.values())]
        self.orders = [one for one in best if one == self._earlier] or best
        first, *others = self.orders
        for other in others:
            template = "could have the day, the month or the year first. Add {} or {}."
            problem = Message(template, Parameter("date_order", first), " or ".join(others))
            refuse(table, column, read[first].notna() & (read[first] != read[other]), problem)
        return read[first]


def could_be_dates(text: pd.Series) -> pd.Series:
    """Whether each cell is a date in some order."""
    numeric = _plain(text).str.match(_NUMERIC)
    return numeric | DateReader("dmy").parse(text.to_frame("date"), "date").notna()


def _plain(text: pd.Series) -> pd.Series:
    if text.str.isascii().all():
        return text
    return text.str.normalize("NFKC").str.translate(_PLAIN)


def _in_order(parts: pd.DataFrame, order: str) -> pd.Series:
    day, month, year = (parts[1 + order.index(letter)] for letter in "dmy")
    century = pd.Series(np.where(year.astype(int) < LAST_CENTURY, "20", "19"), parts.index, "str")
    year = year.where(year.str.len() == 4, century + year)
    return _parse(year + "-" + month + "-" + day, "%Y-%m-%d")


def _parse(text: pd.Series, spelling: str, only: str = "") -> pd.Series:
    """NaT for cells that aren't spelled so, or that don't start with the pattern `only`."""
    parts = []
    for start in range(0, max(len(text), 1), _AT_ONCE):
        cells = text.iloc[start : start + _AT_ONCE]
        cells = cells.where(cells.str.match(only)) if only else cells
        with warnings.catch_warnings(action="ignore"):
            dates = pd.to_datetime(cells, format=spelling, errors="coerce", utc=True)
        parts.append(dates.dt.tz_localize(None).astype(_TYPE))
    return pd.concat(parts)


def _from_numbers(number: pd.Series) -> pd.Series:
    """A number's size tells its unit."""

    def within(bounds: tuple[float, float], unit: float = 1) -> pd.Series:
        low, high = bounds
        return number.where(number.between(low * unit, high * unit)) / unit

    seconds = (within(_SPREADSHEET_DAYS) - _SPREADSHEET_1970) * _SECONDS_A_DAY
    for unit in UNIX_UNITS:
        seconds = seconds.fillna(within(_UNIX_SECONDS, unit))
    dates = pd.to_datetime((seconds * 1e3).round(), unit="ms").astype(_TYPE)
    for spelling, bounds in (("%Y", _YEARS), ("%Y%m%d", _COMPACT_DAYS)):
        dates = dates.fillna(_parse(as_text(within(bounds)), spelling))
    return dates


def read_moment(given: Moment, parameter: str, *, end: bool = False) -> pd.Timestamp:
    """A date that the user typed. With `end`, the last instant of the day, month or year named."""
    text = str(given).strip()
    year, _, month = text.partition("-")
    if re.fullmatch(r"\d{4}(-\d\d)?", text) and "1900" <= year < "2200" and month <= "12":
        period = pd.Period(text.removesuffix("-00"))
        return period.end_time.floor("us") if end else period.start_time
    try:
        moment = DateReader().read(pd.DataFrame({parameter: [text]}), parameter).iloc[0]
    except InputError:
        moment = pd.NaT
    if pd.isna(moment):
        raise InputError(
            "{} {!r} is no clear date. Write it as 2024-03-31.",
            Parameter(parameter),
            text[:SHOWN_CHARACTERS],
        )
    whole_day = end and moment == moment.normalize() and ":" not in text
    return moment + pd.Timedelta(days=1, microseconds=-1) if whole_day else moment

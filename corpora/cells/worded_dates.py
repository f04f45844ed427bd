"""Dates in the words of the bundled languages: "5. März 2024", and "il y a 3 mois".

The months' names are dateparser's, but its parser reads only relative dates here. It takes `Mart`
and `set` for time zones, and needs milliseconds for each cell.
"""

import re
import unicodedata
from datetime import datetime, timedelta
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

from corpora.language import BUNDLED

LONGEST = 120  # characters, enough for "Reviewed in the United Kingdom on" before a full date
CACHED_DAYS = 2**14  # spellings of a day, which is over forty years
LAST_CENTURY = 69  # two-digit years from this one on are 19xx, as in POSIX
MONTHS = """january february march april may june july august september october november
    december"""

_AFTERNOON = r"p\.? ?m\.?|em|ch|م|مساءً?|ös|下午|晚上|傍晚|午後"
_MORNING = r"a\.? ?m\.?|fm|sa|ص|صباحا|öö|上午|早上|凌晨|午前"
_CLOCK = re.compile(
    r"(?P<before>ö[sö]|[上下]午|[早晚]上|傍晚|凌晨|午[前後])? ?(?<!\d)(?<!\d[.:])(?P<hour>\d\d?)"
    r"(?:(?:[:h时時点點]| h |\.(?=\d\d))(?P<minute>\d\d?)(?!\d)"
    r"(?:(?:[:.分]| min )(?P<second>\d\d?(?:\.\d+)?))?"
    r"|[时時点點]|(?= ?(?:h|uhr|[ap]\.? ?m)\b))"  # an hour alone: "2 PM"
    rf"(?: ?(?P<after>{_AFTERNOON}|{_MORNING})(?!\w))?"
    r"(?: ?(?P<zone>(?:GMT|UTC) ?[-+]\d\d?(?::?\d\d)?|[-+]\d\d?(?::?\d\d\b|$)"
    r"|(?-i:(?!CN)[A-ZА-Я]{2,5})\b))?",  # CN is Sunday in Vietnamese
    re.IGNORECASE,
)
# More than "Uhr" or "horas" after the time may be its zone: "Pacific Time", "Europe/Paris".
_SPELLED_ZONE = re.compile(r"(?:\W*[^\W\d]){6}\D*")
_NUMBERED_WEEKDAY = re.compile(r"\bth(?:ứ [2-7]\b| [2-7],)")  # Vietnamese
_NUMBERED_MONTH = r"\d\d? ?月|\b(?:thang|thg)\.? ?\d\d?\b"

# A date's parts in order: M is a month's name, Y has four digits, and n has one or two.
_LAYOUTS = {
    "nMY": "dmy",
    "MnY": "mdy",
    "YMn": "ymd",
    "Ynn": "ymd",
    "nMn": "dmy",
    "Mnn": "mdy",
    "MY": "my",
    "YM": "ym",
}
# Further names are other words: `mar` is also Tuesday in Spanish, and `paz` Sunday in Turkish.
_LAYOUT = re.compile(f"M*({'|'.join(_LAYOUTS)})M*")
_IN_NUMBERS = re.compile(r"\d{4}([-/.]) ?\d\d?\1 ?\d")  # and not "iPad 2021 10.2"
_WITHOUT_YEAR = re.compile("M*(?:nM|Mn)M*")


def absolute(text: str) -> datetime | None:
    """In UTC. A month without a day starts on its first, and words around the date don't count."""
    if len(text) > LONGEST:
        return None
    rest, clock = _without_clock(text)
    day = _day(rest)
    try:
        return day + _time(clock) if day and clock else day
    except (ValueError, OverflowError):
        return None


def is_relative(text: str) -> bool:
    """Whether it needs a day that the file doesn't give, as "Edited 2 days ago" and "Jun 1" do."""
    if len(text) > LONGEST:
        return False
    rest, _ = _without_clock(unicodedata.normalize("NFKC", text))
    return _is_relative(rest.strip())


@lru_cache(CACHED_DAYS)
def _is_relative(text: str) -> bool:
    if _WITHOUT_YEAR.fullmatch(_parts(text)[0]):
        return True
    return not re.search(r"\d{4}", text) and _counts_from_today(re.sub(r"\d+", "2", text))


@lru_cache(CACHED_DAYS)
def _counts_from_today(text: str) -> bool:
    if _ago().search(_folded(text)):
        return True
    spellings = (text, text.partition(" ")[2])
    return any(_relative_parser().get_date_data(one).date_obj for one in spellings)


def _without_clock(text: str) -> tuple[str, re.Match[str] | None]:
    clock = _CLOCK.search(text)
    return (f"{text[: clock.start()]} {text[clock.end() :]}" if clock else text), clock


def _time(clock: re.Match[str]) -> timedelta:
    """Since the day's midnight in UTC."""
    hour, minute, second = int(clock["hour"]), int(clock["minute"] or 0), clock["second"] or 0
    if hour > 24 or minute > 59:
        raise ValueError("no time of day")
    if (half := clock["before"] or clock["after"]) and hour <= 12:
        hour = hour % 12 + (12 if re.fullmatch(_AFTERNOON, half.lower()) else 0)
    if not clock["zone"] and _SPELLED_ZONE.fullmatch(clock.string, clock.end()):
        raise ValueError("no known time zone")
    local = timedelta(hours=hour, minutes=minute, seconds=float(second))
    return local - _offset(clock["zone"]) if clock["zone"] else local


@lru_cache(CACHED_DAYS)
def _offset(zone: str) -> timedelta:
    if given := re.search(r"([-+])(\d\d??):?(\d\d)?$", zone):
        sign, hours, minutes = given.groups("0")
        return timedelta(hours=int(sign + hours), minutes=int(sign + minutes))
    from dateparser import parse

    noon = parse(f"2000-01-01 12:00 {zone}", languages=["en"])
    if noon is None or (offset := noon.utcoffset()) is None:
        raise ValueError("no known time zone")
    return offset


@lru_cache(CACHED_DAYS)
def _day(text: str) -> datetime | None:
    kinds, values = _parts(text)
    if not (layout := _LAYOUT.fullmatch(kinds)):
        return None
    if layout[1] == "Ynn" and not _IN_NUMBERS.search(text):
        return None
    found = dict(zip(_LAYOUTS[layout[1]], values[layout.start(1) :], strict=False))
    year = found["y"]
    if "Y" not in kinds:
        year += 2000 if year < LAST_CENTURY else 1900
    try:
        return datetime(year, found["m"], found.get("d", 1))
    except ValueError:
        return None


def _parts(text: str) -> tuple[str, list[int]]:
    """The kind of each month and number, as in `_LAYOUTS`, and their values."""
    kinds, values = "", []
    for part in _part().finditer(_folded(_NUMBERED_WEEKDAY.sub("", text.lower()))):
        kinds += (part.lastgroup or "?")[0]
        values.append(_months().get(part[0]) or int(re.sub(r"\D", "", part[0])))
    return kinds, values


@cache
def _part() -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(_months(), key=len, reverse=True)))
    month = rf"{_NUMBERED_MONTH}|(?<![^\W\d年])(?:{names})(?![^\W\d])"
    # Other numbers spoil a date, such as the year of an era in "平成30年".
    return re.compile(rf"(?P<M>{month})|(?P<Y>\d{{4}}(?!\d))|(?P<n>\d\d?(?![\d年]))|\d+")


@cache
def _months() -> dict[str, int]:
    """No name is two months in the bundled languages, so a date's language needn't be known."""
    return {
        _folded(name): number
        for locale in _locales()
        for number, month in enumerate(MONTHS.split(), 1)
        for name in locale.get(month, ())
        if len(name) > 2 or not _folded(name).isascii()  # "ha" and "te" are common words
    }


@cache
def _ago() -> re.Pattern[str]:
    """dateparser knows "2 месяца назад", but not "месяц назад", so the last word is enough."""
    listed = {_folded(word) for locale in _locales() for word in locale.get("ago", ())}
    either = "|".join(map(re.escape, sorted(listed | {"قبل"})))
    return re.compile(rf"^(?:\w+ )?(?:{either}) \w|[\w ](?<![a-z])(?:{either})$")


def _locales() -> list[dict[str, Any]]:
    """dateparser's words for each bundled language and its regions. Most files never need them."""
    package = "dateparser.data.date_translation_data"
    languages = [import_module(f"{package}.{code}").info for code in BUNDLED]
    return [one for each in languages for one in (each, *each["locale_specific"].values())]


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.lower().replace("ı", "i"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _relative_parser() -> Any:
    from dateparser.date import DateDataParser

    settings: Any = {"PARSERS": ["relative-time"], "TIMEZONE": "UTC"}
    return DateDataParser(languages=[*BUNDLED, "zh-Hant"], settings=settings)

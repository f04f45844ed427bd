"""Dates in the words of the bundled languages: "5. März 2024", and "il y a 3 mois"."""

import re
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from corpora.language import BUNDLED

LONGEST = 80  # characters
REMEMBERED = 2**14  # spellings, since each takes a millisecond or more


@lru_cache(REMEMBERED)
def absolute(text: str) -> datetime | None:
    """In UTC. A month without a day starts on its first."""
    found = not _lacks_year(text) and _read(text)
    return found.replace(tzinfo=None) if found else None


@lru_cache(REMEMBERED)
def is_relative(text: str) -> bool:
    """Whether it needs a day that the file doesn't give, as "Edited 2 days ago" and "Jun 1" do."""
    if _lacks_year(text) and _read(text + " 2000"):
        return True
    spellings = (text, text.partition(" ")[2]) if len(text) <= LONGEST else ()
    return any(_parser("relative-time").get_date_data(one).date_obj for one in spellings)


def _lacks_year(text: str) -> bool:
    numbers = re.findall(r"\d+", re.sub(r"\d+(:\d+)+", "", text))
    return len(numbers) == 1 and len(numbers[0]) <= 2


def _read(text: str) -> datetime | None:
    return _parser("absolute-time").get_date_data(text).date_obj if len(text) <= LONGEST else None


@cache
def _parser(kind: str) -> Any:
    from dateparser.date import DateDataParser  # most files never need it

    settings: Any = {"PARSERS": [kind], "TIMEZONE": "UTC", "TO_TIMEZONE": "UTC"}
    settings |= {"REQUIRE_PARTS": ["month", "year"], "PREFER_DAY_OF_MONTH": "first"}
    return DateDataParser(languages=list(BUNDLED), settings=settings)

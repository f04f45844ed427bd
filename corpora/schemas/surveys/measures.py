"""Which column holds a survey's score, and whether that is NPS, CSAT or plain stars."""

import re
from collections.abc import Sequence

import pandas as pd

from corpora.cells.ratings import read_ratings
from corpora.cells.scales import FIVE, TEN
from corpora.schemas import column_contents as contents
from corpora.schemas.surveys.wording import is_question, plain

STARS = "stars"
NPS = "nps"
CSAT = "csat"
ENOUGH_ANSWERS = 10  # among which one would have been 0 or above 5 on a scale to 10

_NAMED_NPS = re.compile(
    r"\bnps\b|net promoter|\b0 (?:to )?10\b.*recommend|recommend.*\b0 (?:to )?10\b"
)
_ASKS_NPS = re.compile(
    r"\b(?:likel\w+|probab\w+|wahrscheinlich)\b.*(?:recomm?[ae]nd|empfehl)|^ltr$"
)
_ASKS_CSAT = re.compile(r"\bcsat\b|satisf|zufrieden|how happy")
_ASKS_STARS = re.compile(r"\b(?:rate|rating|stars)\b")
_DERIVED = re.compile(r"\b(?:group|category|type|bucket|segment|id|date|count|reason|comments?)$")
_OVERALL = re.compile(r"\boverall\b|^(?:csat|satisfaction)(?: rating)?(?: score)?$")


def measure_of(header: str, cells: pd.Series, was_out_of_ten: bool = False) -> str:
    """What a column of ratings measures. `cells` are a sample of the filled ones."""
    words = plain(header)
    numbers = read_ratings(cells)["bare_rating"]
    if _NAMED_NPS.search(words) or _ASKS_NPS.search(words):
        fits = cells.empty or numbers.between(TEN.low, TEN.high).mean() > contents.NEARLY_ALL
        # The same question is also asked with five answers, and is no NPS then.
        short = len(numbers) >= ENOUGH_ANSWERS and numbers.between(FIVE.low, FIVE.high).all()
        if fits and (not short or was_out_of_ten or _NAMED_NPS.search(words)):
            return NPS
    return CSAT if _ASKS_CSAT.search(words) else STARS


def may_score(header: str, cells: pd.Series) -> bool:
    """Whether a column asks for a score, and holds one. Qualtrics' NPS groups are not that."""
    words = plain(header)
    named = any(one.search(words) for one in (_NAMED_NPS, _ASKS_NPS, _ASKS_CSAT))
    asked = is_question(header) and _ASKS_STARS.search(words)
    if not (named or asked) or _DERIVED.search(words) or cells.empty:
        return False
    return bool(read_ratings(cells)["unread"].mean() < 1 - contents.NEARLY_ALL)


def is_derived(header: str) -> bool:
    """Whether it only repeats NPS, as promoter, passive or detractor."""
    words = plain(header)
    return bool(_DERIVED.search(words) and (_NAMED_NPS.search(words) or _ASKS_NPS.search(words)))


def main_score(headers: Sequence[str], measures: Sequence[str]) -> int | None:
    """The position of the one that speaks for the whole. A row of a grid, one of many, doesn't."""
    for measure in (NPS, CSAT, STARS):
        own = [at for at, one in enumerate(measures) if one == measure]
        overall = [at for at in own if _OVERALL.search(plain(headers[at]))]
        if overall or len(own) == 1 or (own and measure == NPS):
            return (overall or own)[0]
    return None

"""Prices as tiers, such as `$$` or 2, or as amounts of money, such as `$25` or `under $15`."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from corpora.cells.values import parse_numbers

MOST_TIERS = 5  # a column of plain numbers that go no higher holds tiers, and not amounts
AROUND = 0.25  # of an amount, to either side, for "around $20"
_TIERS = {"low": 1, "cheap": 1, "inexpensive": 1, "medium": 2, "moderate": 2, "high": 3}
_TIERS |= {"expensive": 3, "very expensive": 4}
_MONEY = r"[$€£¥₹]|\b(?:usd|eur|gbp)\b|(?:dollars?|euros?|pounds?|bucks)\b"
_SUM = rf"(?:(?:{_MONEY}) ?)?\d+(?:[.,]\d+)*(?: ?(?:{_MONEY}))?"
_BELOW = r"under|below|less than|cheaper than|<(?!=)"
_AT_MOST = r"up to|at most|no more than|not more than|not over|max(?:imum)?|<="
_ABOVE = r"over|above|more than|>(?!=)"
_AT_LEAST = r"at least|from|min(?:imum)?|>="
_RANGE = (
    rf"(?:between (?P<first>{_SUM}) and|(?:from )?(?P<start>{_SUM}) ?(?:-|–|to)) ?(?P<end>{_SUM})"
)
_BOUND = (
    rf"(?:(?:(?P<at_most>{_AT_MOST})|(?P<below>{_BELOW})|(?P<at_least>{_AT_LEAST})"
    rf"|(?P<above>{_ABOVE})|(?P<around>around|about|roughly)) ?)?(?P<sum>{_SUM})"
    r"(?:(?P<or_more>\+| or more)|(?P<or_less> or (?:less|under)))?"
)
_PRICE = re.compile(rf"(?i)(?<![\w$])(?:{_RANGE}|{_BOUND})(?!\w)")
_WISH_ENDS = re.compile(r"\s*(?:$|[,;.]|and\b|or\b)")


class Span(NamedTuple):
    """Amounts from `low` to `high`. A `strict` one, such as "under $30", leaves its bound out."""

    low: float
    high: float
    strict: bool = False


def find_amounts(text: str) -> list[tuple[str, Span]]:
    """Each phrase of a text that names money, or that ends a wish as "under 30" does."""
    found = []
    for phrase in _PRICE.finditer(text):
        span = _span(phrase)
        is_budget = span.low == 0 and _WISH_ENDS.match(text, phrase.end())
        if is_budget or re.search(f"(?i){_MONEY}", phrase[0]):
            found.append((phrase[0].strip(), span))
    return found


def span_of(text: str, bare: bool = False) -> Span | None:
    """The amount that all of a text is. It must name money, unless a `bare` number will do."""
    whole = _PRICE.fullmatch(text.strip())
    return _span(whole) if whole and (bare or re.search(f"(?i){_MONEY}", text)) else None


def read_prices(text: pd.Series) -> pd.DataFrame:
    """`price` to order by, and for amounts their `low` and `high`. NaN where there is none."""
    codes, distinct = text.factorize()
    spelled = pd.Series(distinct, dtype="str")
    plain_words = spelled.str.lower().str.replace("_", " ").str.removeprefix("price level ")
    # "$$ - $$$" lies between two tiers.
    signs = spelled.str.count("[$€£¥₹]") / (spelled.str.count("[-–]") + 1)
    tiers = signs.where(spelled.str.fullmatch("[$€£¥₹]+(?: ?[-–] ?[$€£¥₹]+)?"))
    tiers = tiers.fillna(plain_words.map(_TIERS).astype(float))
    tiers = tiers.fillna(parse_numbers(plain_words.str.extract("^tier (.*)")[0].fillna("")))
    if (plain := parse_numbers(spelled)).max() <= MOST_TIERS:
        tiers = tiers.fillna(plain)
    spans = [
        span_of(one, bare=True) or Span(np.nan, np.nan)
        for one in spelled.mask(plain_words == "free", "0")
    ]
    ends = pd.DataFrame(spans, columns=Span._fields)[["low", "high"]].astype(float)
    ends = ends.fillna({"low": plain, "high": plain}).mask(tiers.notna())
    middle = pd.Series(midpoints(ends["low"], ends["high"]), ends.index)
    return ends.assign(price=tiers.fillna(middle)).take(codes).set_axis(text.index)


def midpoints(low: ArrayLike, high: ArrayLike) -> NDArray[np.float64]:
    """What ranges are ordered by. One that is open above stands at its lower end."""
    return np.where(np.isinf(high), low, np.add(low, high) / 2)


def _span(found: re.Match[str]) -> Span:
    if found["end"]:
        low, high = sorted(map(_amount, (found["first"] or found["start"], found["end"])))
        return Span(low, high)
    amount = _amount(found["sum"])
    if found["below"] or found["at_most"] or found["or_less"]:
        return Span(0, amount, bool(found["below"]))
    if found["above"] or found["at_least"] or found["or_more"]:
        return Span(amount, np.inf, bool(found["above"]))
    if found["around"]:
        return Span(amount * (1 - AROUND), amount * (1 + AROUND))
    return Span(amount, amount)


def _amount(text: str) -> float:
    digits = re.sub(r"[.,](?=\d{3}(?!\d))", "", re.sub(r"[^\d.,]", "", text))
    whole, _, cents = digits.replace(",", ".").partition(".")
    return float(f"{whole}.{cents.replace('.', '')}")

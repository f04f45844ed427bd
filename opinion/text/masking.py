"""What a model must not keep of a review's text: e-mail addresses, and private numbers."""

import re
from collections.abc import Callable
from functools import partial

import pandas as pd

from opinion.text import private_numbers

MASKED_ADDRESS = "***@***.***"
MASKED_NUMBER = "***"

_AT = r"(?:@|＠|%40|&(?:amp;)*(?:#0*64|#[xX]0*40|commat);)"
_DOT = r"(?:\.|&#0*46;)"
# With asterisks, so that an address of which only the end was masked is masked whole.
_ADDRESS = re.compile(
    rf"[\w*](?:[\w\u0300-\u036f.%+'’*-]|&#?\w{{2,8}};){{0,63}}{_AT}"
    rf"(?:[\w*-]{{1,63}}{_DOT}){{1,6}}(?:[^\W\d_]{{2,24}}|\*{{3}})"
)
_BRACKETED = r" ?[\[({]%s[\])}] ?"
_WORDED_AT = _BRACKETED % "at"
_WORDED_DOT = rf"(?:{_BRACKETED % 'dot'}| dot )"
# "jo at example dot com" and "jo[at]example.com", but not "sold at example.com".
_WORDED_ADDRESS = re.compile(
    rf"(?i)\b[\w.+-]{{1,64}}(?:{_WORDED_DOT}\w{{1,63}}){{0,3}}"
    rf"(?:(?:{_WORDED_AT}|@)(?:[\w-]{{1,63}}(?:{_WORDED_DOT}|\.)){{1,6}}[a-z]{{2,24}}"
    rf"| at (?:[\w-]{{1,63}}{_WORDED_DOT}){{1,6}}(?:com|org|net|edu|[a-z]{{2}}))\b"
)


def masked(texts: pd.Series) -> pd.Series:
    worded = partial(_WORDED_ADDRESS.sub, MASKED_ADDRESS)
    texts = _replaced(without_emails(texts), rf"(?i){_WORDED_AT}|{_WORDED_DOT}", worded)
    return _replaced(texts, private_numbers.CANDIDATE, _without_numbers)


def without_emails(texts: pd.Series) -> pd.Series:
    return _replaced(texts, _AT, partial(_ADDRESS.sub, MASKED_ADDRESS))


def _without_numbers(text: str) -> str:
    for start, end in reversed(private_numbers.find(text)):
        text = text[:start] + MASKED_NUMBER + text[end:]
    return text


def _replaced(texts: pd.Series, prefilter: str, mask: Callable[[str], str]) -> pd.Series:
    """Arrow finds the few texts that match the `prefilter`, which Python then has to read."""
    if not (some := texts.str.contains(prefilter).to_numpy()).any():
        return texts
    texts = texts.copy()
    texts[some] = [mask(text) for text in texts[some]]
    return texts

"""The keys that formats 1 and 2 gave a text. They masked other numbers, and kept owners' replies.

A model of theirs knows its reviews, and those that were removed from it, only by these keys. The
patterns never change.
"""

import re

import pandas as pd

from opinion.storage.keys import NO_KEY, body_keys
from opinion.text.masking import MASKED_NUMBER, without_emails

_GAP = r"[ \xa0.-]"
_SHAPES = (  # of telephone numbers
    rf"(?:\+ ?|00)[1-9](?:{_GAP}?(?:\(\d{{1,4}}\)|\d)){{7,14}}",
    rf"\(?0[1-9]\d{{0,3}}\)?(?: ?/ ?)?(?:{_GAP}?\d){{7,9}}",
    rf"(?:1{_GAP}?)?(?:\(\d{{3}}\)|\d{{3}}){_GAP}?\d{{3}}{_GAP}?\d{{4}}",
    r"[6-9]\d\d(?: \d\d){3}|[6-9]\d\d ?(?!000)\d{3} ?(?!000)\d{3}",
    r"[6-9]\d{4}[ -]\d{5}|\(\d\d\) ?\d{4,5}[ -]\d{4}",
)
_DATE = r"\d\d([./-])\d\d\1(?:19|20)?\d\d(?!\d|\1)"
_NUMBER = re.compile(rf"(?<![\w$€£+])(?<!\d[.,/-])(?!{_DATE})(?:{'|'.join(_SHAPES)})(?![.,]?\d)")
_MANY_DIGITS = r"\d(?:[^0-9A-Za-z]{0,3}\d){7}"  # a quick test, since each shape has eight or more


def former_keys(exported: pd.Series, stored: pd.Series, headed: pd.Series) -> pd.Series:
    """The former `body_key` of the texts that may have had another, and `NO_KEY` for the rest."""
    digits = exported.str.contains(_MANY_DIGITS)
    may_differ = digits | (exported != stored)
    text = without_emails(exported[may_differ])
    text = text.mask(digits, text.map(lambda one: _NUMBER.sub(MASKED_NUMBER, one)))
    keys = pd.Series(NO_KEY, exported.index)
    keys[may_differ] = body_keys(text.astype("str"), headed[may_differ])
    return keys

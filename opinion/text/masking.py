"""What a model must not keep of a review's text: e-mail addresses and phone numbers."""

import re

import pandas as pd

MASKED_ADDRESS, MASKED_NUMBER = "***@***.***", "***"

_AT = r"(?:@|＠|%40|&(?:amp;)*(?:#0*64|#[xX]0*40|commat);)"
_DOT = r"(?:\.|&#0*46;)"
# With asterisks, so that an address of which only the end was masked is masked whole.
_ADDRESS = re.compile(
    rf"[\w*](?:[\w\u0300-\u036f.%+'’*-]|&#?\w{{2,8}};){{0,63}}{_AT}"
    rf"(?:[\w*-]{{1,63}}{_DOT}){{1,6}}(?:[^\W\d_]{{2,24}}|\*{{3}})"
)
_GAP = r"[ \xa0.-]"
_NUMBER_SHAPES = (
    rf"(?:\+ ?|00)[1-9](?:{_GAP}?(?:\(\d{{1,4}}\)|\d)){{7,14}}",  # +44 (0)20 7946 0958
    rf"\(?0[1-9]\d{{0,3}}\)?(?: ?/ ?)?(?:{_GAP}?\d){{7,9}}",  # 06 12 34 56 78, 030/1234567
    rf"(?:1{_GAP}?)?(?:\(\d{{3}}\)|\d{{3}}){_GAP}?\d{{3}}{_GAP}?\d{{4}}",  # (415) 555-0134
    r"[6-9]\d\d(?: \d\d){3}|[6-9]\d\d ?(?!000)\d{3} ?(?!000)\d{3}",  # 612 34 56 78
    r"[6-9]\d{4}[ -]\d{5}|\(\d\d\) ?\d{4,5}[ -]\d{4}",  # 98765 43210, (11) 91234-5678
)
_DATE = r"\d\d([./-])\d\d\1(?:19|20)?\d\d(?!\d|\1)"
_NUMBER = re.compile(
    rf"(?<![\w$€£+])(?<!\d[.,/-])(?!{_DATE})(?:{'|'.join(_NUMBER_SHAPES)})(?![.,]?\d)"
)
# Arrow finds the few texts that Python then has to read.
_MANY_DIGITS = r"\d(?:[^0-9A-Za-z]{0,3}\d){7}"


def masked(texts: pd.Series) -> pd.Series:
    return _replaced(without_emails(texts), _MANY_DIGITS, _NUMBER, MASKED_NUMBER)


def without_emails(texts: pd.Series) -> pd.Series:
    return _replaced(texts, _AT, _ADDRESS, MASKED_ADDRESS)


def _replaced(texts: pd.Series, sign: str, pattern: re.Pattern[str], mask: str) -> pd.Series:
    if not (some := texts.str.contains(sign).to_numpy()).any():
        return texts
    texts = texts.copy()
    texts[some] = [pattern.sub(mask, text) for text in texts[some]]
    return texts

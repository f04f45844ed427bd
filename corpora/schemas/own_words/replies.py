"""A business's reply, which some exports and scrapers put after the review in one cell.

It starts at a heading: a listed phrase, perhaps a name and a date, and then a colon, a dash or the
line's end. A sentence that merely has the phrase is the reviewer's.
"""

import re
from collections.abc import Iterable
from functools import cache

from corpora.language import export_words

FEWEST_WORDS = 4  # of a reply that starts in lower case; "Hotel response: none" is the reviewer's
PREFILTER_LETTERS = 11  # with fewer, "Management" and "Responsive" would match
CONTEXT = 16  # characters before a phrase, which show whether it starts a line or a sentence

_BREAK = r"(?:\r?\n|</?(?:br|p|div) ?/?>)"
_DECORATION = r"[ \t\xa0*_>#|=~\[(【（—–-]*"
_STARTS_LINE = re.compile(rf"(?:^|{_BREAK}){_DECORATION}$")
_STARTS_SENTENCE = re.compile(
    rf"(?:[.!?…。！？|\[(【（]|[\u3041-\u9fff] |\s[—–-]+|\s\s){_DECORATION}$"
)

_AGO = (
    r"(?:il y a|hace|vor|há|قبل|منذ) \w+(?: \w+)?"
    r"|(?:för )?\w+ (?:\w+ )?(?:ago|fa|geleden|temu|sedan|назад|önce|(?:yang )?lalu|trước)"
    r"|\d+ ?\w{1,3}前"
)
_DATE = (
    r"(?:(?:on|le|el|em|am|il|op) )?(?:[A-Z]\w+\.? )?(?=[^\n:：]{0,24}\d{4}|\d+[./]\d+[./]\d)"
    r"\d[^\n:：]{0,24}?\d(?:日| г\.)?(?:,? (?:at )?\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?)?"
)
_WORD = r"(?:[A-ZÀ-ÞĀ-ſА-Я][\w.'’&-]*|\w+\.\w+)"
_NAME = rf"{_WORD}(?:,? (?:(?:at|of|the|de|bei|&) ){{0,2}}{_WORD}){{0,9}}"
_HEADING_END = re.compile(
    rf"(?:[ ,]+\(?(?P<name>{_NAME})\)?)??"
    rf"(?:[ ,·•(（\[—–-]*(?P<when>(?P<ago>{_AGO})|{_DATE})[)）\]]?)?"
    rf"(?:[ \xa0*_]*(?P<mark>[:：\]】]|\s[—–-]\s|—|[ =#-]*(?={_BREAK}))|(?<= ago) ?(?=[A-Z]))"
)


@cache
def prefilter() -> str:
    """A pattern for the phrases' first letters, which Arrow compiles sooner than the whole."""
    return _any_of(phrase[:PREFILTER_LETTERS] for phrase in export_words()["replies"])


@cache
def _phrase() -> re.Pattern[str]:
    return re.compile(_any_of(export_words()["replies"]))


def _any_of(phrases: Iterable[str]) -> str:
    """A phrase is tried before a shorter one that it starts with. None starts in lower case."""
    ordered = sorted(set(phrases), reverse=True)
    return "|".join(f"{one[0]}(?i:{re.escape(one[1:])})".replace("'", "['’]") for one in ordered)


def without_reply(text: str) -> str:
    for phrase in _phrase().finditer(text):
        heading = _HEADING_END.match(text, phrase.end())
        if heading and _opens_reply(text, phrase, heading):
            return re.sub(r"(?:</?(?:br|p|div) ?/?>)+$", "", _trimmed(text[: phrase.start()]))
    return text


def _opens_reply(text: str, phrase: re.Match[str], heading: re.Match[str]) -> bool:
    reply = text[heading.end() :].lstrip(" \xa0*_")
    # In capitals, "Reply From Them Was Rude" can't be told from a name.
    if heading["name"] and phrase[0] not in export_words()["replies"]:
        return False
    if heading["when"] and heading["mark"] in (":", "："):
        return True
    near = max(phrase.start() - CONTEXT, 0), phrase.start()
    if _STARTS_LINE.search(text, *near):
        return not reply[:1].islower() or len(reply.partition("\n")[0].split()) >= FEWEST_WORDS
    # Within a line, a reviewer who tells what was answered uses quotation marks or lower case.
    told = reply[:1].islower() or reply.startswith(tuple("\"'“‘«„「"))
    return bool(heading["ago"] or _STARTS_SENTENCE.search(text, *near)) and not told


def _trimmed(text: str) -> str:
    return text.rstrip(" \t\r\n\xa0*_#|=~[(【（—–-")

"""Word breaks for Chinese and Japanese, which are written without spaces.

ICU finds them. It knows little of negation and of slang, so the language's own words come first.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

import numpy as np

from corpora.language import Language
from opinion.arrays import Array

LONGEST_LISTED = 10  # characters of a listed word; it bounds the look-ups at each position
# Thai, Lao, Khmer and Burmese, for a language file of the user's own, and then kana and Han.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
_RUN = re.compile(f"[{UNSPACED}]+")
_SPACE_AS_COMMA = re.compile("(?<=[\u3041-\u9fff])[ \u3000](?=[ \u3000]*[\u3041-\u9fff])")
_OPENING = "（「『“‘《【(["


def spaced(text: str, language: Language) -> tuple[str, Array]:
    """The text with a space before each word, and where those spaces now stand."""
    text = _SPACE_AS_COMMA.sub("，", text)
    cuts = []
    for run in _RUN.finditer(text):
        start, end = run.span()
        after_bracket = start > 0 and text[start - 1] in _OPENING
        cuts.append(start - 1 if after_bracket else start)
        cuts += [start + at for at in _breaks(_as_listed(run[0], language), language)]
        if text[end : end + 1].isalnum():
            cuts.append(end)
    parts = (text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
    return " ".join(parts), np.array(cuts, int) + np.arange(len(cuts))


def _as_listed(run: str, language: Language) -> str:
    """In the letters of the language's lists, if that moves none of them."""
    respelled = language.spelling.respelled(run)
    return respelled if len(respelled) == len(run) else run


def _breaks(run: str, language: Language) -> Iterator[int]:
    from icu4py.breakers import WordBreaker

    at = 0
    for end in accumulate(map(len, WordBreaker(run, language.code or "und"))):
        while at < end:
            at = _listed_end(run, at, end, language.listed) or end
            if at < len(run):
                yield at


def _listed_end(run: str, start: int, end: int, listed: frozenset[str]) -> int:
    """Where the longest listed word from `start` ends, or 0. ICU's own word ends at `end`."""
    for stop in range(min(start + LONGEST_LISTED, len(run)), start + 1, -1):
        if run[start:stop] in listed:
            return stop
    # One character is part of many words: 很 comes off 很小, but 太 stays on 太阳.
    rests = run[start + 1 : end], run[start + 1 : start + 3]
    return start + 1 if run[start] in listed and not listed.isdisjoint(rests) else 0

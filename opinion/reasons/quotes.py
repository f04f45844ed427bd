"""Verbatim quotes: the clause that a tally points to, cut from its stored review."""

import re

import numpy as np

from corpora.language import words
from opinion.polarity.scorer import Scorer
from opinion.text.tokens import Tokeniser

LONGEST = 200
_HIGHLIGHT = 0.35  # the least weight of a highlighted word
_MARK = re.compile(r"(?<=\w)[.!?,;:()]+(?=[^\W\d])")
_SHORTEST = 3  # words; a shorter clause is quoted with its sentence,
_LONGEST_SENTENCE = 25  # unless that has more words than this


def clause_at(text: str, place: int, tokeniser: Tokeniser) -> str:
    tokens, spans = tokeniser.locate(text)
    place = min(place, len(spans) - 1)
    links = tokens.among(words(tokeniser.language.connectives, tokeniser.language.contrast))
    chosen = np.flatnonzero(tokens.clause == tokens.clause[place])
    sentence = np.flatnonzero(tokens.sentence == tokens.sentence[place])
    if (
        (~links[chosen]).sum() < _SHORTEST
        and len(sentence) <= _LONGEST_SENTENCE
        and not tokens.conceded[sentence].any()
    ):
        chosen = sentence
    chosen = chosen[1:] if links[chosen[0]] and len(chosen) > 1 else chosen
    start, ends = spans[chosen[0], 0], spans[chosen, 1]
    end = ends[ends <= start + LONGEST].max(initial=min(ends[0], start + LONGEST))
    # Where no space follows a full stop or a comma, one piece holds the ends of two clauses.
    first, last = (text[slice(*spans[at])] for at in chosen[[0, -1]])
    if (
        chosen[-1] + 1 < len(spans)
        and spans[chosen[-1] + 1, 1] == end
        and (mark := _MARK.search(last))
    ):
        end -= len(last) - mark.end()
    if chosen[0] and spans[chosen[0] - 1, 0] == start and (mark := _MARK.search(first)):
        start += mark.end() if start + mark.end() < end else 0
    return text[start:end].rstrip(",;:-(").lstrip(",;:-.!?)")


def highlighted(quote: str, scorer: Scorer, category: str) -> list[tuple[str, int]]:
    """A quote in pieces, each with +1 or -1 if it is an opinion word, and 0 if not."""
    tokens, spans = scorer.tokeniser.locate(quote)
    term, column = scorer.vocabulary.terms_of(tokens), scorer.column(category)
    weight = scorer.weights[term, column] * (term >= 0)
    marked = (weight * scorer.opinions[term, column] > 0) & (np.abs(weight) >= _HIGHLIGHT)
    pieces, done = [], 0
    for (start, end), sign in zip(spans[marked], np.sign(weight[marked]), strict=True):
        if start >= done:
            pieces += [(quote[done:start], 0), (quote[start:end], int(sign))]
            done = end
    return [*pieces, (quote[done:], 0)]

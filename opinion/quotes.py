"""Verbatim quotes: the clause that a tally points to, cut from its stored review."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from corpora.language import Language, words
from opinion.parts import Parts
from opinion.tokens import locate

LONGEST = 200
_SHORTEST = 3  # words; a shorter clause is quoted with its sentence


def quotes(parts: Parts, language: Language, reviews: Iterable[int], places: Iterable[int]) -> pd.DataFrame:
    """`quote` and `review_id` for each review number and place of a clause."""
    texts = parts.texts(reviews)
    cut = [clause_at(text, place, language) for text, place in zip(texts["text"], places, strict=True)]
    return pd.DataFrame({"quote": cut, "review_id": texts["review_id"].to_numpy()}, dtype="str")


def clause_at(text: str, place: int, language: Language) -> str:
    tokens, spans = locate(text, language)
    place = min(place, len(spans) - 1)
    links = tokens.among(words(language.connectives, language.contrast))
    chosen = np.flatnonzero(tokens.clause == tokens.clause[place])
    sentence = np.flatnonzero(tokens.sentence == tokens.sentence[place])
    if (~links[chosen]).sum() < _SHORTEST and len(sentence) <= 25 and not tokens.conceded[sentence].any():
        chosen = sentence
    chosen = chosen[1:] if links[chosen[0]] and len(chosen) > 1 else chosen
    start, ends = spans[chosen[0], 0], spans[chosen, 1]
    end = ends[ends <= start + LONGEST].max(initial=min(ends[0], start + LONGEST))
    return text[start:end].rstrip(",;:-")

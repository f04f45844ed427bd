"""What the model has learned about words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora.errors import InputError, check_top
from corpora.language import JOINER, words
from corpora.messages import Command, Parameter
from opinion.answers.answer import Answer
from opinion.answers.product_lookup import Catalogue
from opinion.meaning.lexicon import SETTLED, Lexicon
from opinion.polarity.scorer import Scorer
from opinion.polarity.terms import NO_WORD, term_of
from opinion.text.names import word_list
from opinion.text.tokens import split_words

NEAREST = 6


@dataclass(frozen=True)
class WordQuery:
    """What do these words weigh or, given none, which are the strongest of each side?"""

    words: str | Sequence[str] = ()
    category: str | None = None
    top: int = 15


def answer(question: WordQuery, catalogue: Catalogue, lexicon: Lexicon) -> Answer:
    scorer, chosen = lexicon.scorer, word_list(question.words)
    column = scorer.column(catalogue.category(question.category))
    if not chosen:
        strongest = _strongest(scorer, column, check_top(question.top))
        return Answer(_table([_row(scorer, term, column) for term in strongest]))
    terms = [_term(lexicon, text) for text in chosen]
    rows = [
        _row(scorer, term, column) if term >= 0 else (text, None, 0.0, 0)
        for text, term in zip(chosen, terms, strict=True)
    ]
    return Answer(_table(rows).assign(nearest=[_nearest(lexicon, term) for term in terms]))


def _strongest(scorer: Scorer, column: int, top: int) -> list[int]:
    tag, weight = scorer.tags[:, column], scorer.weights[: scorer.vocabulary.terms, column]
    opinionated = (scorer.opinions[:, column] != 0) & (scorer.counts > 0)
    force = weight * scorer.counts / (scorer.counts + SETTLED)  # rare words say little
    order = np.argsort(-np.abs(force), kind="stable")
    sides = (order[(opinionated & (tag == side) & (weight * side > 0))[order]] for side in (1, -1))
    return [term for side in sides for term in side[:top]]


def _row(scorer: Scorer, term: int, column: int) -> tuple[str, int | None, float, int]:
    tag, weight = scorer.tags[term, column], scorer.weights[term, column]
    return scorer.vocabulary.name(term), tag or None, weight, scorer.counts[term]


def _table(rows: list[tuple[str, int | None, float, int]]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=["word", "tag", "weight", "count"])
    return table.astype({"tag": "Int64", "weight": float, "count": int})


def _term(lexicon: Lexicon, text: str) -> int:
    said = split_words(text.replace(JOINER, " "), lexicon.language, digits=True)
    numbers = lexicon.vocabulary.number
    if JOINER.join(said) in lexicon.language.phrases:
        return term_of(numbers[JOINER.join(said)])
    negated = len(said) > 1 and said[0] in words(lexicon.language.negators, "not")
    word = JOINER.join(said[negated:])
    if JOINER in word and word not in numbers:
        explain = Command("score", (Parameter("explain", True),))
        raise InputError(
            "{!r} is no phrase that the model knows. See its parts with {}.", text, explain
        )
    return term_of(numbers.get(word, NO_WORD), negated)


def _nearest(lexicon: Lexicon, term: int) -> list[str]:
    terms, vectors = lexicon.space.terms, lexicon.space.vectors
    if term not in terms:
        return []
    order = np.argsort(-(vectors @ vectors[np.searchsorted(terms, term)]), kind="stable")
    return [lexicon.vocabulary.name(other) for other in terms[order[1 : NEAREST + 1]]]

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
from opinion.polarity.scorer import Scorer
from opinion.polarity.terms import NO_WORD, term_of
from opinion.storage.language_store import Languages
from opinion.text.names import word_list
from opinion.text.tokens import split_words
from opinion.words.lexicon import FEWEST_USES, Lexicon

NEAREST = 6  # neighbours shown for a word, to fit in one cell


@dataclass(frozen=True)
class WordQuery:
    """What do these words weigh or, given none, which are the strongest of each side?"""

    words: str | Sequence[str] = ()
    category: str | None = None
    top: int = 15
    language: str | None = None  # by default the main one, or the one that uses a word most


def answer(question: WordQuery, catalogue: Catalogue, languages: Languages) -> Answer:
    chosen = word_list(question.words)
    category = catalogue.category(question.category)
    lexicons = _lexicons(question.language, languages)
    if not chosen:
        scorer = lexicons[0].scorer
        strongest = _strongest(scorer, scorer.column(category), check_top(question.top))
        return Answer(_table([_row(scorer, term, scorer.column(category)) for term in strongest]))
    rows, nearest = [], []
    for text in chosen:
        lexicon, term = _most_used(text, lexicons)
        scorer = lexicon.scorer
        is_known = term >= 0
        rows.append(_row(scorer, term, scorer.column(category)) if is_known else (text, None, 0, 0))
        nearest.append(_nearest(lexicon, term))
    return Answer(_table(rows).assign(nearest=nearest))


def _lexicons(name: str | None, languages: Languages) -> list[Lexicon]:
    if name is None:
        return [one.lexicon for one in languages.learned]
    for one in languages.all:
        if name.casefold() in (one.entry.name.casefold(), one.tokeniser.language.code):
            return [one.lexicon]
    raise InputError("This model has no reviews in {!r}. It has {}.", name, list(languages.by_name))


def _most_used(text: str, lexicons: list[Lexicon]) -> tuple[Lexicon, int]:
    found = [(one, term) for one in lexicons if (term := _term(one, text)) is not None]
    if not found:
        template = "{!r} is no phrase that the model knows. See its parts with {}."
        raise InputError(template, text, Command("score", (Parameter("explain", True),)))
    return max(found, key=lambda own: own[0].scorer.counts[own[1]] if own[1] >= 0 else -1)


def _strongest(scorer: Scorer, column: int, top: int) -> list[int]:
    tag, weight = scorer.tags[:, column], scorer.weights[: scorer.vocabulary.terms, column]
    uses = scorer.counts if scorer.trained else scorer.counts + 1
    opinionated = (scorer.opinions[:, column] != 0) & (uses > 0)
    shrunk = weight * uses / (uses + FEWEST_USES)  # rare words say little
    order = np.argsort(-np.abs(shrunk), kind="stable")
    sides = (order[(opinionated & (tag == side) & (weight * side > 0))[order]] for side in (1, -1))
    return [term for side in sides for term in side[:top]]


def _row(scorer: Scorer, term: int, column: int) -> tuple[str, int | None, float, int]:
    tag, weight = scorer.tags[term, column], scorer.weights[term, column]
    return scorer.vocabulary.name(term), tag or None, weight, scorer.counts[term]


def _table(rows: list[tuple[str, int | None, float, int]]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=["word", "tag", "weight", "count"])
    return table.astype({"tag": "Int64", "weight": float, "count": int})


def _term(lexicon: Lexicon, text: str) -> int | None:
    """None for several words that are no phrase of this language."""
    typed = split_words(text.replace(JOINER, " "), lexicon.language, digits=True)
    numbers = lexicon.vocabulary.number
    if JOINER.join(typed) in lexicon.language.phrases:
        return term_of(numbers[JOINER.join(typed)])
    negated = len(typed) > 1 and typed[0] in words(lexicon.language.negators, "not")
    word = JOINER.join(typed[1:] if negated else typed)
    if JOINER in word and word not in numbers:
        return None
    return term_of(numbers.get(word, NO_WORD), negated)


def _nearest(lexicon: Lexicon, term: int) -> list[str]:
    terms, vectors = lexicon.space.terms, lexicon.space.vectors
    if term not in terms:
        return []
    order = np.argsort(-(vectors @ vectors[np.searchsorted(terms, term)]), kind="stable")
    return [lexicon.vocabulary.name(other) for other in terms[order[1 : NEAREST + 1]]]

"""Telling when a word is not the thing asked for: another part of speech, a term, or a name.

All of it rests on WordNet, and so on English.
"""

from collections.abc import Callable
from itertools import starmap

import numpy as np
import pandas as pd

from corpora.language import words
from opinion.arrays import Array
from opinion.meaning import word_families
from opinion.meaning.lexicon import Lexicon
from opinion.reasons.mentions import EDGE

MOSTLY = 0.5
AS_NOUN = 0.02  # of an adjective's uses are like "the safe", if it is a noun here too
OWN_NAME, FEWEST_NAMINGS = 0.9, 5  # a name that one product's reviews use so much is the product's


def in_other_sense(
    found: pd.DataFrame,
    own: frozenset[str],
    lexicon: Lexicon,
    title: Callable[[int], list[str]],
) -> Array:
    """Whether each mention, with its `product`, is in a name or a term.

    A neighbour among the need's `own` words is welcome.
    """
    return (
        _in_other_term(found, "before", own, lexicon)
        | _in_other_term(found, "after", own, lexicon)
        | _names_its_product(found, own, lexicon, title)
    )


def is_among(neighbours: pd.Series, chosen: frozenset[str], lexicon: Lexicon) -> Array:
    number = lexicon.vocabulary.number
    return neighbours.isin([number[word] for word in chosen if word in number]).to_numpy()


def in_other_part(found: pd.DataFrame, asked: str, lexicon: Lexicon) -> Array:
    """In "a safe" there is no quality, and in "to park" no place."""
    language, before = lexicon.language, found["before"]
    if lexicon.describes(asked):
        after_article = is_among(before, words(language.articles), lexicon) & found["last"]
        nouns = after_article.groupby(found["word"], observed=True).mean() > AS_NOUN
        twins = list(filter(word_families.can_be_thing, nouns.index[nouns]))
        noun = found["word"].isin(twins).to_numpy() & found["last"].to_numpy()
        known = {lexicon.vocabulary.words[n] for n in before[noun].unique() if n >= 0}
        things = frozenset(filter(word_families.is_thing, known - language.small_words))
        opening = words(language.articles, language.indefinites, language.lacking)
        return noun & is_among(before, opening | things, lexicon)
    if not word_families.is_thing(asked):
        return np.zeros(len(found), bool)
    twins = [w for w in found["word"].cat.categories if word_families.is_often(w, "v")]
    verb = is_among(before, words(language.before_verbs), lexicon)
    return found["word"].isin(twins).to_numpy() & verb


def _in_other_term(found: pd.DataFrame, side: str, own: frozenset[str], lexicon: Lexicon) -> Array:
    """By the neighbour on one side: a "hot dog" is no dog, and the "Park Hotel" no park."""
    groups = found.groupby(["word", side], observed=True)

    def is_other(word: str, number: int, in_name: float) -> bool:
        neighbour = lexicon.vocabulary.words[number] if number >= 0 else ""
        if number == EDGE or neighbour in own or neighbour in lexicon.language.small_words:
            return False
        pair = (neighbour, word) if side == "before" else (word, neighbour)
        if neighbour and word_families.is_term(pair):
            return word_families.changes_meaning(pair, word)
        return side == "after" and in_name > MOSTLY and word_families.is_common_word(word)

    other = list(starmap(is_other, groups["name_goes_on"].mean().reset_index().to_numpy()))
    return np.array(other, bool)[groups.ngroup().to_numpy()]


def _names_its_product(
    found: pd.DataFrame, own: frozenset[str], lexicon: Lexicon, title: Callable[[int], list[str]]
) -> Array:
    """Where a product's reviews mostly capitalise a word, and it is in its title or its name."""
    common = [word for word in found["word"].cat.categories if word_families.is_common_word(word)]
    name = found["name"] & found["word"].isin(common) & ~is_among(found["before"], own, lexicon)
    mostly = name.groupby([found["word"], found["product"]], observed=True).transform("mean")
    named = found[name & (mostly > MOSTLY)]
    cells = named.groupby(["word", "product"], observed=True)
    titled = [word in title(product) for word, product in cells.size().index]

    def uses(table: pd.DataFrame, *keys: str) -> pd.Series:
        return table.groupby(["word", "before", *keys], observed=True)["row"].transform("size")

    here, anywhere = uses(named, "product"), uses(found[name])[named.index]
    only_here = (here >= FEWEST_NAMINGS) & (here >= OWN_NAME * anywhere)
    return found.index.isin(named.index[np.array(titled, bool)[cells.ngroup()] | only_here])

"""Telling when a word is not the thing asked for: another part of speech, a term, or a name.

All of it rests on WordNet, so it is called only for a language that has that dictionary.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from corpora.language import words
from opinion.arrays import Array, sort_key
from opinion.evidence.mentions import EDGE
from opinion.words import word_families
from opinion.words.lexicon import Lexicon

CAPITALISED_SHARE = 0.5  # of a word's uses; where more have a capital, it is a name
AS_NOUN = 0.02  # of an adjective's uses are like "the safe", if it is a noun here too
OWN_NAME_SHARE = 0.9  # of a name's uses; if one product's reviews have so many, it is the product's
FEWEST_NAMINGS = 5  # uses there, since a share of fewer says little


def in_other_sense(
    found: pd.DataFrame,
    own: frozenset[str],
    lexicon: Lexicon,
    title: Callable[[int], list[str]],
) -> Array:
    """Whether each mention, with its `product`, is in a name or a term.

    A neighbour among the need's `own` words is welcome.
    """
    return in_a_term(found, own, lexicon) | _names_its_product(found, own, lexicon, title)


def in_a_term(found: pd.DataFrame, own: frozenset[str], lexicon: Lexicon) -> Array:
    before, after = (_in_other_term(found, side, own, lexicon) for side in ("before", "after"))
    return before | after


def is_among(neighbours: pd.Series, chosen: frozenset[str], lexicon: Lexicon) -> Array:
    number = lexicon.vocabulary.number
    return np.isin(neighbours.to_numpy(), [number[word] for word in chosen if word in number])


def in_other_part(found: pd.DataFrame, asked: str, lexicon: Lexicon) -> Array:
    """Whether each mention is in another part of speech than the word that was asked for."""
    if lexicon.describes(asked):
        return _used_as_noun(found, lexicon)
    if word_families.is_thing(asked):
        return _used_as_verb(found, lexicon)
    return np.zeros(len(found), bool)


def _used_as_noun(found: pd.DataFrame, lexicon: Lexicon) -> Array:
    """In "a safe" and "room safe" there is no quality."""
    language, before = lexicon.language, found["before"]
    after_article = is_among(before, words(language.articles), lexicon) & found["last"]
    often = after_article.groupby(found["word"], observed=True).mean() > AS_NOUN
    nouns = list(filter(word_families.can_be_thing, often.index[often]))
    maybe = found["word"].isin(nouns).to_numpy() & found["last"].to_numpy()
    neighbours = {lexicon.vocabulary.words[n] for n in before[maybe].unique() if n >= 0}
    things = frozenset(filter(word_families.is_thing, neighbours - language.stop_words))
    determiners = words(language.articles, language.indefinites, language.lacking)
    return maybe & is_among(before, determiners | things, lexicon)


def _used_as_verb(found: pd.DataFrame, lexicon: Lexicon) -> Array:
    """In "to park" there is no place."""
    verbs = [word for word in found["word"].cat.categories if word_families.is_often(word, "v")]
    after_marker = is_among(found["before"], words(lexicon.language.before_verbs), lexicon)
    return found["word"].isin(verbs).to_numpy() & after_marker


def _in_other_term(found: pd.DataFrame, side: str, own: frozenset[str], lexicon: Lexicon) -> Array:
    """By the neighbour on one side: a "hot dog" is no dog, and the "Park Hotel" no park."""
    spelled, code = found["word"].cat.categories.tolist(), found["word"].cat.codes.to_numpy()
    beside, stop_words = found[side].to_numpy(), lexicon.language.stop_words
    pair_of, in_name = _shares(found["name_goes_on"].to_numpy(), code, beside - EDGE)

    def is_other(word: str, number: int, in_name: float) -> bool:
        neighbour = lexicon.vocabulary.words[number] if number >= 0 else ""
        if number == EDGE or neighbour in own or neighbour in stop_words:
            return False
        pair = (neighbour, word) if side == "before" else (word, neighbour)
        if neighbour and word_families.is_term(pair):
            return word_families.changes_meaning(pair, word)
        return (
            side == "after" and in_name > CAPITALISED_SHARE and word_families.is_common_word(word)
        )

    # Each distinct pair is looked up once, by one of its rows.
    row = np.zeros(len(in_name), int)
    row[pair_of] = np.arange(len(pair_of))
    other = map(is_other, [spelled[at] for at in code[row]], beside[row].tolist(), in_name.tolist())
    return np.array(list(other), bool)[pair_of]


def _names_its_product(
    found: pd.DataFrame, own: frozenset[str], lexicon: Lexicon, title: Callable[[int], list[str]]
) -> Array:
    """Where a product's reviews mostly capitalise a word, and it is in its title or its name."""
    spelled, code = found["word"].cat.categories.tolist(), found["word"].cat.codes.to_numpy()
    common = np.array(list(map(word_families.is_common_word, spelled)), bool)
    name = found["name"].to_numpy() & common[code] & ~is_among(found["before"], own, lexicon)
    product, before = found["product"].to_numpy(), found["before"].to_numpy() - EDGE
    cell, capitalised = _shares(name, code, product)
    named = name & (capitalised[cell] > CAPITALISED_SHARE)

    def uses(among: Array, *keys: Array) -> Array:
        """For each named one, how many have its word, the word before it, and its `keys`."""
        group = pd.factorize(sort_key(code, before, *keys))[0]
        return np.bincount(group, among)[group][named]

    here, anywhere = uses(named, product), uses(name)
    in_title = cache(lambda word, number: spelled[word] in title(number))
    titled = np.array(list(map(in_title, code[named].tolist(), product[named].tolist())), bool)
    named[named] = titled | ((here >= FEWEST_NAMINGS) & (here >= OWN_NAME_SHARE * anywhere))
    return named


def _shares(flags: Array, *keys: Array) -> tuple[Array, Array]:
    """Each row's group, and by group the share of its rows that are flagged."""
    group = pd.factorize(sort_key(*keys))[0]
    return group, np.bincount(group, flags) / np.bincount(group)

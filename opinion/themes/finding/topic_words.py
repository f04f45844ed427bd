"""Topic words: those that can say what a passage is about, and so stand in a name."""

import numpy as np
import pandas as pd

from corpora import wordnet
from corpora.language import Language, words
from opinion.arrays import Array
from opinion.text.names import inflections
from opinion.text.tokens import Tokens, contentless, split_words, topicless
from opinion.words import word_families
from opinion.words.word_relations import lemmas, senses

FEWEST_USES = 3  # fewer could be in no name
LEAST_FREQUENCY = 4e-6  # of all words; in a large sample, a rarer one is not worth looking up
ABBREVIATION = 2  # letters; WordNet has a noun for nearly any two, as for "pm"
FIRST_IDEOGRAPH = "\u3400"  # from here on, one character can be a word
IN_TITLE = 0.3  # of a word's uses, in reviews of products that it names, makes it a title word
CAPITALISED = 0.8  # of its uses, for a name that is in no title
# A word is the product itself if "this X" reaches these shares of "the X", of X and of the reviews.
THIS_PER_THE = 0.3
THIS_PER_USE = 0.1
THIS_PER_REVIEW = 0.01
UNKNOWN_NOUN = 0.08  # of its uses follow an article, for a word that WordNet lacks to be a noun
VERB_AS_NOUN = 0.5  # the same, for a word that WordNet knows mostly as a verb
# Parts of speech, by WordNet's letters.
_NOUN = "n"
_VERB = "v"
_ADJECTIVE = "a"
_ADVERB = "r"
_OTHER = ""
_MEASURES = ("noun.quantity", "noun.time")  # WordNet's fields for "pint" and "minutes"


def find_topic_words(tokens: Tokens, sample: pd.DataFrame, language: Language) -> pd.DataFrame:
    """For each word of the vocabulary: whether it is a `topic`, and a `noun` that names one.

    A word `in_title` names some product, as "caramel" does. Brands, adverbs, bare verdicts and
    the product itself are no topics. `sample` has each review's `product_title` and `category`.
    """
    spelled = pd.Series(list(tokens.vocabulary), dtype=object)  # Arrow's `isin` is slow on lists
    uses = _count(tokens, tokens.word >= 0)
    in_title = _uses_in_titles(tokens, sample, language) > IN_TITLE * uses
    named = in_title | (_count(tokens, tokens.capitalised) > CAPITALISED * uses)
    letter = (spelled.str.len() == 1) & (spelled < FIRST_IDEOGRAPH)
    usable = (
        (uses >= max(FEWEST_USES, LEAST_FREQUENCY * uses.sum())) & spelled.str.isalpha() & ~letter
    )
    table = pd.DataFrame({"word": spelled, "named": named, "itself": _is_itself(tokens, language)})
    table["definite"] = _count(tokens, _after(tokens, language.articles)) / np.maximum(uses, 1)
    table = _with_grammar(table[usable & ~spelled.isin(topicless(language))], language)
    names_product = table["itself"] & (table["part"] != _ADJECTIVE)
    itself = names_product.groupby(table["lemma"]).transform("any")  # "hotels" goes with "hotel"
    topic = ~itself & ~table["named"] & (table["part"] != _ADVERB)
    flags = pd.DataFrame({"topic": topic, "noun": topic & (table["part"] == _NOUN)})
    return flags.reindex(spelled.index, fill_value=False).assign(word=spelled, in_title=in_title)


def _with_grammar(table: pd.DataFrame, language: Language) -> pd.DataFrame:
    """With each one's `lemma` and `part` of speech, and without other forms of topicless words."""
    if not language.resources.dictionary:
        # What doesn't judge is a noun, if it takes such articles as there are.
        judges = table["word"].isin([*language.prior, *words(language.essentials)])
        noun = ~judges & ((table["definite"] >= UNKNOWN_NOUN) | (not language.articles))
        return table.assign(lemma=table["word"], part=np.where(noun, _NOUN, _OTHER))
    barred = topicless(language)
    table = table[
        np.array([barred.isdisjoint(lemmas(w, _NOUN + _VERB)) for w in table["word"]], bool)
    ]
    return table.assign(
        lemma=[min(lemmas(word, _NOUN), key=len, default=word) for word in table["word"]],
        part=pd.array(list(map(_part, table["word"], table["definite"])), "str"),
        named=table["named"] & ~table["word"].map(word_families.is_common_word).astype(bool),
    )


def _part(word: str, definite: float) -> str:
    """`definite` is the share of its uses that follow an article."""
    part = word_families.main_part(word)
    if not part or len(word) <= ABBREVIATION:
        return _NOUN if definite >= UNKNOWN_NOUN else _OTHER
    if part == _VERB and word_families.is_adjective(word):
        return _ADJECTIVE
    if part == _ADVERB and word_families.is_often(word, _ADJECTIVE):
        return _ADJECTIVE
    # WordNet counts every use of "park" toward "parking", which is a noun in its own right.
    gerund = word.endswith("ing") and any(sense.uses for sense in wordnet.senses(word, _NOUN))
    also_noun = gerund or definite >= VERB_AS_NOUN or word_families.is_often(word, _NOUN)
    if part == _NOUN or (part == _VERB and also_noun):
        is_measure = any(sense.field in _MEASURES for sense in senses(word, 1, _NOUN))
        return _OTHER if is_measure else _NOUN
    return part


def _uses_in_titles(tokens: Tokens, sample: pd.DataFrame, language: Language) -> Array:
    """Each word's uses in the reviews of products or categories that are named after it."""
    label, labels = (sample["product_title"] + " " + sample["category"]).factorize()
    size = len(tokens.vocabulary)
    # Each pair of a title and a word is one number.
    holds = [
        at * size + tokens.vocabulary[form]
        for at, text in enumerate(labels)
        for word in split_words(text, language)
        for form in inflections(word)
        if form in tokens.vocabulary
    ]
    pairs = pd.Series(label[tokens.review].astype(np.int64) * size + tokens.word)
    return _count(tokens, pairs.isin(holds).to_numpy())


def _is_itself(tokens: Tokens, language: Language) -> Array:
    """By word, whether it is what reviewers call the product: "this hotel", "this ice cream"."""
    content = ~tokens.among(contentless(language))
    continues = np.roll(tokens.clause, 1) == tokens.clause

    def introduced(listed: str) -> Array:
        """By word, its uses as one of the two content words right after a listed one."""
        first = _after(tokens, listed) & content
        return _count(tokens, first | (np.roll(first, 1) & continues & content))

    this = introduced(language.demonstratives)
    return (
        (this > THIS_PER_THE * introduced(language.articles))
        & (this > THIS_PER_USE * _count(tokens, content))
        & (this >= max(THIS_PER_REVIEW * tokens.reviews, FEWEST_USES))
    )


def _after(tokens: Tokens, listed: str) -> Array:
    """By token, whether it follows one of these words in its clause."""
    return np.roll(tokens.among(words(listed)), 1) & (np.roll(tokens.clause, 1) == tokens.clause)


def _count(tokens: Tokens, marked: Array) -> Array:
    return np.bincount(tokens.word[marked], minlength=len(tokens.vocabulary))

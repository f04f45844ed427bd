"""Topic words: those that say what a passage is about, and how much each of them says."""

import numpy as np
import pandas as pd

from corpora import wordnet
from corpora.language import Language, words
from opinion.arrays import Array
from opinion.meaning import word_families
from opinion.meaning.lexicon import Lexicon
from opinion.meaning.static_vectors import is_whole
from opinion.meaning.word_families import is_common_word
from opinion.meaning.word_relations import derived, lemmas, spell
from opinion.text.names import inflections
from opinion.text.tokens import Tokens, contentless, split_words

MOST_WORDS, FEWEST_USES = 6_000, 2
HALF_WEIGHT = 2e-3  # the frequency at which a word weighs half
HALF_USES = 2  # a word that is used so seldom weighs half, for it may be a slip
# Things say more of a topic than qualities do, and those more than deeds. "" is for unknown words.
BY_PART = {"n": 1.0, "a": 0.7, "v": 0.5, "r": 0.1, "": 0.8}
HEADING = 0.3  # of the mean weight, for a word as common as a hotel's "room"
VAGUE = 0.35  # of its weight, for a word such as "broke", so that what broke decides
NAME = 0.1  # of its weight, for a name, or for the product itself

ROOT = 4  # letters
FIRST_IDEOGRAPH = "\u3400"  # from here on, one character can be a word
IN_TITLE = 0.3  # of a word's uses, in reviews of products that it names, makes it a title word
CAPITALISED = 0.8  # of its uses, for a name that is in no title
# A word is the product itself if "this X" reaches these shares of "the X", of X and of the reviews.
THIS_PER_THE, THIS_PER_USE, THIS_PER_REVIEW, FEWEST_THIS = 0.3, 0.1, 0.01, 3


def find_topic_words(tokens: Tokens, sample: pd.DataFrame, lexicon: Lexicon) -> pd.DataFrame:
    """By word, the commonest first: `lemma`, `part` of speech, `uses`, `weight` and flags.

    A word `in_title` names some product, as "caramel" does. One that is `telling` is no brand or
    adverb, and one that is also `specific` is no heading, so it can be a theme by itself.
    `sample` has each review's `product_title` and `category`.
    """
    table = pd.DataFrame(
        {"word": list(tokens.vocabulary), "uses": _count(tokens, tokens.word >= 0)}
    )
    capitalised = _count(tokens, tokens.capitalised) > CAPITALISED * table["uses"]
    titled = _uses_in_titles(tokens, sample, lexicon.language) > IN_TITLE * table["uses"]
    table = table.assign(
        in_title=titled, named=titled | capitalised, itself=_is_itself(tokens, lexicon.language)
    )
    table = _with_grammar(_candidates(table, lexicon.language), lexicon)

    itself = (table["itself"] & (table["part"] != "a")).groupby(table["lemma"]).transform("any")
    named = table.index[table["named"]]
    proper = table.index.isin([w for w in named if not (lexicon.english and is_common_word(w))])
    # With the uses in training, so that a small update on one subject doesn't make it commonplace.
    trained = pd.Series(lexicon.counts, lexicon.vocabulary.words)
    uses = table["uses"] + trained.reindex(table.index, fill_value=0)
    uses = uses.groupby(table["lemma"]).transform("sum")
    weight = HALF_WEIGHT / (HALF_WEIGHT + uses / (len(tokens.word) + trained.sum()))
    heading = weight < HEADING * (weight @ table["uses"]) / max(table["uses"].sum(), 1)
    telling = ~(itself | proper) & (table["part"] != "r")
    failing = words(lexicon.language.failing)
    vague = table.index.isin(failing) | table["lemma"].isin(failing)
    weight *= np.where(vague, VAGUE, 1)
    weight *= table["uses"] / (table["uses"] + HALF_USES)
    nuisance = table["lemma"].isin(
        words(lexicon.language.nuisances)
    )  # "wait" is a topic, if a verb
    weight *= table["part"].map(BY_PART).astype(float).mask(nuisance & (table["part"] == "v"), 1)
    return table.drop(columns=["named", "itself"]).assign(
        weight=(weight * np.where(itself | proper, NAME, 1)).round(4),
        telling=telling,
        specific=telling & (vague | ~heading),
        vague=vague,
    )


def _candidates(table: pd.DataFrame, language: Language) -> pd.DataFrame:
    table = table[(table["uses"] >= FEWEST_USES) & ~table["word"].isin(topicless(language))]
    letter = (table["word"].str.len() == 1) & (table["word"] < FIRST_IDEOGRAPH)
    table = table[table["word"].str.isalpha() & ~letter]
    ordered = table.sort_values(["uses", "word"], ascending=[False, True])
    return ordered.head(MOST_WORDS).set_index("word")


def topicless(language: Language) -> frozenset[str]:
    """A language without a list of chatter has only its seeds to tell a bare verdict by."""
    chatter = words(language.chatter) or language.seeds.keys()
    vague = words(language.filler, language.verdicts)
    if not language.english:  # English has WordNet to tell an adverb by, and more of these listed
        vague |= words(language.praises, language.intensifiers, language.softeners)
    return contentless(language) | vague | chatter


def _with_grammar(table: pd.DataFrame, lexicon: Lexicon) -> pd.DataFrame:
    """With what the dictionary says of each, and without the other forms of topicless words."""
    if not lexicon.english:
        return table.assign(lemma=table.index, part="", thing=False, adjective=False)
    parts = list(map(_part, table.index))
    lemma = list(map(_lemma, table.index, parts))
    barred = topicless(lexicon.language)
    kept = [barred.isdisjoint(lemmas(word, "nv")) for word in table.index]
    table = table.assign(lemma=lemma, part=parts)[np.array(kept, bool)]
    nouns = table.index[table["part"] == "n"]
    adjective = np.array([word_families.main_part(word) in "ar" for word in table.index], bool) & (
        table["part"] == "a"
    )
    return table.assign(
        adjective=adjective, thing=table.index.isin([*filter(word_families.can_be_thing, nouns)])
    )


def _lemma(word: str, part: str) -> str:
    """Or its root, if the static vectors know the word only in pieces: "noise" for "noisy"."""
    lemma = min(lemmas(word, part), key=len, default=word)
    if (part != "a" and not word.endswith(("ing", "ness"))) or is_whole(lemma):
        return lemma
    family = [*lemmas(word, "v"), *map(spell, derived(lemma, 1, part))]
    if word.endswith("liness"):  # WordNet leads from cleanliness to cleanly, and stops there
        family.append(word.removesuffix("liness"))
    roots = (one for one in family if one[:ROOT] == word[:ROOT] and len(one) <= len(word))
    return min(filter(is_whole, roots), key=len, default=lemma)


def _part(word: str) -> str:
    part = word_families.main_part(word)
    if (part == "v" and word_families.is_adjective(word)) or (
        part == "r" and word_families.is_often(word, "a")
    ):
        return "a"
    # WordNet counts every use of "park" toward "parking", which is a noun in its own right.
    gerund = word.endswith("ing") and any(sense.uses for sense in wordnet.senses(word, "n"))
    return "n" if part == "v" and (gerund or word_families.is_often(word, "n")) else part


def _uses_in_titles(tokens: Tokens, sample: pd.DataFrame, language: Language) -> Array:
    """Each word's uses in the reviews of products or categories that are named after it."""
    label, labels = (sample["product_title"] + " " + sample["category"]).factorize()
    size = len(tokens.vocabulary)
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
        first = np.roll(tokens.among(words(listed)), 1) & continues & content
        return _count(tokens, first | (np.roll(first, 1) & continues & content))

    this = introduced(language.demonstratives)
    return (
        (this > THIS_PER_THE * introduced(language.articles))
        & (this > THIS_PER_USE * _count(tokens, content))
        & (this >= max(THIS_PER_REVIEW * tokens.reviews, FEWEST_THIS))
    )


def _count(tokens: Tokens, marked: Array) -> Array:
    return np.bincount(tokens.word[marked], minlength=len(tokens.vocabulary))

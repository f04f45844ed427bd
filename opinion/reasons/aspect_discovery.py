"""Finding aspects: the nouns that reviewers pass judgement on, grouped by their vectors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from corpora.language import words
from opinion.arrays import Array
from opinion.meaning.lexicon import OPINION_PRIOR, Lexicon
from opinion.meaning.thesaurus import Thesaurus
from opinion.polarity.prior import own_words
from opinion.polarity.terms import word_of
from opinion.reasons.aspects import Aspects
from opinion.settings import Settings
from opinion.text.tokens import Tokens, contentless, split_words

# Candidates: the words that are most often judged, as in "the battery is".
CANDIDATES, FEWEST_JUDGEMENTS = 400, 2
USES_PER_JUDGEMENT = 150  # a word that is judged more seldom than this is judged by accident
SHORTEST = 3  # letters
ITSELF = 0.45  # "this X" per "the X", above which X is the product itself
NAME_SHARE = 0.3  # of a word's uses, in reviews of products that it names, makes it a name

# Grouping by vectors.
JOINS = 0.62  # the cosine at which a word that is judged far less than an aspect's head joins it
MERGES = 0.7  # the same for a word that is judged nearly as much
NEARLY_AS_MUCH = 0.25

# Each category's own.
PER_CATEGORY = 12
CATEGORY_REVIEWS = 15  # a smaller category takes the aspects of the whole corpus
FEWEST_USES = 3
STRAY = 3  # times fewer uses than its size predicts: the word belongs to another category

# A name takes a modifier, as "front desk" does.
MODIFIED_SHARE = 0.6  # of the head word's uses follow some modifier
ONE_IN, FEWEST_MODIFIED = 7, 5  # and the commonest stands before one use in so many, and so often


def discover(lexicon: Lexicon, tokens: Tokens, sample: pd.DataFrame, settings: Settings) -> Aspects:
    """`sample` has the `category` and `product_title` of each review in `tokens`."""
    word = word_of(lexicon.vocabulary.terms_of(tokens))
    judged = _how_often_judged(lexicon, tokens, word) * _can_be_aspect(lexicon, settings)
    ranked = np.argsort(-judged, kind="stable")[:CANDIDATES]
    candidates = [w for w in ranked if judged[w] >= FEWEST_JUDGEMENTS]
    names = _product_names(lexicon, tokens, word, candidates, sample)
    groups = _group(lexicon, [w for w in candidates if w not in names], judged)
    by_category = _by_category(_uses(lexicon, tokens, word, groups, judged, sample), sample)

    chosen = sorted({number for listed in by_category.values() for number in listed})
    titles = {number: _title(lexicon, word, groups[number][0]) for number in chosen}
    members = {titles[n]: [lexicon.vocabulary.words[w] for w in groups[n]] for n in chosen}
    named = {category: [titles[n] for n in listed] for category, listed in by_category.items()}
    return _with_own(Aspects(members, named), lexicon, settings.aspects, len(sample))


def _uses(
    lexicon: Lexicon,
    tokens: Tokens,
    word: Array,
    groups: list[list[int]],
    judged: Array,
    sample: pd.DataFrame,
) -> pd.DataFrame:
    """A row for each use of a group's word, weighed by how often that word is judged."""
    aspect_of = np.full(len(judged) + 1, -1)  # the last place serves the unknown words
    for number, group in enumerate(groups):
        aspect_of[group] = number
    at = np.flatnonzero(aspect_of[word] >= 0)
    return pd.DataFrame(
        {
            "category": sample["category"].to_numpy()[tokens.review[at]],
            "aspect": aspect_of[word[at]],
            "weight": judged[word[at]] / lexicon.counts[word[at]],
        }
    )


def _by_category(uses: pd.DataFrame, sample: pd.DataFrame) -> dict[str, list[int]]:
    """The weightiest groups of each category, and under "" those of the whole corpus."""
    sizes = sample["category"].value_counts()
    scopes = {c: own for c, own in uses.groupby("category") if sizes[c] >= CATEGORY_REVIEWS}
    everywhere, by_category = uses["aspect"].value_counts(), {}
    for category, used in (scopes | {"": uses}).items():
        totals = used.groupby("aspect")["weight"].agg(["sum", "size"])
        expected = everywhere[totals.index] * (sizes[category] / len(sample) if category else 1)
        at_home = totals["size"] >= np.maximum(expected / STRAY, FEWEST_USES)
        by_category[category] = list(totals[at_home].nlargest(PER_CATEGORY, "sum").index)
    return by_category


def _with_own(found: Aspects, lexicon: Lexicon, entries: Sequence[str], reviews: int) -> Aspects:
    """Put the user's aspects first. "name" covers what a need would; "name=a b", just those."""
    if not entries:
        return found
    own: dict[str, list[str]] = {}
    taken: set[str] = set()
    uses = pd.Series(lexicon.counts, lexicon.vocabulary.words)[lexicon.content]
    thesaurus = Thesaurus(lexicon, uses, reviews)
    for entry in entries:
        name, _, listed = map(str.strip, entry.partition("="))
        if listed:
            said = split_words(f"{name} {listed}" if " " not in name else listed, lexicon.language)
            spelled = [form for word in said for form in thesaurus.forms(word)]
        else:
            spelled = _covered(name, thesaurus)
        own[name] = [word for word in dict.fromkeys(spelled) if word not in taken]
        taken.update(own[name])
    rest = {
        name: [word for word in members if word not in taken]
        for name, members in found.members.items()
        if members[0] not in taken and name not in own
    }
    by_category = {
        c: [*own, *(n for n in names if n in rest)] for c, names in found.by_category.items()
    }
    return Aspects(own | rest, by_category)


def _covered(name: str, thesaurus: Thesaurus) -> list[str]:
    """An aspect is a set of words, so the rarest word of a phrase stands for it."""
    language = thesaurus.language
    said = [word for word in split_words(name, language) if word not in contentless(language)]
    topics = [word for word in said if word not in language.seeds] or said
    covers = [list(thesaurus.cover(thesaurus.respelled(word))) for word in topics]
    return min(covers, key=lambda cover: thesaurus.uses[cover].sum(), default=[])


def _how_often_judged(lexicon: Lexicon, tokens: Tokens, word: Array) -> Array:
    """Each word's uses as in "the X is" or "the front X is"; 0 if its uses show it is no aspect."""
    language, vocabulary = lexicon.language, lexicon.vocabulary.words

    def count(where: Array) -> Array:
        return np.bincount(word[where & (word >= 0)], minlength=len(vocabulary))

    def after(marked: Array) -> Array:
        return np.roll(marked, 1) & (np.roll(tokens.clause, 1) == tokens.clause)

    def introduced(listed: str) -> Array:
        directly = after(tokens.among(words(listed)))
        return directly | after(directly & content)

    content = ~tokens.among(contentless(language))
    ends_phrase = np.roll(~after(content) | ~content, -1)
    if language.articles and language.copulas:
        the = introduced(language.articles)
        judged = count(the & np.roll(after(content) & tokens.among(words(language.copulas)), -1))
        itself = count(introduced(language.demonstratives) & ends_phrase) > ITSELF * count(
            the & ends_phrase
        )
    else:  # a language file without grammar words: take what stands beside praise or complaint
        opinion = tokens.among(language.prior)
        judged = count(after(opinion) | np.roll(after(content) & opinion, -1))
        itself = np.zeros(len(vocabulary), bool)
    # "Is X" more than once, and over half as often as "the X is".
    adjective = count(after(tokens.among(words(language.copulas)))) > np.maximum(judged / 2, 1)
    return judged * ~(itself | adjective | (judged < lexicon.counts / USES_PER_JUDGEMENT))


def _can_be_aspect(lexicon: Lexicon, settings: Settings) -> Array:
    """By word: not grammar, filler, an opinion or a symbol."""
    language = lexicon.language
    barred = language.small_words | words(language.filler) | own_words(language, settings).keys()
    return np.array(
        [
            word.isalpha()
            and len(word) >= SHORTEST
            and word not in barred
            and abs(language.prior.get(word, 0)) <= OPINION_PRIOR
            for word in lexicon.vocabulary.words
        ]
    )


def _product_names(
    lexicon: Lexicon, tokens: Tokens, word: Array, candidates: list[int], sample: pd.DataFrame
) -> set[int]:
    """Words that are used mostly of the products or categories that are named after them."""
    language = lexicon.language
    label, labels = (sample["product_title"] + " " + sample["category"]).factorize()
    wanted = set(candidates)
    spelled = [split_words(text, language) for text in labels]
    holds = {
        (at, w)
        for at, own in enumerate(spelled)
        for one in own
        for w in lexicon.forms(one)
        if w in wanted
    }
    at = np.flatnonzero(np.isin(word, candidates))
    own = pd.MultiIndex.from_arrays([label[tokens.review[at]], word[at]]).isin(list(holds))
    share = pd.Series(own).groupby(word[at]).mean()
    return set(share.index[share > NAME_SHARE])


def _group(lexicon: Lexicon, ranked: list[int], judged: Array) -> list[list[int]]:
    """Each word joins the nearest aspect that a commoner word has opened, or opens its own."""
    groups: list[list[int]] = []
    placed: set[int] = set()
    for word in ranked:
        if word in placed:
            continue
        forms = [w for w in lexicon.forms(lexicon.vocabulary.words[word]) if w not in placed]
        placed.update(forms)
        heads = [group[0] for group in groups]
        needed = np.where(judged[word] > judged[heads] * NEARLY_AS_MUCH, MERGES, JOINS)
        margin = lexicon.likeness(word)[heads] - needed
        if (margin >= 0).any():
            groups[margin.argmax()] += forms
        else:
            groups.append(forms)
    return groups


def _title(lexicon: Lexicon, word: Array, head: int) -> str:
    """The head word, with its commonest modifier if it seldom stands alone: "front desk"."""
    language, vocabulary = lexicon.language, lexicon.vocabulary.words
    before = word[np.flatnonzero(word[1:] == head)]
    counts = np.bincount(before[before >= 0], minlength=1)
    plain = contentless(language) | language.prior.keys()
    counts[[w for w in np.flatnonzero(counts) if vocabulary[w] in plain]] = 0
    mostly_modified = counts.sum() > MODIFIED_SHARE * len(before)
    together = mostly_modified and counts.max() > max(len(before) / ONE_IN, FEWEST_MODIFIED)
    return f"{vocabulary[counts.argmax()]} {vocabulary[head]}" if together else vocabulary[head]

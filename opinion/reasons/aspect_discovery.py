"""Finding aspects: the nouns that reviewers pass judgement on, grouped by their vectors."""

import numpy as np
import pandas as pd

from corpora.language import words
from opinion.arrays import Array
from opinion.meaning.lexicon import Lexicon
from opinion.reasons.aspects import Aspects
from opinion.text.tokens import Tokens, contentless, split_words

PER_CATEGORY = 12
JOINS = 0.62  # the cosine at which a word that is judged far less than an aspect's head joins it
MERGES = 0.7  # the same for a word that is judged nearly as much
_CANDIDATES = 400
_CATEGORY_REVIEWS = 15


def discover(lexicon: Lexicon, tokens: Tokens, sample: pd.DataFrame) -> Aspects:
    """`sample` has the `category` and `product_title` of each review in `tokens`."""
    vocabulary = lexicon.scorer.vocabulary.words
    word = lexicon.scorer.vocabulary.terms_of(tokens) // 2
    judged = _how_often_judged(lexicon, tokens, word)
    ranked = [w for w in np.argsort(-judged, kind="stable")[:_CANDIDATES] if judged[w] >= 2]
    names = _product_names(lexicon, tokens, word, ranked, sample)
    groups = _group(lexicon, [w for w in ranked if w not in names], judged)

    # A category's aspects: how often it uses each word, times how often that word is judged.
    aspect_of = np.full(len(vocabulary) + 1, -1)
    for number, group in enumerate(groups):
        aspect_of[group] = number
    at = np.flatnonzero(aspect_of[word] >= 0)
    uses = pd.DataFrame(
        {
            "category": sample["category"].to_numpy()[tokens.review[at]],
            "aspect": aspect_of[word[at]],
            "weight": judged[word[at]] / lexicon.counts[word[at]],
        }
    )
    sizes = sample["category"].value_counts()
    scopes = {c: u for c, u in uses.groupby("category") if sizes[c] >= _CATEGORY_REVIEWS}
    everywhere, by_category = uses["aspect"].value_counts(), {}
    for category, used in (scopes | {"": uses}).items():
        totals = used.groupby("aspect")["weight"].agg(["sum", "size"])
        # A word that belongs to another category turns up here now and then by chance.
        expected = everywhere[totals.index] * (sizes[category] / len(sample) if category else 1)
        best = totals[totals["size"] >= np.maximum(expected / 3, 3)].nlargest(PER_CATEGORY, "sum")
        by_category[category] = list(best.index)
    chosen = sorted({number for listed in by_category.values() for number in listed})
    titles = {number: _title(lexicon, word, groups[number][0]) for number in chosen}
    members = {titles[number]: [vocabulary[w] for w in groups[number]] for number in chosen}
    named = {category: [titles[n] for n in listed] for category, listed in by_category.items()}
    return _with_own(Aspects(members, named), lexicon)


def _with_own(found: Aspects, lexicon: Lexicon) -> Aspects:
    """Put the user's aspects first. "name" covers what a need would; "name=a b", just those."""
    own: dict[str, list[str]] = {}
    taken: set[str] = set()
    for entry in lexicon.scorer.settings.aspects:
        name, _, listed = map(str.strip, entry.partition("="))
        if listed:
            said = split_words(
                f"{name} {listed}" if " " not in name else listed, lexicon.scorer.settings.language
            )
            covers = [lexicon.forms(word) for word in said]
        else:
            covers = sorted(lexicon.need(name), key=lambda cover: lexicon.counts[cover].sum())[:1]
        spelled = (lexicon.scorer.vocabulary.words[n] for cover in covers for n in cover)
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


def _how_often_judged(lexicon: Lexicon, tokens: Tokens, word: Array) -> Array:
    """Each word's uses as in "the X is" or "the front X is"; 0 if it can't be an aspect."""
    language, vocabulary = lexicon.scorer.settings.language, lexicon.scorer.vocabulary.words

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
        itself = count(introduced(language.demonstratives) & ends_phrase) > 0.45 * count(
            the & ends_phrase
        )
    else:  # a language file without grammar words: take what stands beside praise or complaint
        opinion = tokens.among(language.prior)
        judged = count(after(opinion) | np.roll(after(content) & opinion, -1))
        itself = np.zeros(len(vocabulary), bool)
    barred = (
        language.small_words | words(language.filler) | lexicon.scorer.settings.own_words.keys()
    )
    opinion_word = np.array([abs(language.prior.get(w, 0)) > 0.45 for w in vocabulary])
    unfit = np.array([w in barred or len(w) < 3 or not w.isalpha() for w in vocabulary])
    adjective = count(after(tokens.among(words(language.copulas)))) > np.maximum(judged / 2, 1)
    return judged * ~(itself | opinion_word | unfit | adjective | (judged < lexicon.counts / 150))


def _product_names(
    lexicon: Lexicon, tokens: Tokens, word: Array, candidates: list[int], sample: pd.DataFrame
) -> set[int]:
    """Words that are used mostly of the products or categories that are named after them."""
    language = lexicon.scorer.settings.language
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
    return set(share.index[share > 0.3])


def _group(lexicon: Lexicon, ranked: list[int], judged: Array) -> list[list[int]]:
    """Each word joins the nearest aspect that a commoner word has opened, or opens its own."""
    groups: list[list[int]] = []
    placed: set[int] = set()
    for word in ranked:
        if word in placed:
            continue
        forms = [w for w in lexicon.forms(lexicon.scorer.vocabulary.words[word]) if w not in placed]
        placed.update(forms)
        heads = [group[0] for group in groups]
        needed = np.where(judged[word] > judged[heads] / 4, MERGES, JOINS)
        margin = lexicon.likeness(word)[heads] - needed
        if (margin >= 0).any():
            groups[margin.argmax()] += forms
        else:
            groups.append(forms)
    return groups


def _title(lexicon: Lexicon, word: Array, head: int) -> str:
    """The head word, with its commonest modifier if it seldom stands alone: "front desk"."""
    language, vocabulary = lexicon.scorer.settings.language, lexicon.scorer.vocabulary.words
    before = word[np.flatnonzero(word[1:] == head)]
    counts = np.bincount(before[before >= 0], minlength=1)
    plain = contentless(language) | language.prior.keys()
    counts[[w for w in np.flatnonzero(counts) if vocabulary[w] in plain]] = 0
    together = counts.sum() > 0.6 * len(before) and counts.max() > max(len(before) / 7, 5)
    return f"{vocabulary[counts.argmax()]} {vocabulary[head]}" if together else vocabulary[head]

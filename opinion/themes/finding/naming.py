"""A theme's name: the phrase of its members that states their point, and is true of most."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property
from string import punctuation
from typing import NamedTuple

import numpy as np

from corpora.language import words
from opinion.arrays import Array, unit
from opinion.polarity.terms import is_negated, word_of
from opinion.text.masking import MASKED_NUMBER
from opinion.themes.finding.phrases import Phrases
from opinion.themes.space import Embedded

KNOWN_PRIOR = 0.3  # from which the lexicon alone gives a word its side
STATING_WEIGHT = 1.0  # from which the scorer alone does so for a phrase: "changed the recipe"
HEAVIEST = 100  # phrases may, if fewer reach that: from little text all weights stay small
LEAST_WEIGHT = 0.2  # but never one below this
LEAST_SCORE = 0.3  # the mean of its reviews, toward that side; narration is in those of both
LEAST_CLOSING = 0.1  # of a ticket phrase's uses end their clause; "ATM didn't give" always goes on
LEAST_INSIDE = 0.5  # of a name's uses are in the theme's passages
LEAST_TRUTH = 0.6  # the cosine of a name's own words to the theme's centre
LEAST_COVERED = 0.12  # of the members have its words
ALIKE = 0.4  # the cosine from which a member's word stands for one of the name's

# What adds to that truth, in the choice of a name.
COVERED = 0.4  # times the share of members that have its words
COMMON = 0.04  # for each doubling of the clauses that say just that
WHOLE = 0.3  # times the share of its uses that do; "doesn't sound" always goes on
DOUBT = 3  # uses added, so that a rare phrase has no large share by chance
SEVERAL_WORDS = 0.15  # which can name both the thing and what is the matter with it
SPECIFIC = 0.1  # if it has a known fault or virtue: "noisy", and not "noise is terrible"

# After a name that has its side from the question alone. "Parking" may be an aspect, and on both.
AS_REPLY = {-1: " (to improve)", 1: " (liked)"}
WORDINGS = 30  # of a name's uses, to find how it is mostly written
WORDS_SHOWN = 8
WORD_SHARE = 0.04  # of the passages use a word that is shown

_MARKS = punctuation + "…“”‘’«»–—¡¿，。！？、；：（）「」『』《》～،؛؟"


class Name(NamedTuple):
    text: str
    vector: Array
    bare: bool  # it only judges a thing, as "poor service" does


class Namer:
    def __init__(self, phrases: Phrases, embedded: Embedded, side: int) -> None:
        self._phrases, self._embedded, self._side = phrases, embedded, side
        self._language, self._words = phrases.sample.lexicon.language, phrases.sample.words
        self.of_tickets = phrases.sample.passages.scorer.tickets and side < 0

    def name(self, members: Array, centre: Array, taken: Collection[str]) -> Name | None:
        """None for passages that state no one point, such as narration and bare verdicts."""
        table = self._phrases.table
        inside = self._phrases.passages @ members.astype(np.float32)
        chosen = np.flatnonzero(self.states & (inside >= LEAST_INSIDE * table["uses"].to_numpy()))
        vectors = self._embedded.of_phrases(self._phrases.words[chosen])
        true = vectors @ centre >= LEAST_TRUTH
        if not true.any():
            return None
        chosen, vectors, own = chosen[true], vectors[true], table.iloc[chosen[true]]
        covered = self._covered(chosen, members)
        merit = (
            vectors @ centre
            + COVERED * covered
            + COMMON * np.log2(1 + own["whole"])
            + WHOLE * own["whole"] / (own["uses"] + DOUBT)
            + SEVERAL_WORDS * (own["length"] > 1)
            + SPECIFIC * self._specific[chosen]
        )
        for at in np.argsort(-merit.to_numpy(), kind="stable"):
            if covered[at] >= LEAST_COVERED and (text := self._as_written(chosen[at])) not in taken:
                return Name(text, vectors[at], bool(self._bare[chosen[at]]))
        return None

    @cached_property
    def states(self) -> Array:
        """By phrase, whether it makes a point, by its own words or as the reply to a question."""
        topical = self._phrases.having(self._words["topic"]) > 0
        return self._judges | (self._phrases.table["reply"].to_numpy() & topical)

    @cached_property
    def _judges(self) -> Array:
        """By phrase, whether it can be a whole clause that says what is good or bad."""
        table, having = self._phrases.table, self._phrases.having
        weight = table["weight"] * self._side
        if self.of_tickets:
            # A ticket seldom blames. It says which thing, and what of it: "activate my card".
            telling = having(self._words["topic"] | self._taking(self._side))
            return (telling + self._denied > 1) & (table["closing"] >= LEAST_CLOSING).to_numpy()
        least = np.clip(weight.nlargest(HEAVIEST).min(), LEAST_WEIGHT, STATING_WEIGHT)
        learned = (weight >= least) & ((table["length"] > 1) | (having(self._words["noun"]) == 0))
        learned &= table["score"] * self._side >= LEAST_SCORE
        known, opposed = (having(self._taking(side)) > 0 for side in (self._side, -self._side))
        # "Not bad" is no complaint, and "not good" is one.
        sided = np.where(known, ~self._denied, self._denied | (learned & ~opposed))
        # "Worst kettle" only judges the product.
        specific = self._denied | (having(self._words["topic"] & ~self._words["in_title"]) > 0)
        whole = (table["whole"] > 0) | self._phrases.few
        return (sided & specific & whole & (weight > 0)).to_numpy() | self._phrases.wanted

    def _covered(self, chosen: Array, members: Array) -> Array:
        """By phrase, the share of members that have each of its topic words, or one like it.

        A word that is denied counts only for a word that is denied.
        """
        terms, used = self._phrases.terms[chosen], self._phrases.passage_terms[members]
        own, theirs = np.unique(terms.indices), np.unique(used.indices)
        own = own[self._words["topic"].to_numpy()[word_of(own)]]
        one, other = (unit(self._embedded.words[word_of(these)]) for these in (own, theirs))
        alike = (one @ other.T >= ALIKE) & (is_negated(own)[:, None] == is_negated(theirs))
        lacking = used[:, theirs] @ alike.T == 0
        return (terms[:, own] @ lacking.T == 0).sum(axis=1) / max(used.shape[0], 1)

    def _taking(self, side: int) -> Array:
        """By word, whether it takes a side before any review is read."""
        language, spelled = self._language, self._words["word"]
        known = spelled.map(language.prior).fillna(0) * side >= KNOWN_PRIOR
        faults = words(language.nuisances, language.excess) if side < 0 else ()
        return (known | spelled.isin(faults)).to_numpy()

    @cached_property
    def _denied(self) -> Array:
        denials = words(self._language.negators, self._language.trailing_negators)
        return self._phrases.having(self._words["word"].isin(denials)) > 0

    @cached_property
    def _specific(self) -> Array:
        qualities = self._taking(self._side) & self._words["topic"]
        return (self._phrases.having(qualities) > 0) & ~self._denied

    @cached_property
    def _bare(self) -> Array:
        qualities = self._phrases.having(self._words["topic"] & ~self._words["noun"])
        return (qualities == 0) & (self._phrases.table["length"].to_numpy() > 1) & ~self._denied

    def _as_written(self, phrase: int) -> str:
        """With the endings, accents and apostrophes that tokens lack."""
        cased = str if self._language.spelling.capital_nouns else str.lower
        written = self._phrases.written(phrase, WORDINGS)
        unmasked = ([one for one in text.split() if MASKED_NUMBER not in one] for text in written)
        counts = Counter(cased(" ".join(own)).strip(_MARKS).strip() for own in unmasked)
        only_replies = self._phrases.table["reply"][phrase] and not self._judges[phrase]
        return counts.most_common(1)[0][0] + AS_REPLY[self._side] * bool(only_replies)


def leading_words(phrases: Phrases, members: Array) -> list[str]:
    """The topic words that these passages use most, and more than the others do."""
    table = phrases.table
    inside = phrases.passages @ members.astype(np.float32)
    merit = inside**2 / table["uses"] * (inside >= WORD_SHARE * members.sum())
    best = merit[(table["length"] == 1) & (merit > 0)].nlargest(WORDS_SHOWN).index
    numbers = phrases.sample.passages.tokens.word[table["first"][best]]
    return phrases.sample.words["word"][numbers].tolist()

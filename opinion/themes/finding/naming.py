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
from opinion.themes.passages import COMPLAINT, PRAISE
from opinion.themes.space import Embedded

# Whether a phrase states a point.
LEAST_PRIOR = 0.3  # from which the lexicon alone gives a word its side
STATING_WEIGHT = 1.0  # from which the scorer alone gives a phrase its side: "changed the recipe"
HEAVIEST = 100  # phrases pass even below that, since from little text all weights stay small
LEAST_WEIGHT = 0.2  # but none passes below this
LEAST_SCORE = 0.3  # the mean of its reviews, toward that side; narration is in those of both
LEAST_CLOSING = 0.1  # of a ticket phrase's uses end their clause; "ATM didn't give" always goes on

# Whether it can name a theme.
LEAST_PRECISION = 0.5  # of its uses are in the theme's passages, or it speaks mostly of others
LEAST_SIMILARITY = 0.6  # the cosine of its own words to the theme's centre
LEAST_COVERAGE = 0.12  # of the members have its words, or it names only a corner of the theme
SYNONYM = 0.4  # the cosine from which a member's word stands for one of the name's

# What is added to that similarity, in the choice among those that can.
COVERAGE_WEIGHT = 0.4  # times the share of members that have its words
FREQUENCY_WEIGHT = 0.04  # for each doubling of the clauses that say just that
WHOLE_WEIGHT = 0.3  # times the share of its uses that do; "doesn't sound" always goes on
PSEUDO_COUNT = 3  # uses added in that share, so that a rare phrase has no large one by chance
SEVERAL_WORDS_BONUS = 0.15  # they can name both the thing and what is the matter with it
SPECIFIC_BONUS = 0.1  # if it has a known fault or virtue: "noisy", and not "noise is terrible"

# After a name that has its side from the question alone. "Parking" may be an aspect, and on both.
REPLY_SUFFIX = {COMPLAINT: " (to improve)", PRAISE: " (liked)"}
WORDINGS = 30  # of a name's uses are read, to find how it is mostly written
WORDS_SHOWN = 8  # leading words of a theme, which an answer lists
WORD_SHARE = 0.04  # of the passages use a word that is shown, so that no stray one is

_PUNCTUATION = punctuation + "…“”‘’«»–—¡¿，。！？、；：（）「」『』《》～،؛؟"


class Name(NamedTuple):
    text: str
    vector: Array
    bare: bool  # it only judges a thing, as "poor service" does


class Namer:
    """Names for the themes of one side, out of that side's phrases."""

    def __init__(self, phrases: Phrases, embedded: Embedded, side: int) -> None:
        self._phrases = phrases
        self._embedded = embedded
        self._side = side
        self._language = phrases.sample.lexicon.language
        self._words = phrases.sample.words
        self.of_tickets = phrases.sample.passages.scorer.tickets and side == COMPLAINT

    def name(self, members: Array, centre: Array, taken: Collection[str]) -> Name | None:
        """None for passages that state no one point, such as narration and bare verdicts."""
        table = self._phrases.table
        inside = self._phrases.passages @ members.astype(np.float32)
        precise = inside >= LEAST_PRECISION * table["uses"].to_numpy()
        chosen = np.flatnonzero(self.states & precise)
        vectors = self._embedded.of_phrases(self._phrases.words[chosen])
        similar = vectors @ centre >= LEAST_SIMILARITY
        if not similar.any():
            return None
        chosen, vectors = chosen[similar], vectors[similar]
        own = table.iloc[chosen]
        coverage = self._coverage(chosen, members)
        merit = (
            vectors @ centre
            + COVERAGE_WEIGHT * coverage
            + FREQUENCY_WEIGHT * np.log2(1 + own["whole"])
            + WHOLE_WEIGHT * own["whole"] / (own["uses"] + PSEUDO_COUNT)
            + SEVERAL_WORDS_BONUS * (own["length"] > 1)
            + SPECIFIC_BONUS * self._specific[chosen]
        )
        for at in np.argsort(-merit.to_numpy(), kind="stable"):
            if coverage[at] < LEAST_COVERAGE:
                continue
            if (text := self._as_written(chosen[at])) not in taken:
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
        if self.of_tickets:
            # A ticket seldom blames. It says which thing, and what of it: "activate my card".
            telling_words = (
                having(self._words["topic"] | self._sided_words(self._side)) + self._denied
            )
            return (telling_words > 1) & (table["closing"] >= LEAST_CLOSING).to_numpy()
        # "Worst kettle" only judges the product.
        specific = self._denied | (having(self._words["topic"] & ~self._words["in_title"]) > 0)
        can_be_whole = (table["whole"] > 0) | self._phrases.few
        weighs_in = table["weight"] * self._side > 0
        judges = self._takes_the_side() & specific & can_be_whole & weighs_in
        return judges.to_numpy() | self._phrases.wanted

    def _takes_the_side(self) -> Array:
        """By phrase. The lexicon decides where it knows a word, and otherwise the scorer does."""
        table, having = self._phrases.table, self._phrases.having
        weight = table["weight"] * self._side
        least_weight = np.clip(weight.nlargest(HEAVIEST).min(), LEAST_WEIGHT, STATING_WEIGHT)
        lone_noun = (table["length"] == 1) & (having(self._words["noun"]) > 0)
        in_sided_reviews = table["score"] * self._side >= LEAST_SCORE
        learned = (weight >= least_weight) & in_sided_reviews & ~lone_noun
        known, opposed = (having(self._sided_words(side)) > 0 for side in (self._side, -self._side))
        # "Not bad" is no complaint, and "not good" is one.
        return np.where(known, ~self._denied, self._denied | (learned & ~opposed))

    def _coverage(self, chosen: Array, members: Array) -> Array:
        """By phrase, the share of members that have each of its topic words, or one like it.

        A word that is denied counts only for a word that is denied.
        """
        terms, used = self._phrases.terms[chosen], self._phrases.passage_terms[members]
        own, theirs = np.unique(terms.indices), np.unique(used.indices)
        own = own[self._words["topic"].to_numpy()[word_of(own)]]
        one, other = (unit(self._embedded.words[word_of(these)]) for these in (own, theirs))
        alike = (one @ other.T >= SYNONYM) & (is_negated(own)[:, None] == is_negated(theirs))
        lacking = used[:, theirs] @ alike.T == 0  # members by the phrases' words
        has_all = terms[:, own] @ lacking.T == 0  # phrases by members
        return has_all.sum(axis=1) / max(used.shape[0], 1)

    def _sided_words(self, side: int) -> Array:
        """By word, whether it takes a side before any review is read."""
        language, spelled = self._language, self._words["word"]
        known = spelled.map(language.prior).fillna(0) * side >= LEAST_PRIOR
        faults = words(language.nuisances, language.excess) if side == COMPLAINT else ()
        return (known | spelled.isin(faults)).to_numpy()

    @cached_property
    def _denied(self) -> Array:
        denials = words(self._language.negators, self._language.trailing_negators)
        return self._phrases.having(self._words["word"].isin(denials)) > 0

    @cached_property
    def _specific(self) -> Array:
        qualities = self._sided_words(self._side) & self._words["topic"]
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
        counts = Counter(cased(" ".join(own)).strip(_PUNCTUATION).strip() for own in unmasked)
        only_replies = self._phrases.table["reply"][phrase] and not self._judges[phrase]
        ((commonest, _),) = counts.most_common(1)
        return commonest + REPLY_SUFFIX[self._side] if only_replies else commonest


def leading_words(phrases: Phrases, members: Array) -> list[str]:
    """The topic words that these passages use most, and more than the others do."""
    table = phrases.table
    inside = phrases.passages @ members.astype(np.float32)
    common = inside >= WORD_SHARE * members.sum()
    merit = (inside**2 / table["uses"]).where(common, 0)  # its uses here, times their share of all
    best = merit[(table["length"] == 1) & (merit > 0)].nlargest(WORDS_SHOWN).index
    numbers = phrases.sample.passages.tokens.word[table["first"][best]]
    return phrases.sample.words["word"][numbers].tolist()

"""Statements: the clauses that find a fault or a virtue, and the words that make them do so.

An angry review also narrates. "I called the desk" leans toward complaint, but states none.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from corpora.language import words
from opinion.arrays import Array, unit
from opinion.reasons.clauses import Clauses
from opinion.reasons.mentions import is_denied
from opinion.themes.forces import LEANS, SLIGHTLY, known_sides, plain_faults

# The say of the rest of its passage in a statement, and in one without a noun: "it broke".
CONTEXT, CONTEXT_OF_BARE = 0.25, 0.5
REACH, FAR = 3, 0.5  # content words from one that takes the side, and the weight of those beyond
# By its force, a factor of a quality's weight. "Dirty" is a point, but "hard" needs its "bed".
FORCES, EMPHASES = (0.3, 0.7), (0.6, 1.5)


@dataclass(frozen=True, eq=False)
class Statements:
    """The clauses that lean to a side, have a word that takes it, and have a topic."""

    clauses: Clauses
    side: int
    most: int | None = None

    @cached_property
    def numbers(self) -> Array:
        clauses = self.clauses
        leaning = clauses.leaning(self.side) > LEANS
        if self.side < 0:
            trouble = np.append(clauses.space.words["trouble"].to_numpy(bool), False)[clauses.word]
            leaning |= clauses.having(trouble) & (clauses.leaning(self.side) > SLIGHTLY)
        # "Too loud" or "noisy" complains, in however glad a review.
        leaning = np.where(self._plainly_complains, self.side < 0, leaning)
        return np.flatnonzero(leaning & clauses.having(self.taking) & clauses.specific)[: self.most]

    @cached_property
    def table(self) -> pd.DataFrame:
        leaning = self.clauses.leaning(self.side)[self.numbers]
        return self.clauses.table.take(self.numbers).assign(leaning=leaning)

    @cached_property
    def row(self) -> Array:
        return self.table["row"].to_numpy()

    @cached_property
    def words(self) -> sparse.csr_array:
        return self._weighed[self.numbers]

    @cached_property
    def denied(self) -> sparse.csr_array:
        """Those of `words` that are negated, or said to be absent."""
        return self.clauses.words(is_denied(self.clauses.mentions))[self.numbers]

    @cached_property
    def affirmed(self) -> sparse.csr_array:
        return self.clauses.words(~is_denied(self.clauses.mentions))[self.numbers]

    @cached_property
    def points(self) -> Array:
        vectors, rest = self.clauses.space.vectors, self.clauses.around(self.numbers, self._weighed)
        has_noun = self.words @ (self.clauses.space.words["part"] == "n").to_numpy() > 0
        context = np.where(has_noun, CONTEXT, CONTEXT_OF_BARE).astype(np.float32)[:, None]
        return unit(unit(self.words @ vectors) + context * unit(rest @ vectors))

    @cached_property
    def taking(self) -> Array:
        """By mention, whether it takes the side: "dirty", "not clean" and "too warm" complain."""
        mentions, space = self.clauses.mentions, self.clauses.space
        language, spelled = space.lexicon.language, mentions["word"].array
        known = pd.Series(known_sides(spelled.categories, language), spelled.categories)
        own = np.sign(space.words["force"]).reindex(known.index).fillna(known)
        denied, is_fault = is_denied(mentions), (known < 0).to_numpy()[spelled.codes]
        stated = (
            (own == self.side).to_numpy()[spelled.codes]
            & ~denied
            & ~mentions["supposed"].to_numpy()
        )
        if self.side > 0:
            return stated | (denied & is_fault)
        return stated | (denied & ~is_fault) | self._too

    @cached_property
    def _too(self) -> Array:
        lexicon, mentions = self.clauses.space.lexicon, self.clauses.mentions
        excess = np.flatnonzero(lexicon.vocabulary.among(words(lexicon.language.excess)))
        return mentions["before"].isin(excess).to_numpy() & ~is_denied(mentions)

    @cached_property
    def _plainly_complains(self) -> Array:
        """By clause. Not if it also has a virtue or a negation, as "too cute" does."""
        clauses, language = self.clauses, self.clauses.space.lexicon.language
        mentions, spelled = clauses.mentions, clauses.mentions["word"].array
        fault = np.append(plain_faults(clauses.space.words, language), False)[clauses.word]
        virtue = (known_sides(spelled.categories, language) > 0)[spelled.codes]
        doubt = virtue | is_denied(mentions) | mentions["supposed"].to_numpy()
        return clauses.having(fault | self._too) & ~clauses.having(doubt)

    @cached_property
    def _weighed(self) -> sparse.csr_array:
        """With more weight on what takes the side, and less on the words that are far from it."""
        clauses, table, at = self.clauses, self.clauses.space.words, np.flatnonzero(self.taking)
        weight = np.full(len(clauses.clause), FAR, np.float32)
        for gap in range(-REACH, REACH + 1):
            other = np.clip(at + gap, 0, len(weight) - 1)
            weight[other[clauses.clause[other] == clauses.clause[at]]] = 1
        emphasis = np.interp(table["force"] * self.side, FORCES, EMPHASES)
        emphasis = np.append(np.where(table["part"] == "a", emphasis, 1), 1)
        stated = at[~is_denied(clauses.mentions)[at]]
        weight[stated] = emphasis[clauses.word[stated]]
        return clauses.words(weight)

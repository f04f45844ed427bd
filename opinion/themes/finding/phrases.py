"""Phrases: the runs of a few words that some passages repeat, such as "room was not ready"."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from corpora.language import words
from opinion.arrays import Array
from opinion.evidence.mentions import STEPS
from opinion.polarity.terms import term_of, word_of
from opinion.text.tokens import contentless
from opinion.themes.finding.sample import Sample

LONGEST = 5  # words
FEWEST_REVIEWS = 2  # that repeat a phrase
MANY_PASSAGES = 5_000  # from which it takes one more, for pairs then abound by chance
REPLY_SHARE = 0.25  # of its uses; where fewer are bare, others have said what is the matter
FEWEST_ASKING = 3  # requests that use a phrase, as many as a theme needs reviews
MOSTLY_ASKED = 0.5  # of all its uses
_MIX = np.uint64(0x9E3779B97F4A7C15)  # an odd number whose bits are well spread, for hashing


@dataclass(frozen=True, eq=False)
class Phrases:
    """Of some of a sample's passages. A phrase's number is its row in `table`.

    The table has where it is `first` used, its `length`, its number of `uses`, its mean `weight`
    for the scorer, the `share` of all its uses that these passages have, their reviews' mean
    `score`, how often it is `whole`: all that its clause says, and the share of its uses that are
    `closing` their clause. It is a `reply` if it is often all that is said to a question that asks
    for this side, as "the parking" may be.
    """

    sample: Sample
    table: pd.DataFrame
    uses: pd.DataFrame  # each `phrase` once for each `row` of the passages, with its `first` token
    rows: Array  # the passages' numbers in the sample

    @classmethod
    def of(cls, sample: Sample, passages: Array, longest: int = LONGEST) -> Self:
        row = np.full(len(sample.passages), -1)
        row[passages] = np.arange(len(passages))
        found = [_repeated(sample, row, length, *run) for length, *run in _runs(sample, longest)]
        uses = pd.concat(found, ignore_index=True)
        uses["phrase"] = uses["key"].factorize()[0]
        table = uses.groupby("phrase").agg(
            first=("first", "first"),
            length=("length", "first"),
            uses=("row", "size"),
            weight=("weight", "mean"),
            share=("share", "first"),
            score=("score", "first"),
            whole=("whole", "sum"),
            closing=("closing", "mean"),
            reply=("reply", "sum"),
        )
        table["reply"] = table["reply"] >= np.maximum(REPLY_SHARE * table["uses"], FEWEST_REVIEWS)
        return cls(sample, table, uses[["phrase", "row", "first"]], passages)

    @property
    def few(self) -> bool:
        """Whether the passages are so few that a way to put a point may be missing by chance."""
        return len(self.rows) < MANY_PASSAGES

    @cached_property
    def passages(self) -> sparse.csr_array:
        """Phrases by the passages that use them."""
        cells = np.ones(len(self.uses), np.float32), (self.uses["phrase"], self.uses["row"])
        return sparse.csr_array(cells, (len(self.table), len(self.rows)))

    @cached_property
    def wanted(self) -> Array:
        """By phrase, whether it names a thing that is mostly spoken of in requests."""
        asked = self.passages @ self.sample.passages.is_request[self.rows].astype(np.float32)
        share = asked * (self.table["share"] / self.table["uses"]).to_numpy()
        things = self.having(self.sample.words["noun"] & self.sample.words["topic"]) > 0
        return things & (asked >= FEWEST_ASKING) & (share >= MOSTLY_ASKED)

    @cached_property
    def words(self) -> sparse.csr_array:
        """Phrases by the words of the sample's vocabulary."""
        terms = self.terms
        cells = terms.data, word_of(terms.indices), terms.indptr
        return sparse.csr_array(cells, (len(self.table), terms.shape[1] // 2))

    @cached_property
    def terms(self) -> sparse.csr_array:
        """Phrases by those words, each plain and negated."""
        length = self.table["length"].to_numpy()
        starts = np.append(0, length.cumsum())
        at = np.arange(starts[-1]) + np.repeat(self.table["first"].to_numpy() - starts[:-1], length)
        return self._terms(at, starts)

    @cached_property
    def passage_terms(self) -> sparse.csr_array:
        """The passages by the same terms."""
        passages = self.sample.passages
        return self._terms(passages.mention_tokens, passages.mention_bounds)[self.rows]

    def _terms(self, at: Array, starts: Array) -> sparse.csr_array:
        tokens = self.sample.passages.tokens
        cells = np.ones(len(at), np.float32), term_of(tokens.word[at], tokens.negated[at]), starts
        return sparse.csr_array(cells, (len(starts) - 1, 2 * len(tokens.vocabulary)))

    def having(self, marked: Array | pd.Series) -> Array:
        """By phrase, how many of its words are marked."""
        return (self.words @ np.asarray(marked, np.float32)).astype(int)

    def written(self, phrase: int, most: int) -> list[str]:
        """Its first uses, as the reviews have them."""
        first = self.uses["first"][self.uses["phrase"] == phrase].to_numpy()[:most]
        return self.sample.written(first, first + self.table["length"][phrase] - 1)


def _runs(sample: Sample, longest: int) -> Iterator[tuple[int, Array, Array]]:
    """For each length, the first tokens of the runs that could be phrases, and their hashes.

    A run lies in one clause, holds a topic word, and starts and ends with a word that tells.
    """
    tokens, language = sample.passages.tokens, sample.lexicon.language
    content = ~tokens.among(contentless(language))
    denies = tokens.among(words(language.negators, language.excess))
    # "Work" must not stand for "does not work".
    opens = (content & (~tokens.negated | (longest == 1))) | denies
    closes = content | tokens.among(words(language.trailing_negators))
    topics = np.append(0, sample.words["topic"].to_numpy()[tokens.word].cumsum())
    keys = np.zeros(len(tokens.word), np.uint64)
    for length in range(1, longest + 1):
        count = max(len(tokens.word) - length + 1, 0)
        first, last = slice(0, count), slice(length - 1, length - 1 + count)
        keys = (keys[first] + tokens.word[last].astype(np.uint64) + np.uint64(1)) * _MIX
        usable = opens[first] & closes[last] & (tokens.clause[first] == tokens.clause[last])
        at = np.flatnonzero(usable & (topics[1:][last] > topics[first]))
        yield length, at, keys[at]


def _repeated(sample: Sample, row: Array, length: int, first: Array, keys: Array) -> pd.DataFrame:
    """The uses, in the passages that have a `row`, of the runs that several reviews repeat."""
    passages, tokens = sample.passages, sample.passages.tokens
    uses = pd.DataFrame({"key": keys, "first": first, "row": row[passages.of_token[first]]})
    uses = uses[passages.of_token[first] <= np.flatnonzero(row >= 0).max(initial=0)]
    own = uses[uses["row"] >= 0].drop_duplicates(["key", "row"])
    reviews = own[["key"]].assign(review=tokens.review[own["first"]]).drop_duplicates()
    counts = reviews["key"].value_counts()
    fewest = FEWEST_REVIEWS + (np.count_nonzero(row >= 0) >= MANY_PASSAGES)
    repeated = counts.index[counts >= fewest]
    own, uses = own[own["key"].isin(repeated)], uses[uses["key"].isin(repeated)]

    first, after = own["first"].to_numpy(), own["first"].to_numpy() + length
    weights = np.append(0, passages.mentions["own"].to_numpy(int).cumsum()) / STEPS
    at = passages.mention_tokens.searchsorted
    clauses = tokens.clause[passages.mention_tokens]
    in_clause = np.bincount(clauses, minlength=tokens.clause.max(initial=0) + 1)
    every = uses.assign(share=uses["row"] >= 0, score=passages.scores[tokens.review[uses["first"]]])
    passage = passages.of_token[first]
    alone = at(after) - at(first) == np.diff(passages.mention_bounds)[passage]
    return own.join(every.groupby("key")[["share", "score"]].mean(), on="key").assign(
        length=length,
        reply=alone & (tokens.asked[first] * passages.verdict[passage] > 0),
        weight=weights[at(after)] - weights[at(first)],
        whole=at(after) - at(first) == in_clause[tokens.clause[first]],
        closing=np.append(tokens.clause, -1)[after] != tokens.clause[first],
    )

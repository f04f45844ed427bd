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
from opinion.themes.passages import Passages

MOST_WORDS = 5  # of a phrase; longer runs are seldom repeated, and make unwieldy names
FEWEST_REVIEWS = 2  # that use a phrase, so that it is not one writer's
MANY_PASSAGES = 5_000  # from which a phrase needs one more review, for two then agree by chance
REPLY_SHARE = 0.25  # of a reply's uses are a whole answer; with fewer, others say what is wrong
FEWEST_REQUESTS = 3  # that use a wanted thing's phrase, as many as a theme needs reviews
REQUEST_SHARE = 0.5  # of all the uses of such a phrase are in requests
_MIX = np.uint64(0x9E3779B97F4A7C15)  # an odd number whose bits are well spread, for hashing


@dataclass(frozen=True, eq=False)
class Phrases:
    """Of some of a sample's passages. A phrase's number is its row in `table`.

    first    the token at which its first use starts
    length   its number of words
    uses     how many of these passages use it
    weight   the scorer's mean weight for its words together
    share    the share of all its uses that lie in these passages
    score    the mean score of all the reviews that use it
    whole    how many of its uses are all that their clause says
    closing  the share of its uses that end their clause
    reply    whether it is often the whole answer to a question that asks for this side, as
             "the parking" may be
    """

    sample: Sample
    table: pd.DataFrame
    uses: pd.DataFrame  # each `phrase` once for each `row` of the passages, with its `first` token
    rows: Array  # the passages' numbers in the sample

    @classmethod
    def of(cls, sample: Sample, passages: Array, longest: int = MOST_WORDS) -> Self:
        row = np.full(len(sample.passages), -1)
        row[passages] = np.arange(len(passages))
        found = [_repeated(sample, row, *ngrams) for ngrams in _ngrams(sample, longest)]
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
        return things & (asked >= FEWEST_REQUESTS) & (share >= REQUEST_SHARE)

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


def _ngrams(sample: Sample, longest: int) -> Iterator[tuple[int, Array, Array]]:
    """For each length, the first tokens of the n-grams that could be phrases, and their hashes.

    One lies in one clause, holds a topic word, and starts and ends with content or a negator.
    """
    tokens, language = sample.passages.tokens, sample.lexicon.language
    content = ~tokens.among(contentless(language))
    denies = tokens.among(words(language.negators, language.excess))
    # "Work" must not stand for "does not work".
    opens = (content & (~tokens.negated | (longest == 1))) | denies
    closes = content | tokens.among(words(language.trailing_negators))
    topics_before = np.append(0, sample.words["topic"].to_numpy()[tokens.word].cumsum())
    keys = np.zeros(len(tokens.word), np.uint64)
    for length in range(1, longest + 1):
        count = max(len(tokens.word) - length + 1, 0)
        first, last = slice(0, count), slice(length - 1, length - 1 + count)
        # A rolling hash: that of the n-gram one word shorter, with the last word mixed in.
        keys = (keys[first] + tokens.word[last].astype(np.uint64) + np.uint64(1)) * _MIX
        in_one_clause = tokens.clause[first] == tokens.clause[last]
        has_topic = topics_before[1:][last] > topics_before[first]
        at = np.flatnonzero(opens[first] & closes[last] & in_one_clause & has_topic)
        yield length, at, keys[at]


def _repeated(sample: Sample, row: Array, length: int, first: Array, keys: Array) -> pd.DataFrame:
    """The uses, in the passages that have a `row`, of the n-grams that several reviews repeat."""
    passages, tokens = sample.passages, sample.passages.tokens
    uses = pd.DataFrame({"key": keys, "first": first, "row": row[passages.of_token[first]]})
    # The rows may stop short of the sample's end, and later uses would lower each one's `share`.
    uses = uses[passages.of_token[first] <= np.flatnonzero(row >= 0).max(initial=0)]
    own = uses[uses["row"] >= 0].drop_duplicates(["key", "row"])
    reviews = own[["key"]].assign(review=tokens.review[own["first"]]).drop_duplicates()
    counts = reviews["key"].value_counts()
    many = np.count_nonzero(row >= 0) >= MANY_PASSAGES
    fewest = FEWEST_REVIEWS + 1 if many else FEWEST_REVIEWS
    repeated = counts.index[counts >= fewest]
    own, uses = own[own["key"].isin(repeated)], uses[uses["key"].isin(repeated)]

    every = uses.assign(share=uses["row"] >= 0, score=passages.scores[tokens.review[uses["first"]]])
    means = every.groupby("key")[["share", "score"]].mean()
    return own.join(means, on="key").assign(**_of_uses(passages, own["first"].to_numpy(), length))


def _of_uses(passages: Passages, first: Array, length: int) -> dict[str, Array | int]:
    """The columns of `Phrases.table` that each use has by itself, from its `first` token."""
    tokens, after, passage = passages.tokens, first + length, passages.of_token[first]
    start, end = (passages.mention_tokens.searchsorted(token) for token in (first, after))
    weight_before = np.append(0, passages.mentions["own"].to_numpy(int).cumsum()) / STEPS
    clauses = tokens.clause[passages.mention_tokens]
    in_clause = np.bincount(clauses, minlength=tokens.clause.max(initial=0) + 1)
    fills_passage = end - start == np.diff(passages.mention_bounds)[passage]
    is_on_asked_side = tokens.asked[first] * passages.verdict[passage] > 0
    return {
        "length": length,
        "reply": fills_passage & is_on_asked_side,
        "weight": weight_before[end] - weight_before[start],
        "whole": end - start == in_clause[tokens.clause[first]],
        "closing": np.append(tokens.clause, -1)[after] != tokens.clause[first],
    }

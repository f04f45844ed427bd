"""One part's text to all that is derived from it: its mentions, words, aspects and themes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol, Self

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from opinion.arrays import stable_order
from opinion.evidence import tallies
from opinion.evidence.aspects import AllAspects
from opinion.evidence.mentions import find_mentions, with_prefix
from opinion.polarity.polyglot import Batch
from opinion.polarity.terms import is_unknown
from opinion.storage.language_store import Languages
from opinion.storage.model_folder import Content, Read
from opinion.storage.review_store import placement_of
from opinion.storage.tables import PLACEMENT, USES, read_table, to_parquet

IN_LANGUAGE = "in "  # before a language's name, among the counts


class Classify(Protocol):
    """From a batch's mentions, those that speak of an aspect, and the members of its themes.

    `opinion.themes.topics.AllTopics` does this.
    """

    aspects: AllAspects

    def __call__(
        self, batch: Batch, mentions: pd.DataFrame, categories: pd.Series
    ) -> tuple[pd.DataFrame, pd.DataFrame]: ...

    def as_labelled(
        self, tallied: pd.DataFrame, members: pd.DataFrame, reviews: pd.DataFrame
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Tallies by review and members, in which a label wins for its own review."""


@dataclass(frozen=True)
class IndexTotals:
    """What is added up over a model's parts."""

    uses: pd.DataFrame  # `word` and `uses`
    placement: pd.DataFrame

    def __len__(self) -> int:
        return len(self.uses)

    def negated(self) -> Self:
        """To take a part out of a sum."""
        return type(self)(
            self.uses.assign(uses=-self.uses["uses"]),
            self.placement.assign(**-self.placement[["reviews", "unreadable"]]),
        )

    @classmethod
    def merged(cls, parts: Iterable[Self]) -> Self:
        used, placed = zip(*((one.uses, one.placement) for one in parts), strict=True)
        uses = pd.concat(used).groupby("word", as_index=False).sum()
        placement = pd.concat(placed).groupby(["product", "part"], as_index=False).sum()
        return cls(uses[uses["uses"] != 0], placement[placement["reviews"] != 0])

    @classmethod
    def stored(cls, read: Read) -> Self:
        return cls(read_table(read(USES)), read_table(read(PLACEMENT)))

    def files(self) -> dict[str, Content]:
        return {USES: to_parquet(self.uses), PLACEMENT: to_parquet(self.placement)}


@dataclass(frozen=True)
class Index:
    """The last three tables are as a part stores them. Each `row` is a position in `reviews`."""

    reviews: pd.DataFrame  # by number, with `score` and `language`
    mentions: pd.DataFrame  # in order of word
    aspects: pd.DataFrame
    members: pd.DataFrame
    counts: Counter[str] = field(default_factory=Counter)

    @property
    def totals(self) -> IndexTotals:
        word = self.mentions["word"].array
        uses = pd.DataFrame({"word": word.categories, "uses": word.value_counts().to_numpy()})
        return IndexTotals(uses[uses["uses"] > 0], placement_of(self.reviews))


def index(reviews: pd.DataFrame, languages: Languages, classify: Classify) -> Index:
    """`reviews` are by number. A `score` that they already have stays as it is."""
    scores = np.full(len(reviews), np.nan)
    spoken = np.full(len(reviews), "", object)
    counts = Counter(reviews=len(reviews))
    mentions, of_aspects, members = [], [], []
    for batch in _batches(reviews, languages):
        language = batch.scorer.language
        scores[batch.rows] = batch.scores
        spoken[batch.rows[batch.readable]] = language.name
        counts.update(_counts(batch))
        own_mentions, own_aspects, own_members = _read(batch, reviews, classify)
        mentions.append(with_prefix(own_mentions, languages.prefix(language)))
        of_aspects.append(own_aspects)
        members.append(own_members)
    counts["unreadable"] = int((spoken == "").sum())
    counts["without_opinion"] = int(np.isnan(scores).sum()) - counts["unreadable"]
    reviews = reviews.assign(score=reviews.get("score", scores), language=pd.array(spoken, "str"))
    ordered, aspects = _in_order_of_word(mentions), classify.aspects
    tallied = aspects.tally(pd.concat([aspects.by_their_words(ordered), *of_aspects]), reviews)
    tallied, labelled = classify.as_labelled(tallied, pd.concat(members), reviews)
    return Index(reviews, ordered, tallies.packed(tallied, reviews.index), labelled, counts)


def classify_again(
    reviews: pd.DataFrame, languages: Languages, classify: Classify
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """An index's `aspects` and `members` alone, without the aspects that are counted by words."""
    batches = _batches(reviews, languages)
    of_aspects, members = zip(*(_read(one, reviews, classify)[1:] for one in batches), strict=True)
    tallied = classify.aspects.tally(pd.concat(of_aspects), reviews)
    tallied, labelled = classify.as_labelled(tallied, pd.concat(members), reviews)
    return tallies.packed(tallied, reviews.index), labelled


def _batches(reviews: pd.DataFrame, languages: Languages) -> Iterator[Batch]:
    return languages.polyglot.batches(reviews["text"], reviews["category"], reviews.get("answers"))


def _counts(batch: Batch) -> dict[str, int]:
    """Its readable reviews and, if its scorer was trained, its words and the unknown ones."""
    scorer, _, tokens, term, _, _, readable = batch
    counts = {IN_LANGUAGE + scorer.language.name: int(readable.sum())}
    if scorer.trained:
        counted = readable | (not scorer.language.code)
        counts["words"] = int(tokens.per_review()[counted].sum())
        counts["unknown_words"] = int(tokens.per_review(is_unknown(term))[counted].sum())
    return counts


def _read(batch: Batch, reviews: pd.DataFrame, classify: Classify) -> list[pd.DataFrame]:
    """Its mentions, those of aspects, and its themes' members, each with a `row` of `reviews`."""
    scorer, rows, tokens, term, columns, _, readable = batch
    found = find_mentions(scorer, tokens, term, columns, readable & scorer.judges_clauses)
    tables = (found, *classify(batch, found, reviews["category"].iloc[rows]))
    return [one.assign(row=rows[one["row"]].astype(np.int32)) for one in tables]


def by_language(counts: Mapping[str, int]) -> dict[str, int]:
    """From an index's counts, the reviews in each language, the most first."""
    found = Counter({k: n for k, n in counts.items() if k.startswith(IN_LANGUAGE) and n})
    return {key.removeprefix(IN_LANGUAGE): count for key, count in found.most_common()}


def _in_order_of_word(batches: list[pd.DataFrame]) -> pd.DataFrame:
    word = union_categoricals([batch.pop("word") for batch in batches], sort_categories=True)
    mentions = pd.concat(batches, ignore_index=True).assign(word=word)
    return mentions.take(stable_order(word.codes))

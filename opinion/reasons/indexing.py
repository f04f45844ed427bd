"""One part's text to all that is derived from it: its mentions, words, tallies and shortlists."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from opinion.arrays import sort_key
from opinion.polarity.terms import is_unknown
from opinion.reasons import quotability, tallies
from opinion.reasons.aspects import AllAspects
from opinion.reasons.mentions import find_mentions, with_prefix
from opinion.storage.language_store import Languages
from opinion.storage.model_folder import Content, Read
from opinion.storage.review_store import mentions_file, placement_of
from opinion.storage.tables import (
    PLACEMENT,
    SHORTLISTS,
    TALLIES,
    USES,
    part_name,
    read_table,
    to_parquet,
)

IN_LANGUAGE = "in "  # before a language's name, among the counts
SHORTLIST_GROUP, TALLY_GROUP = 4_096, 32_768  # rows; a query reads only those of its products


@dataclass(frozen=True)
class Totals:
    """What is added up over a model's parts."""

    tallies: pd.DataFrame
    uses: pd.DataFrame  # `word` and `uses`
    placement: pd.DataFrame

    def __len__(self) -> int:
        return len(self.tallies) + len(self.uses)

    def negated(self) -> Self:
        """To take a part out of a sum."""
        return type(self)(
            self.tallies.assign(**-self.tallies[tallies.COUNTS]),
            self.uses.assign(uses=-self.uses["uses"]),
            self.placement.assign(**-self.placement[["reviews", "unreadable"]]),
        )

    @classmethod
    def merged(cls, parts: Iterable[Self]) -> Self:
        tallied, used, placed = zip(*((p.tallies, p.uses, p.placement) for p in parts), strict=True)
        said = tallies.merge(pd.concat(tallied))
        uses = pd.concat(used).groupby("word", as_index=False).sum()
        placement = pd.concat(placed).groupby(["product", "part"], as_index=False).sum()
        return cls(
            said[said["mentions"] != 0],
            uses[uses["uses"] != 0],
            placement[placement["reviews"] != 0],
        )

    @classmethod
    def stored(cls, read: Read) -> Self:
        return cls(*(read_table(read(name)) for name in (TALLIES, USES, PLACEMENT)))

    def files(self) -> dict[str, Content]:
        """Tallies are in the order of their product's first part, so that peers are neighbours."""
        first = self.placement.groupby("product")["part"].min().loc[self.tallies["product"]]
        said = self.tallies.assign(part=first.to_numpy())[["part", *self.tallies.columns]]
        return {
            TALLIES: to_parquet(said.sort_values("part", kind="stable"), TALLY_GROUP),
            USES: to_parquet(self.uses),
            PLACEMENT: to_parquet(self.placement),
        }


@dataclass(frozen=True)
class Index:
    reviews: pd.DataFrame  # by number, with `score` and `language`
    mentions: pd.DataFrame  # in order of word
    said: pd.DataFrame  # one tally per review and aspect
    counts: Counter[str]

    @classmethod
    def of(cls, reviews: pd.DataFrame, mentions: pd.DataFrame, aspects: AllAspects) -> Self:
        return cls(reviews, mentions, aspects.tally(mentions, reviews), Counter())

    @property
    def totals(self) -> Totals:
        word = self.mentions["word"].array
        uses = pd.DataFrame({"word": word.categories, "uses": word.value_counts().to_numpy()})
        return Totals(tallies.merge(self.said), uses[uses["uses"] > 0], placement_of(self.reviews))

    def files(self, part: int) -> dict[str, Content]:
        """Its mentions and its shortlists."""
        by_product = quotability.pointers(self.said).sort_values("product", kind="stable")
        shortlists = {part_name(SHORTLISTS, part): to_parquet(by_product, SHORTLIST_GROUP)}
        return mentions_file(part, self.mentions) | shortlists


def index(reviews: pd.DataFrame, languages: Languages, aspects: AllAspects) -> Index:
    """`reviews` are by number. A `score` that they already have stays as it is."""
    scores, spoken = np.full(len(reviews), np.nan), np.full(len(reviews), "", object)
    mentions, counts = [], Counter(reviews=len(reviews))
    for batch in languages.polyglot.batches(reviews["text"], reviews["category"]):
        scorer, rows, tokens, term, columns, _, readable = batch
        scores[rows] = batch.scores
        spoken[rows[readable]] = scorer.language.name
        found = find_mentions(scorer, tokens, term, columns, readable & scorer.judges_clauses)
        found["row"] = rows[found["row"]].astype(np.int32)
        mentions.append(with_prefix(found, languages.prefix(scorer.language)))
        counts[IN_LANGUAGE + scorer.language.name] += int(readable.sum())
        if scorer.trained:
            counted = readable | (not scorer.language.code)
            counts["words"] += int(tokens.per_review()[counted].sum())
            counts["unknown_words"] += int(tokens.per_review(is_unknown(term))[counted].sum())
    counts["unreadable"] = int((spoken == "").sum())
    counts["without_opinion"] = int(np.isnan(scores).sum()) - counts["unreadable"]
    reviews = reviews.assign(score=reviews.get("score", scores), language=pd.array(spoken, "str"))
    return replace(Index.of(reviews, _in_order_of_word(mentions), aspects), counts=counts)


def by_language(counts: Mapping[str, int]) -> dict[str, int]:
    """From an index's counts, the reviews in each language, the most first."""
    found = Counter({k: n for k, n in counts.items() if k.startswith(IN_LANGUAGE) and n})
    return {key.removeprefix(IN_LANGUAGE): count for key, count in found.most_common()}


def _in_order_of_word(batches: list[pd.DataFrame]) -> pd.DataFrame:
    """A stable order, by sorting numbers that end in the position: quicker than `argsort`."""
    word = union_categoricals([batch.pop("word") for batch in batches], sort_categories=True)
    mentions = pd.concat(batches, ignore_index=True).assign(word=word)
    keys = np.sort(sort_key(word.codes, np.arange(len(word))))
    return mentions.take(keys % max(len(word), 1))

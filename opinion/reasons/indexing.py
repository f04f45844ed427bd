"""One part's text to all that is derived from it: its mentions, words, tallies and shortlists."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from opinion.arrays import sort_key
from opinion.polarity.scorer import Scorer
from opinion.polarity.terms import is_unknown
from opinion.reasons import quotability, tallies
from opinion.reasons.aspects import Aspects
from opinion.reasons.mentions import find_mentions
from opinion.storage.language_store import LanguageStore
from opinion.storage.model_folder import Content, Read
from opinion.storage.tables import SHORTLISTS, TALLIES, USES, read_table, to_parquet

SHORTLIST_GROUP = 4_096  # rows; a query reads only those of its products


@dataclass(frozen=True)
class Totals:
    """What is added up over a language's parts."""

    tallies: pd.DataFrame
    shortlists: pd.DataFrame
    uses: pd.DataFrame  # `word` and `uses`

    @classmethod
    def of(cls, mentions: pd.DataFrame, reviews: pd.DataFrame, language: LanguageStore) -> Self:
        said = Aspects(**language.entry.aspects).tally(mentions, reviews, language.lexicon)
        word = mentions["word"].array
        uses = pd.DataFrame({"word": word.categories, "uses": word.value_counts().to_numpy()})
        return cls(tallies.merge(said), quotability.pointers(said), uses[uses["uses"] > 0])

    @classmethod
    def merged(cls, parts: Iterable[Self]) -> Self:
        tallied, listed, used = zip(
            *((p.tallies, p.shortlists, p.uses) for p in parts), strict=True
        )
        return cls(
            tallies.merge(pd.concat(tallied)),
            quotability.shortlist(pd.concat(listed)),
            pd.concat(used).groupby("word", as_index=False).sum(),
        )

    @classmethod
    def stored(cls, read: Read, prefix: str) -> Self:
        return cls(*(read_table(read(prefix + name)) for name in (TALLIES, SHORTLISTS, USES)))

    def files(self, prefix: str) -> dict[str, Content]:
        by_product = self.shortlists.sort_values("product", kind="stable")
        return {
            prefix + TALLIES: to_parquet(self.tallies),
            prefix + SHORTLISTS: to_parquet(by_product, SHORTLIST_GROUP),
            prefix + USES: to_parquet(self.uses),
        }


@dataclass(frozen=True)
class Index:
    reviews: pd.DataFrame  # as given, with `score` and `language`
    mentions: pd.DataFrame  # in order of word
    totals: Totals
    counts: Counter[str]


def index(reviews: pd.DataFrame, language: LanguageStore) -> Index:
    """`reviews` are by number. A `score` that they already have stays as it is."""
    lexicon = language.lexicon
    judged, mentions, counts = _read(lexicon.scorer, reviews["text"], reviews["category"])
    judged = judged.set_axis(reviews.index)
    reviews = reviews.assign(
        score=reviews.get("score", judged["score"]), language=judged["language"]
    )
    return Index(reviews, mentions, Totals.of(mentions, reviews, language), counts)


def _read(
    scorer: Scorer, texts: pd.Series, categories: pd.Series
) -> tuple[pd.DataFrame, pd.DataFrame, Counter[str]]:
    judged, mentions, counts = [], [], Counter(reviews=len(texts))
    first = 0
    for tokens, term, columns in scorer.batches(texts, categories):
        scores, readable = scorer.judge(tokens, term, columns)
        language = np.where(readable, scorer.language.name, "")
        judged.append(pd.DataFrame({"score": scores, "language": language}))
        mentions.append(
            find_mentions(scorer, tokens, term, columns, readable & scorer.judges_clauses)
        )
        mentions[-1]["row"] += first
        first += tokens.reviews
        counts.update(
            unreadable=int((~readable).sum()),
            without_opinion=int((readable & np.isnan(scores)).sum()),
            words=len(tokens.word),
            unknown_words=int(is_unknown(term).sum()),
        )
    return pd.concat(judged), _in_order_of_word(mentions), counts


def _in_order_of_word(batches: list[pd.DataFrame]) -> pd.DataFrame:
    """A stable order, by sorting numbers that end in the position: quicker than `argsort`."""
    word = union_categoricals([batch.pop("word") for batch in batches], sort_categories=True)
    mentions = pd.concat(batches, ignore_index=True).assign(word=word)
    keys = np.sort(sort_key(word.codes, np.arange(len(word))))
    return mentions.take(keys % max(len(word), 1))

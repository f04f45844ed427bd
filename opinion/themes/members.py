"""Members: which stored reviews have which themes, and the place that shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from opinion.arrays import Array, run_starts, sort_key
from opinion.evidence import quotability, tallies
from opinion.evidence.aspects import AllAspects
from opinion.evidence.indexing import Index
from opinion.evidence.tallies import SIDES
from opinion.storage.model_folder import Content, Read
from opinion.storage.review_store import ReviewStore
from opinion.storage.tables import (
    ASPECTS,
    LEADS,
    MEMBERS,
    NUMBERS_PER_PART,
    SHORTLISTS,
    part_name,
    read_table,
    to_parquet,
)
from opinion.storage.word_index import mentions_file
from opinion.themes.theme import HIDDEN, ThemeList

PERCENT = 100  # verdicts, strengths and merits are stored in hundredths
SHORTLIST_GROUP = 4_096  # rows; a query reads only those of its products
LEAST_VERDICT = 0.3  # of a member on its aspect, however faint its own words are
COLUMNS = dict.fromkeys(("row", "theme", "place"), "int32") | {
    "verdict": "int8",
    "strength": "int8",  # how clearly it makes the theme's point
    "merit": "int8",  # as a quote
    "mixed": "bool",  # its passage takes both sides
    "answers": "int64",  # a bit for each of a survey's answers that makes the point
    "quoted": "int64",  # the bit of the one in which its `place` is
}
ANY_ANSWER = -1  # all bits, since a label doesn't say where its point is made


def part_files(
    index: Index, part: int, themes: ThemeList, aspects: AllAspects
) -> dict[str, Content]:
    """All that is derived from a part's text, but for its scores."""
    topics = topic_files(index.reviews, index.aspects, index.members, part, themes, aspects)
    return mentions_file(part, index.mentions) | topics


def topic_files(
    reviews: pd.DataFrame,
    tallied: pd.DataFrame,
    members: pd.DataFrame,
    part: int,
    themes: ThemeList,
    aspects: AllAspects,
) -> dict[str, Content]:
    """Those of a part's files that change with the classifiers."""
    numbered = _numbered(members, True, reviews, themes)
    said = with_members(tallies.unpacked(tallied, reviews), numbered, themes, aspects)
    shortlists = quotability.pointers(said).sort_values("product", kind="stable")
    return {
        part_name(ASPECTS, part): to_parquet(tallied),
        part_name(MEMBERS, part): to_parquet(members),
        part_name(SHORTLISTS, part): to_parquet(shortlists, SHORTLIST_GROUP),
    }


def with_members(
    said: pd.DataFrame, members: pd.DataFrame, themes: ThemeList, aspects: AllAspects
) -> pd.DataFrame:
    """Tallies by review, in which an aspect has every review of its themes, on that theme's side.

    A review that takes both sides has two tallies, and only the first counts as a mention.
    """
    if not aspects.inclusive:
        return said
    shown = themes.shown.reindex(range(len(themes.all)))
    theme, parents = members["theme"].to_numpy(), pd.Index(themes.counted_under, "str")
    topic = pd.Index(list(aspects.members), "str").get_indexer(parents)[theme]
    praises = (shown["side"] == "praise").to_numpy(int)[theme]
    members = members.assign(topic=topic, praises=praises)[topic >= 0]
    members = best_of(members, ["review", "topic", "praises"])
    side = np.where(members["praises"], SIDES["praise"], SIDES["complaint"])
    verdict = side * np.maximum(side * members["verdict"].to_numpy(), LEAST_VERDICT)
    more = members[["review", "product", "topic", "merit", "place", "mixed"]].assign(
        **tallies.counts_of(verdict, np.ones(len(members)), side), strength=0.0
    )

    both = pd.concat([said, more], ignore_index=True)
    cell = sort_key(both["review"].to_numpy(), both["topic"].to_numpy())
    # Within a cell: praise, then complaint, then what is neutral. Of equals, the aspect's own.
    kind = 3 * cell + 2 - 2 * both["praise"].to_numpy() - both["complaint"].to_numpy()
    order = np.argsort(kind, kind="stable")
    first = np.zeros(len(both), bool)
    first[run_starts(cell[order])] = True
    strength = np.maximum.reduceat(both["strength"].to_numpy()[order], np.flatnonzero(first))
    distinct = run_starts(kind[order])
    distinct = distinct[first[distinct] | (kind[order][distinct] % 3 < 2)]
    return (
        both.take(order[distinct])
        .assign(
            mentions=first[distinct].astype(int), strength=strength[first.cumsum()[distinct] - 1]
        )
        .reset_index(drop=True)
    )


def _numbered(
    stored: pd.DataFrame, chosen: Array | bool, reviews: pd.DataFrame, themes: ThemeList
) -> pd.DataFrame:
    """Stored members with their `review` and `product`, and as the user's edits have them."""
    at = np.flatnonzero(chosen & (stored["theme"].to_numpy() >= 0))  # the others are of intents
    own = {name: stored[name].to_numpy().take(at) for name in stored.columns}
    row = own.pop("row")
    for name in ("answers", "quoted"):  # format 2 has neither
        own.setdefault(name, np.full(len(row), ANY_ANSWER))
    own |= {
        "review": reviews.index.to_numpy()[row],
        "product": reviews["product"].to_numpy()[row],
        "theme": themes.counted_as[own["theme"]],
        "verdict": own["verdict"] / PERCENT,
        "merit": own["merit"] / PERCENT + quotability.tie_break(reviews["key"].to_numpy()[row]),
    }
    found = pd.DataFrame(own, copy=False)
    if (hidden := found["theme"] == HIDDEN).any():
        found = found[~hidden]
    if any(theme.part_of for theme in themes.all):
        found = best_in_any_answer(found, ["review", "theme"])
    return found.reset_index(drop=True)


@dataclass(frozen=True, eq=False)
class ThemeStore:
    """Each file is read when it is first needed. The user's edits apply to all that it gives."""

    read: Read
    reviews: ReviewStore
    within: pd.Series | None = None  # by review, the bits of the only answers that count

    @cached_property
    def listed(self) -> ThemeList:
        return ThemeList.stored(self.read)

    @cached_property
    def leads(self) -> pd.DataFrame:
        """As `find_leads` gives them for all the reviews."""
        return read_table(self.read(LEADS))

    @cached_property
    def members(self) -> pd.DataFrame:
        """One row for each `review` and theme, with its `product`."""
        return self._edited(True)

    @cached_property
    def of_intents(self) -> pd.DataFrame:
        """One row for each `review` and intent, whose place in `INTENTS` is its `theme`."""
        found = self._stored[self._stored["theme"] < 0]
        review = self.reviews.ranked.index[found["row"]]
        return found.drop(columns="row").assign(review=review, theme=~found["theme"])

    def with_members(
        self, said: pd.DataFrame, reviews: pd.Index, aspects: AllAspects
    ) -> pd.DataFrame:
        """`with_members`, for the tallies of these reviews."""
        return (
            with_members(said, self.of(reviews), self.listed, aspects)
            if aspects.inclusive
            else said
        )

    def audiences(self, reviews: pd.DataFrame) -> Iterator[tuple[pd.Index, pd.DataFrame]]:
        """Themes by the languages that they reach, each with the reviews in those."""
        return self.reviews.audiences(self.listed.shown["reach"], reviews)

    def of(self, reviews: pd.Index, side: str | None = None) -> pd.DataFrame:
        """The members among some reviews, on one side or both."""
        ranked, shown = self.reviews.ranked, self.listed.shown
        parts = np.flatnonzero(np.bincount(reviews // NUMBERS_PER_PART))
        if "_stored" not in vars(self) and 0 < 2 * len(parts) < len(self.reviews.parts):
            return replace(self, reviews=self.reviews.of_parts(parts)).of(reviews, side)
        chosen = np.zeros(len(ranked), bool)
        chosen[self.reviews.positions(reviews.to_numpy(int))] = True
        members = self.members if chosen.all() else self._edited(chosen[self._stored["row"]])
        themes = shown.index if side is None else shown.index[shown["side"] == side]
        return members[np.isin(members["theme"], themes)]

    @cached_property
    def _stored(self) -> pd.DataFrame:
        """As the parts hold them, but each `row` is a position among all the reviews."""
        found, sizes = self.reviews.stacked(MEMBERS)
        return found.assign(row=found["row"].to_numpy() + np.repeat(self.reviews.firsts, sizes))

    def _edited(self, chosen: Array | bool) -> pd.DataFrame:
        members = _numbered(self._stored, chosen, self.reviews.ranked, self.listed)
        if self.within is None:
            return members
        return in_answers(members, self.within.loc[members["review"]].to_numpy())


def in_answers(members: pd.DataFrame, bits: Array) -> pd.DataFrame:
    """The members that lie in the answers with these bits. A quote from another comes last."""
    inside = members["answers"].to_numpy() & bits
    elsewhere = members["quoted"].to_numpy() & bits == 0
    members = members.assign(answers=inside, merit=members["merit"] - elsewhere)
    return members[inside != 0].reset_index(drop=True)


def best_in_any_answer(members: pd.DataFrame, cell: Sequence[str]) -> pd.DataFrame:
    """`best_of`, with the `answers` of all the cell's rows."""
    key = sort_key(*(members[name].to_numpy(np.int64) for name in cell))
    order = np.argsort(key, kind="stable")
    bits = np.bitwise_or.reduceat(members["answers"].to_numpy()[order], run_starts(key[order]))
    return best_of(members, cell).assign(answers=bits)


def best_of(members: pd.DataFrame, cell: Sequence[str]) -> pd.DataFrame:
    """The best quote of each cell, with how many `reviews` the cell has."""
    key = sort_key(*(members[name].to_numpy() for name in cell))
    order = np.lexsort((-members["merit"].to_numpy(), key))
    starts = run_starts(key[order])
    return members.take(order[starts]).assign(reviews=np.diff(starts, append=len(order)))

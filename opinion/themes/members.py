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
    MEMBERS,
    NUMBERS_PER_PART,
    SHORTLISTS,
    TOP_THEMES,
    part_name,
    read_table,
    to_parquet,
)
from opinion.storage.word_index import mentions_file
from opinion.themes.theme import HIDDEN, ThemeList

PERCENT = 100  # verdicts, strengths and merits are stored in hundredths
SHORTLIST_GROUP = 4_096  # rows; a query reads only those of its products
LEAST_VERDICT = 0.3  # of a member on its aspect, however faint its own words are
_NEUTRAL = 2  # the rank of a tally that takes no side, after praise (0) and complaint (1)
COLUMNS = {
    "row": "int32",  # the review's position in its part
    "theme": "int32",  # its number before the user's edits; an intent's is below zero
    "place": "int32",  # the position in the review of the word around which a quote is cut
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
    packed: pd.DataFrame,
    members: pd.DataFrame,
    part: int,
    themes: ThemeList,
    aspects: AllAspects,
) -> dict[str, Content]:
    """Those of a part's files that change with the classifiers. `packed` are its tallies."""
    numbered = _numbered(members, True, reviews, themes)
    tallied = with_members(tallies.unpacked(packed, reviews), numbered, themes, aspects)
    shortlists = quotability.pointers(tallied).sort_values("product", kind="stable")
    return {
        part_name(ASPECTS, part): to_parquet(packed),
        part_name(MEMBERS, part): to_parquet(members),
        part_name(SHORTLISTS, part): to_parquet(shortlists, SHORTLIST_GROUP),
    }


def with_members(
    tallied: pd.DataFrame, members: pd.DataFrame, themes: ThemeList, aspects: AllAspects
) -> pd.DataFrame:
    """Tallies by review, in which an aspect has every review of its themes, on that theme's side.

    A review that takes both sides has two tallies, and only the first counts as a mention.
    """
    if not aspects.inclusive:
        return tallied
    of_members = _as_tallies(members, themes, aspects)
    return _one_for_each_side(pd.concat([tallied, of_members], ignore_index=True))


def _as_tallies(members: pd.DataFrame, themes: ThemeList, aspects: AllAspects) -> pd.DataFrame:
    """Each review's best member on each side of an aspect, as a tally of that aspect."""
    shown = themes.shown.reindex(range(len(themes.all)))
    theme, parents = members["theme"].to_numpy(), pd.Index(themes.counted_under, "str")
    topic = pd.Index(list(aspects.members), "str").get_indexer(parents)[theme]
    praises = (shown["side"] == "praise").to_numpy(int)[theme]
    members = members.assign(topic=topic, praises=praises)[topic >= 0]
    members = best_of(members, ["review", "topic", "praises"])
    side = np.where(members["praises"], SIDES["praise"], SIDES["complaint"])
    verdict = side * np.maximum(side * members["verdict"].to_numpy(), LEAST_VERDICT)
    return members[["review", "product", "topic", "merit", "place", "mixed"]].assign(
        **tallies.counts_of(verdict, np.ones(len(members)), side), strength=0.0
    )


def _one_for_each_side(tallied: pd.DataFrame) -> pd.DataFrame:
    """By review and topic, the first that praises and the first that complains, or else a neutral.

    Each gets the greatest `strength` of its review and topic.
    """
    cell = sort_key(tallied["review"].to_numpy(), tallied["topic"].to_numpy())
    rank = _NEUTRAL - 2 * tallied["praise"].to_numpy() - tallied["complaint"].to_numpy()
    key = (_NEUTRAL + 1) * cell + rank
    order = np.argsort(key, kind="stable")
    cell_starts = run_starts(cell[order])
    opens_cell = np.zeros(len(tallied), bool)
    opens_cell[cell_starts] = True
    kept = run_starts(key[order])
    kept = kept[opens_cell[kept] | (rank[order[kept]] != _NEUTRAL)]
    strength = np.maximum.reduceat(tallied["strength"].to_numpy()[order], cell_starts)
    found = tallied.take(order[kept]).assign(
        mentions=opens_cell[kept].astype(int), strength=strength[opens_cell.cumsum()[kept] - 1]
    )
    return found.reset_index(drop=True)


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
    def top_themes(self) -> pd.DataFrame:
        """The themes that could stand among each product's pros and cons, by all its reviews."""
        return read_table(self.read(TOP_THEMES))

    @cached_property
    def members(self) -> pd.DataFrame:
        """One row for each `review` and theme, with its `product`."""
        return self._edited(True)

    @cached_property
    def of_intents(self) -> pd.DataFrame:
        """One row for each `review` and intent, whose place in `INTENTS` is its `theme`.

        They are stored among the members, under -1, -2 and so on.
        """
        found = self._stored[self._stored["theme"] < 0]
        review = self.reviews.ranked.index[found["row"]]
        return found.drop(columns="row").assign(review=review, theme=~found["theme"])

    def with_members(
        self, tallied: pd.DataFrame, reviews: pd.Index, aspects: AllAspects
    ) -> pd.DataFrame:
        """`with_members`, for the tallies of these reviews."""
        if not aspects.inclusive:  # then no member has to be read
            return tallied
        return with_members(tallied, self.of(reviews), self.listed, aspects)

    def audiences(self, reviews: pd.DataFrame) -> Iterator[tuple[pd.Index, pd.DataFrame]]:
        """Themes by the languages that they reach, each with the reviews in those."""
        return self.reviews.audiences(self.listed.shown["reach"], reviews)

    def of(self, reviews: pd.Index, side: str | None = None) -> pd.DataFrame:
        """The members among some reviews, on one side or both."""
        ranked, shown = self.reviews.ranked, self.listed.shown
        parts = np.flatnonzero(np.bincount(reviews // NUMBERS_PER_PART))
        is_read = "_stored" in vars(self)
        if not is_read and 0 < len(parts) < len(self.reviews.parts) / 2:  # read only those few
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
    """The members in the survey answers with these bits. A quote from another answer comes last."""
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

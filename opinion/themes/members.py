"""Members: which stored reviews have which themes, and the statement that shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from opinion.arrays import run_starts, sort_key
from opinion.reasons.quotability import TIE_BREAK
from opinion.storage.model_folder import Content, Read
from opinion.storage.review_store import NUMBERS_PER_PART, ReviewStore
from opinion.storage.tables import LEADS, MEMBERS, part_name, read_table, to_parquet
from opinion.themes.theme import HIDDEN, ThemeList

PERCENT = 100  # verdicts, strengths and merits are stored in hundredths
COLUMNS = dict.fromkeys(("row", "theme", "place"), "int32") | {
    "verdict": "int8",
    "strength": "int8",  # how clearly it makes the theme's point
    "merit": "int8",  # as a quote
    "mixed": "bool",  # its passage takes both sides
}


def members_file(part: int, members: pd.DataFrame) -> dict[str, Content]:
    return {part_name(MEMBERS, part): to_parquet(members)}


@dataclass(frozen=True, eq=False)
class ThemeStore:
    """Each file is read when it is first needed. The user's edits apply to all that it gives."""

    read: Read
    reviews: ReviewStore

    @cached_property
    def listed(self) -> ThemeList:
        return ThemeList.stored(self.read)

    @cached_property
    def leads(self) -> pd.DataFrame:
        """As `find_leads` gives them for all the reviews."""
        return read_table(self.read(LEADS))

    @cached_property
    def members(self) -> pd.DataFrame:
        """One row for each `review` and `theme`, with its `product`."""
        found, sizes = self.reviews.stacked(MEMBERS)
        row = found.pop("row").to_numpy() + np.repeat(self.reviews.firsts, sizes)
        ranked = self.reviews.ranked
        # The review's key breaks ties, so that the order of the input doesn't.
        tie_break = (ranked["key"].to_numpy() % TIE_BREAK / TIE_BREAK**2)[row]
        found["review"], found["product"] = ranked.index[row], ranked["product"].to_numpy()[row]
        found["theme"] = self.listed.counted_as[found["theme"].to_numpy()]
        found["verdict"] = found["verdict"].to_numpy() / PERCENT
        found["merit"] = found["merit"].to_numpy() / PERCENT + tie_break
        if (hidden := found["theme"] == HIDDEN).any():
            found = found[~hidden]
        if any(theme.part_of for theme in self.listed.all):
            found = best_of(found, ["review", "theme"])
        return found.reset_index(drop=True)

    def audiences(self, reviews: pd.DataFrame) -> Iterator[tuple[pd.Index, pd.DataFrame]]:
        """Themes by the languages that they reach, each with the reviews in those."""
        return self.reviews.audiences(self.listed.shown["reach"], reviews)

    def of(self, reviews: pd.Index, side: str | None = None) -> pd.DataFrame:
        """The members among some reviews, on one side or both."""
        parts = np.flatnonzero(np.bincount(reviews // NUMBERS_PER_PART))
        if "members" not in vars(self) and 0 < 2 * len(parts) < len(self.reviews.parts):
            return ThemeStore(self.read, self.reviews.of_parts(parts)).of(reviews, side)
        shown, members = self.listed.shown, self.members
        themes = shown.index if side is None else shown.index[shown["side"] == side]
        members = members[np.isin(members["theme"], themes)]
        every = len(reviews) == len(self.reviews.ranked) and reviews.is_unique
        return members if every else members[members["review"].isin(reviews)]


def best_of(members: pd.DataFrame, cell: Sequence[str]) -> pd.DataFrame:
    """The best quote of each cell, with how many `reviews` the cell has."""
    key = sort_key(*(members[name].to_numpy() for name in cell))
    order = np.lexsort((-members["merit"].to_numpy(), key))
    starts = run_starts(key[order])
    return members.take(order[starts]).assign(reviews=np.diff(starts, append=len(order)))

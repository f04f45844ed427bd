"""Labels as a model stores them: hashes of the reviews and ids of entries, and no text.

A review has at most two rows: one that teaches, and one that checks. In either, some answers may be
corrections, which win for their review and neither teach nor check. People correct the mistakes
that they happen to see, and a fit to mistakes alone loses half of the reviews that were right.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.storage.manifest import Manifest
from opinion.storage.model_folder import Content, Read
from opinion.storage.tables import LABELS, read_table, to_parquet
from opinion.themes.theme import HIDDEN, ThemeList

PERSON = "person"  # otherwise a label is by the language model of that name
LEAST_ANSWERED = 0.95  # of a sample; whoever skips more may have chosen which

COLUMNS = {
    "key": "uint64",  # its review's
    "body_key": "uint64",  # finds the review again if an export changes its date or author
    "name_key": "uint64",  # of the review's id, by which `remove` finds a label without its review
    "themes": "str",  # the ids of the entries that the review has, between spaces
    "scope": "str",  # and of all that it was judged for; empty until it is answered
    "corrected": "str",  # and of those among them whose answers are corrections
    "by": "str",
    "check": "bool",
    "turn": "uint64",  # its place in the random order of a check
    "held": "bool",  # the model has its review
}


class Answers(NamedTuple):
    """Labels by entries."""

    has: Array
    covers: Array  # whether the label speaks of the entry at all


@dataclass(frozen=True, eq=False)
class Labels:
    table: pd.DataFrame

    @classmethod
    def none(cls) -> Self:
        return cls(pd.DataFrame(columns=list(COLUMNS)).astype(COLUMNS))

    @classmethod
    def stored(cls, read: Read, manifest: Manifest) -> Self:
        return cls(read_table(read(LABELS))) if LABELS in manifest.files else cls.none()

    def files(self) -> dict[str, Content]:
        return {LABELS: to_parquet(self.table)}

    @cached_property
    def answered(self) -> pd.DataFrame:
        """The rows that are at work: those with an answer, of reviews that the model has."""
        return self.table[(self.table["scope"] != "") & self.table["held"]]

    @property
    def teaching(self) -> pd.DataFrame:
        return self.answered[~self.answered["check"]]

    @cached_property
    def uncorrected(self) -> Self:
        """Without the answers that are corrections."""
        table = self.table.copy()
        own = table[table["corrected"] != ""]
        for column in ("themes", "scope"):
            table.loc[own.index, column] = [
                " ".join(one for one in cell.split() if one not in corrected.split())
                for cell, corrected in zip(own[column], own["corrected"], strict=True)
            ]
        return type(self)(table)

    @property
    def lessons(self) -> pd.DataFrame:
        """All that the classifiers learn from."""
        rows = self.uncorrected.teaching[["key", "themes", "scope"]]
        return rows.sort_values("key", ignore_index=True)

    @property
    def drawn(self) -> pd.DataFrame:
        """For a check, answered or not, in their random order."""
        return self.table[self.table["check"] & self.table["held"]].sort_values("turn")

    @property
    def sample(self) -> pd.DataFrame:
        """The check's answers, as far down its order as nearly all were given."""
        drawn = self.uncorrected.drawn
        answered = (drawn["scope"] != "").to_numpy()
        enough = answered & (answered.cumsum() >= LEAST_ANSWERED * np.arange(1, len(answered) + 1))
        end = np.flatnonzero(enough).max(initial=-1) + 1
        return drawn[:end][answered[:end]]

    @property
    def winning(self) -> pd.DataFrame:
        """One label for each review: a person's before a model's, and then the check's."""
        rows = self.answered.assign(personal=self.answered["by"] == PERSON)
        ordered = rows.sort_values(["personal", "check"], kind="stable")
        return ordered.drop_duplicates("key", keep="last").drop(columns="personal")

    def with_rows(self, rows: pd.DataFrame) -> Self:
        """They replace earlier ones for the same use, but a model's never replaces a person's."""
        both = pd.concat([self.table, rows[list(COLUMNS)].astype(COLUMNS)], ignore_index=True)
        # A person's row ranks above a model's, and that above one without an answer.
        priority = (both["scope"] != "").astype(int) + (both["by"] == PERSON)
        order = priority.sort_values(kind="stable").index
        kept = both.loc[order].drop_duplicates(["key", "check"], keep="last")
        return type(self)(kept.sort_index().reset_index(drop=True))

    def among(self, reviews: pd.DataFrame) -> Self:
        """Matched with a model's reviews, by `key` or else by `body_key`."""
        table = self.table
        lost = table[~table["key"].isin(reviews["key"])].drop_duplicates("key")
        unlabelled = ~reviews["key"].isin(table["key"])
        free = reviews[unlabelled & reviews["body_key"].isin(lost["body_key"])]
        # Where several reviews have one text, the nth lost label goes to the nth of them.
        before, now = (
            one[["key", "body_key"]].assign(repeat=one.groupby("body_key").cumcount())
            for one in (lost, free.sort_values("key"))
        )
        pairs = before.merge(now, on=["body_key", "repeat"], suffixes=("", "_now"))
        key = table["key"].to_numpy().copy()
        at = pd.Index(pairs["key"]).get_indexer(table["key"])
        key[at >= 0] = pairs["key_now"].to_numpy()[at[at >= 0]]
        return type(self)(table.assign(key=key, held=pd.Index(key).isin(reviews["key"])))


def answers_of(rows: pd.DataFrame, listed: ThemeList) -> Answers:
    """By the list's numbers. A label for an entry is one for the own aspects above it too."""

    def marks(cells: pd.Series) -> Array:
        code, distinct = cells.factorize()
        marked = np.zeros((len(distinct), len(listed.all)), bool)
        for at, cell in enumerate(distinct):
            marked[at, [listed.position(one) for one in cell.split() if listed.has(one)]] = True
        return marked[code]

    has = rolled_up(marks(rows["themes"]), listed)
    is_entry = listed.counted_as == np.arange(len(listed.all))
    return Answers(has, (marks(rows["scope"]) & is_entry) | has)


def rolled_up(marks: Array, listed: ThemeList) -> Array:
    """With each column's marks moved to the entry that it is counted as, and to those above."""
    rolled = np.zeros_like(marks)
    for number, entry in enumerate(listed.counted_as):
        if entry != HIDDEN:
            rolled[:, listed.lineage(entry)] |= marks[:, [number]]
    return rolled


def turns(keys: Array, seed: int) -> Array:
    """Each key's place in a random order. A review that is added later has one too."""
    return pd.util.hash_array(keys ^ np.uint64(seed))

"""A label wins for its own review, whatever the classifier says."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.evidence import tallies
from opinion.evidence.aspects import AllAspects
from opinion.storage.draft import Draft
from opinion.storage.tables import JUDGED, JUDGED_INTENTS, read_table
from opinion.themes import intents
from opinion.themes.members import ANY_ANSWER, COLUMNS, PERCENT
from opinion.themes.teaching.labels import Labels, answers_of
from opinion.themes.theme import HIDDEN, ThemeList

MERIT = 0.1  # as a quote, of a passage that the classifier missed; low, so that others go first


@dataclass(frozen=True, eq=False)
class Overrides:
    labels: pd.DataFrame  # the winning ones
    points: pd.DataFrame  # by `key` and `number`, the `place` and `verdict` of a labelled entry
    intent_points: pd.DataFrame  # the same, by the numbers of the intents
    listed: ThemeList
    aspects: AllAspects
    decided_verdict: float  # as in `Tuning`

    @classmethod
    def stored(cls, draft: Draft, listed: ThemeList, aspects: AllAspects) -> Self | None:
        if JUDGED not in draft.manifest.files:
            return None
        labels = Labels.stored(draft.read, draft.manifest)
        judged, of_intents = (read_table(draft.read(name)) for name in (JUDGED, JUDGED_INTENTS))
        decided = draft.manifest.settings.tuning.decided_verdict
        return cls(
            labels.winning,
            judged[judged["has"]],
            of_intents[of_intents["has"]],
            listed,
            aspects,
            decided,
        )

    def on_themes(self, members: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
        """`members` are as a part stores them."""
        is_intent = members["theme"].to_numpy() < 0
        own = replace(self, points=self.intent_points, listed=intents.LISTED)
        of_intents = own._on_members(intents.complemented(members[is_intent]), reviews)
        of_themes = self._on_members(self._before_merging(members[~is_intent], reviews), reviews)
        return pd.concat([of_themes, intents.complemented(of_intents)])

    def _before_merging(self, members: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
        """Without those that were denied a theme which has since been merged into another."""
        unmerged = [replace(one, merged_into=None) for one in self.listed.all]
        apart = replace(self.listed, all=unmerged)
        number = members["theme"].to_numpy()
        is_merged = apart.counted_as[number] != self.listed.counted_as[number]
        stays, _ = replace(self, listed=apart)._corrections(
            members["row"].to_numpy(),
            np.where(is_merged, apart.counted_as[number], HIDDEN),
            pd.Index([], int),
            reviews,
        )
        return members[stays]

    def _on_members(self, members: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
        row, number = members["row"].to_numpy(), self.listed.counted_as[members["theme"]]
        stays, missed = self._corrections(row, number, self.listed.shown.index, reviews)
        added = missed.assign(
            theme=missed["number"],
            verdict=(PERCENT * missed["verdict"]).round(),
            strength=PERCENT,
            merit=PERCENT * MERIT,
            mixed=False,
            answers=ANY_ANSWER,
            quoted=ANY_ANSWER,
        )
        return pd.concat([members[stays], added[list(COLUMNS)].astype(COLUMNS)])

    def on_aspects(self, said: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
        """`said` has tallies by review."""
        own = self.listed.own_aspects
        numbers = pd.Index([own.get(name, HIDDEN) for name in self.aspects.members], int)
        row, number = reviews.index.get_indexer(said["review"]), numbers.to_numpy()[said["topic"]]
        stays, missed = self._corrections(row, number, numbers, reviews)
        verdict = missed["verdict"].to_numpy()
        side = np.where(np.abs(verdict) >= self.decided_verdict, np.sign(verdict), 0)
        added = missed[["place"]].assign(
            review=reviews.index[missed["row"]],
            product=reviews["product"].to_numpy()[missed["row"]],
            topic=numbers.get_indexer_for(missed["number"]),
            **tallies.counts_of(verdict, np.ones(len(missed)), side),
            merit=MERIT,
            mixed=False,
            strength=1.0,
        )
        return pd.concat([said[stays], added], ignore_index=True)

    def _corrections(
        self, row: Array, number: Array, entries: pd.Index, reviews: pd.DataFrame
    ) -> tuple[Array, pd.DataFrame]:
        """Which of the classifier's rows stay, and the points of these `entries` that it missed."""
        labels = self.labels[self.labels["key"].isin(reviews["key"])]
        has, covers = answers_of(labels, self.listed)
        label = pd.Index(labels["key"]).get_indexer(reviews["key"])[row]
        judged = (label >= 0) & (number != HIDDEN)
        stays = np.ones(len(row), bool)
        stays[judged] = (has | ~covers)[label[judged], number[judged]]

        rows = pd.DataFrame({"key": reviews["key"].to_numpy(), "row": np.arange(len(reviews))})
        points = self.points[self.points["number"].isin(entries)].merge(rows)
        found = pd.MultiIndex.from_arrays([row[judged], number[judged]])
        return stays, points[~pd.MultiIndex.from_frame(points[["row", "number"]]).isin(found)]

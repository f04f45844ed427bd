"""What a checked sample says of the counts."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora.messages import Caution, Notice, Parameter
from opinion.arrays import Array
from opinion.storage.manifest import Manifest
from opinion.storage.model_folder import Read
from opinion.storage.tables import JUDGED, read_table
from opinion.themes.teaching.estimates import Stratum, estimates
from opinion.themes.teaching.labels import PERSON, Labels, answers_of
from opinion.themes.theme import ThemeList

FEWEST_CHECKED = 10  # reviews; with fewer, an interval spans nearly everything
MOST_UNCHECKED = 0.25  # of the sample that is due; beyond it, the check is of other reviews


class CheckCounts(NamedTuple):
    """Some checked reviews, and how often one of them has an entry."""

    reviews: int
    counted: int  # by the model
    labelled: int  # by its label
    right: int  # by both


@dataclass(frozen=True, eq=False)
class Check:
    read: Read
    manifest: Manifest

    @cached_property
    def labels(self) -> Labels:
        return Labels.stored(self.read, self.manifest)

    @cached_property
    def sample(self) -> pd.DataFrame:
        """Its labels. A review that a person has taught is known already, and tests nothing."""
        sample, teaching = self.labels.sample, self.labels.teaching
        return sample[~sample["key"].isin(teaching["key"][teaching["by"] == PERSON])]

    @property
    def is_outgrown(self) -> bool:
        """Whether so many reviews were added since that the sample no longer stands for all."""
        unchecked = self.manifest.unchecked
        return unchecked > MOST_UNCHECKED * (unchecked + len(self.sample))

    def figures(
        self, listed: ThemeList, counts: pd.Series, reviews: int, keys: pd.Series | None = None
    ) -> pd.DataFrame:
        """For the entries' `counts` by number, among so many `reviews`: all, or those with `keys`.

        It has no columns unless there is a check, and no figures for an entry that it didn't cover.
        """
        if self.sample.empty:
            return pd.DataFrame(index=counts.index)
        sample, winning = self.sample, self.labels.winning
        if keys is not None:
            sample, winning = (one[one["key"].isin(keys)] for one in (sample, winning))
        # A language model's teaching labels are part of the count that is being checked.
        known = winning[(winning["by"] == PERSON) | winning["check"]]

        numbers = counts.index.to_numpy()
        has, covers = (own[:, numbers] for own in answers_of(sample, listed))
        # Labels settle some reviews. The rest fall into two strata, by whether they were counted.
        known_having, known_all = (own[:, numbers].sum(axis=0) for own in answers_of(known, listed))
        counted = self._counted(sample, listed)[:, numbers]
        unknown_counted = counts.to_numpy() - known_having
        unknown_others = reviews - known_all - unknown_counted

        def stratum(inside: Array, unchecked: Array) -> Stratum:
            checked = covers & inside
            having = checked & has
            return Stratum(np.maximum(unchecked, 0), checked.sum(axis=0), having.sum(axis=0))

        strata = stratum(counted, unknown_counted), stratum(~counted, unknown_others)
        found = estimates(known_having, *strata).set_axis(counts.index)
        found = found.assign(checked_by=pd.array([", ".join(self._authors)] * len(found), "str"))
        usable = (covers.sum(axis=0) >= FEWEST_CHECKED) & (not self.is_outgrown)
        return found[usable].reindex(counts.index)

    def agreement(self, listed: ThemeList) -> dict[str, float]:
        """The `precision` and `recall` of all the entries together."""
        tally = self.tally(listed, list(listed.entries))
        return {
            "precision": tally.right / max(tally.counted, 1),
            "recall": tally.right / max(tally.labelled, 1),
        }

    def tally(self, listed: ThemeList, numbers: list[int]) -> CheckCounts:
        """Of these entries together."""
        if self.sample.empty:
            return CheckCounts(0, 0, 0, 0)
        has, covers = (own[:, numbers] for own in answers_of(self.sample, listed))
        counted = self._counted(self.sample, listed)[:, numbers] & covers
        flags = covers.any(axis=1), counted, has, counted & has
        return CheckCounts(*(int(own.sum()) for own in flags))

    @property
    def notices(self) -> list[Notice]:
        if self.sample.empty:
            return []
        models = [name for name in self._authors if name != PERSON]
        doubt = " They say how well the counts agree with that model, which can be wrong too."
        checked = Notice(
            "checked",
            "Estimates and 95% intervals come from {reviews:,} random reviews, labelled by {}.{}",
            " and ".join(
                "people" if one == PERSON else f"the language model {one}" for one in self._authors
            ),
            doubt if models else "",
            reviews=len(self.sample),
            by=self._authors,
        )
        return self.staleness if self.is_outgrown else [checked, *self.staleness]

    @property
    def staleness(self) -> list[Notice]:
        if self.sample.empty or not (unchecked := self.manifest.unchecked):
            return []
        again = Parameter("check", unchecked)
        template = "Reviews were added after the check, so it is out of date{}. Renew it with {}."
        withheld = " and gives no estimates" if self.is_outgrown else ""
        return [Caution("check_stale", template, withheld, again, reviews=unchecked)]

    @property
    def _authors(self) -> list[str]:
        return sorted(self.sample["by"].unique())

    def _counted(self, sample: pd.DataFrame, listed: ThemeList) -> Array:
        """What the model would have counted, had these reviews not been checked."""
        judged = read_table(self.read(JUDGED))
        row = pd.Index(sample["key"]).get_indexer(judged["key"])
        counted = np.zeros((len(sample), len(listed.all)), bool)
        counted[row[row >= 0], judged["number"][row >= 0]] = judged["counted"][row >= 0]
        return counted

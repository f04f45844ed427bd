"""A request's needs with the reviews that count for them, and notices of how it was understood."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import pandas as pd

from corpora.errors import InputError
from corpora.messages import Caution, Notice
from opinion.answers import coverage
from opinion.answers.filters import Selection
from opinion.needs.search import NeedSearch
from opinion.needs.segmentation import Need
from opinion.requests.notices import words_left_out

WORDINGS_SHOWN = 15  # a notice's facts hold them all


@dataclass(frozen=True, eq=False)
class Understanding:
    tallies: dict[Need, pd.DataFrame]  # one for each selected review; `topic` is the need's place
    notices: list[Notice]

    @cached_property
    def all_tallies(self) -> pd.DataFrame:
        return pd.concat(self.tallies.values(), ignore_index=True)

    @property
    def all_notices(self) -> list[Notice]:
        """The notices, and one more for the needs that no selected review mentions."""
        return self.notices + not_mentioned(self.unmentioned)

    @property
    def unmentioned(self) -> list[Need]:
        return [need for need, tallies in self.tallies.items() if tallies.empty]

    @property
    def words(self) -> dict[str, list[str]]:
        """By need's name, the wordings that were counted."""
        counted = {
            one.facts["need"]: one.facts["wordings"]
            for one in self.notices
            if one.kind == "counted"
        }
        return {
            need.name: list(cast(dict[str, int], counted.get(need.name, {})))
            for need in self.tallies
        }

    def named(self, tallies: pd.DataFrame) -> pd.DataFrame:
        """Tallies with their need's name as `aspect`."""
        names = pd.array([need.name for need in self.tallies], "str")
        return tallies.assign(aspect=names[tallies["topic"].to_numpy()])


def is_asked(request: str | Sequence[str]) -> bool:
    return bool("".join(request).strip(" ,;"))


def understand(
    request: str | Sequence[str], search: NeedSearch, selection: Selection
) -> Understanding:
    read = search.read(request)
    if not read.needs:
        text = request if isinstance(request, str) else ", ".join(request)
        raise InputError("{!r} names no need. Name a thing or a quality, such as 'quiet'.", text)
    tallies: dict[Need, pd.DataFrame] = {}
    notices: list[Notice] = [
        Caution("respelled", "Read {typed!r} as {meant!r}.", typed=typed, meant=meant)
        for typed, meant in read.respelled.items()
    ]
    for topic, need in enumerate(read.needs):
        finding = search.find(need)
        tallies[need] = selection.passing(finding.tallies).assign(topic=topic)
        wordings = finding.wordings[finding.wordings["review"].isin(tallies[need]["review"])]
        if len(wordings):
            notices.append(_counted(need, finding.avoided, wordings))
            notices += coverage.of_need(need, selection, search.stored)
        for phrase in search.unused(need):
            template = "Nobody says {added!r}, so adding it changed nothing."
            notices.append(Caution("added_unused", template, added=" ".join(phrase)))
    template = "No counted review has {struck!r}, so striking it changed nothing."
    notices += [Caution("struck_unused", template, struck=edit.typed[1:]) for edit in read.edits]
    return Understanding(tallies, notices + words_left_out(read.left_out))


def not_mentioned(needs: Sequence[Need], consequence: str = "") -> list[Notice]:
    names = [need.name for need in needs]
    quoted = list(map(repr, names))
    notice = Caution("not_mentioned", "Nobody mentions {}{}.", quoted, consequence, needs=names)
    return [notice] if names else []


def _counted(need: Need, avoided: bool, wordings: pd.DataFrame) -> Notice:
    counts = wordings["wording"].value_counts()
    counts = counts.set_axis(counts.index.astype("str")).loc[lambda own: own > 0]
    counts = counts.sort_index().sort_values(ascending=False, kind="stable")
    shown = [f"{wording} {count:,}" for wording, count in counts.head(WORDINGS_SHOWN).items()]
    if len(counts) > WORDINGS_SHOWN:
        shown.append(f"{len(counts) - WORDINGS_SHOWN} rarer wordings")
    return Notice(
        "counted",
        "Reviews counted for {need!r}{}: {reviews:,} ({}).",
        ", as a thing to avoid" if avoided else "",
        shown,
        need=need.name,
        reviews=wordings["review"].nunique(),
        avoided=avoided,
        wordings=counts.to_dict(),
    )

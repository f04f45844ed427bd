"""From products' scores for each need to their score for the whole request."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, starmap
from typing import Any

import numpy as np
import pandas as pd

from opinion.answers.filters import Selection
from opinion.needs import scores
from opinion.needs.requests import Need
from opinion.needs.search import NeedSearch
from opinion.tuning import Tuning

_NEED_FIELDS = ["need", "score", "mentions", "praise", "complaints", "evidence"]


def by_needs(
    table: pd.DataFrame,
    needs: Sequence[Need],
    selection: Selection,
    search: NeedSearch,
    tuning: Tuning,
) -> pd.DataFrame:
    """A ranked table, scored by the mean over some needs."""

    def scored(need: Need) -> pd.DataFrame:
        finding = search.find(need)
        finding = replace(finding, said=selection.in_window(finding.said))
        own = table
        if (stored := search.stored).mixed:  # rates are of the reviews that could have said it
            reviews = stored.ranked if selection.window is None else selection.window
            reviews = stored.in_languages(reviews, (one.language for one in need.readings))
            sizes = reviews["product"][reviews["score"].notna()].value_counts()
            own = table.assign(reviews=sizes.reindex(table.index, fill_value=0).clip(lower=1))
        if finding.avoided:
            return scores.for_avoided(finding, own)
        return scores.for_need(finding, selection.in_window(search.hints(need)), own, tuning)

    by_need = {need.name: scored(need) for need in needs}
    each = pd.concat(by_need, axis=1).swaplevel(axis=1)
    weights = np.array([search.weight(need) for need in needs])
    score = each["score"] @ weights / weights.sum()

    # A sentence means more than its parts, as far as those go by presence.
    joint = weights * each["by_presence"].iloc[0].to_numpy() * [need.in_passing for need in needs]
    if np.count_nonzero(joint) > 1:
        hints = selection.passing(search.joint_hints(list(compress(needs, joint))))
        share = joint.sum() / (joint.sum() + weights.sum())
        score = (1 - share) * score + share * scores.by_meaning(hints, table)

    praised, met = each["praise"] > 0, each["praise"] > each["complaint"]
    # A need that nobody praises anywhere tells no product from another.
    evidence = (praised | ~praised.any()).all(axis=1) & praised.any(axis=1)
    score = scores.lowered(score, ~evidence, evidence & (met == praised).all(axis=1))
    margin = np.sqrt(each["margin"] ** 2 @ weights**2) / weights.sum()
    return table.assign(
        score=score,
        low=(score - margin).clip(lower=-1),
        high=(score + margin).clip(upper=1),
        overall=table["score"],
        evidence=evidence,
        need_scores=list(map(list, zip(*starmap(_records, by_need.items()), strict=True))),
    )


def _records(need: str, scored: pd.DataFrame) -> list[dict[str, Any]]:
    named = scored.assign(need=need, complaints=scored["complaint"], evidence=scored["praise"] > 0)
    return named[_NEED_FIELDS].to_dict("records")

"""Families: categories whose reviews speak of like things, and so share aspects and themes.

Sedans and wagons have the same faults. A noisy hotel and a noisy grinder have nothing in common.
"""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from corpora.language import Language
from opinion.arrays import Array, unit
from opinion.embeddings.static_vectors import space_of
from opinion.text.tokens import Tokens, topicless

SAME_FAMILY = 0.6  # a cosine; kinds of one product pass 0.75, and different ones stay below 0.45
FEWEST_REVIEWS = 50  # to found a family; fewer would give no themes of their own
MOST_FAMILIES = 30  # each has a space and a classifier to learn and to store
MOST_GROUPS = 500  # of like categories; each category is compared with all of them
PROFILE_WORDS = 3_000  # the commonest, whose vectors make a profile; rare ones would hardly move it
PROFILE_DECIMALS = 4  # as a profile is stored in JSON


@dataclass(frozen=True)
class Families:
    by_category: dict[str, int] = field(default_factory=dict)
    # By family, the mean word vector of the categories that founded it.
    profiles: list[list[float]] = field(default_factory=list)
    # Categories that are like no family and could found none. They use the nearest for now.
    lodgers: list[str] = field(default_factory=list)

    def of(self, categories: pd.Series) -> Array:
        """A category that has not been met is taken for one of the first family."""
        code, distinct = categories.factorize(use_na_sentinel=False)
        return np.array([self.by_category.get(one, 0) for one in distinct], int)[code]

    def unsettled(self, categories: pd.Series) -> Array:
        """For each review's category: is it new, or a lodger that has grown enough to move out?"""
        grown = categories.map(categories.value_counts()) >= FEWEST_REVIEWS
        is_new = ~categories.isin(self.by_category)
        return (is_new | (categories.isin(self.lodgers) & grown)).to_numpy()

    def with_those_of(self, tokens: Tokens, categories: pd.Series, language: Language) -> Self:
        """New categories and lodgers join a like family or, with their like, found one."""
        code, names = categories.factorize(sort=True)
        sizes = np.bincount(code)
        own = _profiles(tokens.where(~tokens.among(topicless(language))), code, language)
        settled = self.by_category.keys() - self.lodgers
        to_place = [at for at in np.argsort(-sizes, kind="stable") if names[at] not in settled]
        by_category, profiles, lodgers = dict(self.by_category), [*self.profiles], {*self.lodgers}
        for group in sorted(_alike(to_place, own, sizes), key=lambda group: -sizes[group].sum()):
            profile = unit(sizes[group] @ own[group])
            cosines = np.array(profiles).reshape(-1, len(profile)) @ profile
            may_found = sizes[group].sum() >= FEWEST_REVIEWS and len(profiles) < MOST_FAMILIES
            if cosines.max(initial=0) >= SAME_FAMILY:
                family = int(cosines.argmax())
            elif may_found or not profiles:
                family = len(profiles)
                profiles.append(profile.round(PROFILE_DECIMALS).tolist())
            else:
                lodgers.update(names[group])
                for name in names[group]:
                    by_category.setdefault(name, int(cosines.argmax()))
                continue
            by_category |= dict.fromkeys(names[group], family)
            lodgers.difference_update(names[group])
        return type(self)(by_category, profiles, sorted(lodgers))

    def categories(self, family: int) -> list[str]:
        return [category for category, own in self.by_category.items() if own == family]


def _alike(ranked: list[int], profiles: Array, sizes: Array) -> list[list[int]]:
    """Categories in groups. Each joins the group that it is most like, or starts one."""
    groups: list[list[int]] = []
    sums = np.zeros((MOST_GROUPS, profiles.shape[1]))
    for at in ranked:
        cosines = unit(sums[: len(groups)]) @ profiles[at]
        starts = cosines.max(initial=0) < SAME_FAMILY and len(groups) < MOST_GROUPS
        group = len(groups) if starts else cosines.argmax()
        if starts:
            groups.append([])
        groups[group].append(at)
        sums[group] += sizes[at] * profiles[at]
    return groups


def _profiles(tokens: Tokens, category: Array, language: Language) -> Array:
    """For each category, the mean static vector of the words that its reviews use."""
    from scipy import sparse  # a query reads families, and must not wait for SciPy

    spelled = list(tokens.vocabulary)
    shape = (category.max(initial=0) + 1, len(spelled))
    uses = sparse.csr_array(
        (np.ones(len(tokens.word)), (category[tokens.review], tokens.word)), shape
    )
    common = np.lexsort((spelled, -uses.sum(axis=0)))[:PROFILE_WORDS]
    return unit(uses[:, common] @ space_of([spelled[at] for at in common], language).vectors)

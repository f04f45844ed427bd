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

MOST_GROUPS = 500  # of like categories that are too small so far
ALIKE = 0.6  # a cosine; kinds of one product pass 0.75, and different products stay below 0.45
FEWEST_REVIEWS = 50  # fewer lodge with the nearest family, however unlike
MOST_FAMILIES = 30
COMMONEST = 3_000  # words


@dataclass(frozen=True)
class Families:
    by_category: dict[str, int] = field(default_factory=dict)
    profiles: list[list[float]] = field(default_factory=list)  # of each one's founders
    lodgers: list[str] = field(default_factory=list)  # categories that are unlike their family

    def of(self, categories: pd.Series) -> Array:
        """A category that has not been met is taken for one of the first family."""
        return categories.map(self.by_category).fillna(0).to_numpy(int)

    def unsettled(self, categories: pd.Series) -> Array:
        """For each review's category: is it new, or a lodger that has grown enough to move out?"""
        grown = categories.map(categories.value_counts()) >= FEWEST_REVIEWS
        return (
            ~categories.isin(self.by_category) | (categories.isin(self.lodgers) & grown)
        ).to_numpy()

    def with_those_of(self, tokens: Tokens, categories: pd.Series, language: Language) -> Self:
        """New categories and lodgers join a like family or, with their like, found one."""
        code, names = categories.factorize(sort=True)
        own, sizes = (
            _profiles(tokens.where(~tokens.among(topicless(language))), code, language),
            np.bincount(code),
        )
        settled = self.by_category.keys() - self.lodgers
        placed = [at for at in np.argsort(-sizes, kind="stable") if names[at] not in settled]
        by_category, profiles, lodgers = dict(self.by_category), [*self.profiles], {*self.lodgers}
        for group in sorted(_alike(placed, own, sizes), key=lambda group: -sizes[group].sum()):
            profile = unit(sizes[group] @ own[group])
            cosines = np.array(profiles).reshape(-1, len(profile)) @ profile
            family, alike = cosines.argmax() if profiles else 0, cosines.max(initial=0) >= ALIKE
            may_found = sizes[group].sum() >= FEWEST_REVIEWS and len(profiles) < MOST_FAMILIES
            if not profiles or (may_found and not alike):
                family, alike = len(profiles), True
                profiles.append(profile.round(4).tolist())
            for name in names[group]:
                by_category[name] = int(family) if alike else by_category.get(name, int(family))
            lodgers = lodgers - {*names[group]} if alike else lodgers | {*names[group]}
        return type(self)(by_category, profiles, sorted(lodgers))

    def categories(self, family: int) -> list[str]:
        return [category for category, own in self.by_category.items() if own == family]


def _alike(ranked: list[int], profiles: Array, sizes: Array) -> list[list[int]]:
    """Categories in groups. Each joins the group that it is most like, or starts one."""
    groups: list[list[int]] = []
    sums = np.zeros((MOST_GROUPS, profiles.shape[1]))
    for at in ranked:
        cosines = unit(sums[: len(groups)]) @ profiles[at]
        starts = cosines.max(initial=0) < ALIKE and len(groups) < MOST_GROUPS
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
    common = np.lexsort((spelled, -uses.sum(axis=0)))[:COMMONEST]
    return unit(uses[:, common] @ space_of([spelled[at] for at in common], language).vectors)

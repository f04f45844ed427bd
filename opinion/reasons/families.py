"""Families: categories whose reviews speak of like things, and so share aspects and themes.

Sedans and wagons have the same faults. A noisy hotel and a noisy grinder have nothing in common.
"""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from corpora.language import Language
from opinion.arrays import Array, unit
from opinion.meaning.static_vectors import StaticSpace
from opinion.meaning.topic_words import topicless
from opinion.text.tokens import Tokens

ALIKE = 0.6  # a cosine; kinds of one product pass 0.75, and different products stay below 0.45
FEWEST_REVIEWS = 50  # a smaller category joins the nearest family, however unlike
MOST_FAMILIES = 30
COMMONEST = 3_000  # words


@dataclass(frozen=True)
class Families:
    by_category: dict[str, int] = field(default_factory=dict)
    profiles: list[list[float]] = field(default_factory=list)  # of each one's first category

    def of(self, categories: pd.Series) -> Array:
        """A category that has not been met is taken for one of the first family."""
        return categories.map(self.by_category).fillna(0).to_numpy(int)

    def with_those_of(self, tokens: Tokens, categories: pd.Series, language: Language) -> Self:
        """Each new category, the largest first, joins a like family or founds one."""
        code, names = categories.factorize(sort=True)
        sizes, by_category, profiles = np.bincount(code), dict(self.by_category), [*self.profiles]
        own = _profiles(tokens.where(~tokens.among(topicless(language))), code)
        for at in np.argsort(-sizes, kind="stable"):
            if names[at] in by_category:
                continue
            cosines = np.array(profiles).reshape(-1, own.shape[1]) @ own[at]
            may_found = sizes[at] >= FEWEST_REVIEWS and len(profiles) < MOST_FAMILIES
            if not profiles or (may_found and cosines.max() < ALIKE):
                by_category[names[at]] = len(profiles)
                profiles.append(own[at].round(4).tolist())
            else:
                by_category[names[at]] = int(cosines.argmax())
        return type(self)(by_category, profiles)

    def categories(self, family: int) -> list[str]:
        return [category for category, own in self.by_category.items() if own == family]


def _profiles(tokens: Tokens, category: Array) -> Array:
    """For each category, the mean static vector of the words that its reviews use."""
    from scipy import sparse  # a query reads families, and must not wait for SciPy

    spelled = list(tokens.vocabulary)
    shape = (category.max(initial=0) + 1, len(spelled))
    uses = sparse.csr_array(
        (np.ones(len(tokens.word)), (category[tokens.review], tokens.word)), shape
    )
    common = np.lexsort((spelled, -uses.sum(axis=0)))[:COMMONEST]
    return unit(uses[:, common] @ StaticSpace([spelled[at] for at in common]).vectors)

"""Themes that a model already has, with some of their stored members as examples."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from opinion.arrays import Array, unit
from opinion.storage.tables import MEMBERS
from opinion.themes.finding.discovery import Discovery, Seed
from opinion.themes.finding.sample import Sample
from opinion.themes.members import ThemeStore
from opinion.themes.stored_sample import labels
from opinion.themes.theme import Theme

MOST_EXAMPLES = 60  # of a theme; its centre hardly moves with more
HEADROOM = 2  # times the passages that its share of the reviews suggests; it may have grown since


@dataclass(frozen=True, eq=False)
class StoredExamples:
    theme: Theme
    reviews: pd.DataFrame  # `text`, `category`, `product_title`, and the `place` of its point
    share: float  # of the reviews of its categories


def examples_of(
    store: ThemeStore, products: pd.DataFrame, numbers: list[int], held_out: Iterable[int] = ()
) -> list[StoredExamples]:
    """For these of a model's themes. Each has its own members, whatever it was merged into.

    No review whose key is `held_out` is an example.
    """
    stored = store.reviews
    members, sizes = stored.stacked(MEMBERS, ["row", "theme", "place"])
    members["row"] += np.repeat(stored.firsts, sizes)
    members = members[members["theme"].isin(numbers)]
    members = members.join(stored.ranked.reset_index()[["review", "key", "product"]], on="row")
    members = members[~members["key"].isin(held_out)]
    members = members.assign(**labels(products, members["product"]))
    chosen = members.sort_values("key").groupby("theme").head(MOST_EXAMPLES)
    texts = stored.texts(chosen["review"])
    chosen = chosen.assign(text=texts["text"].array, answers=texts["answers"].array)
    by_category = products["category"].iloc[stored.ranked["product"]].value_counts()

    def of(number: int) -> StoredExamples:
        categories = members["category"][members["theme"] == number]
        share = len(categories) / max(by_category[categories.unique()].sum(), 1)
        return StoredExamples(store.listed.all[number], chosen[chosen["theme"] == number], share)

    return list(map(of, numbers))


def seeds_of(examples: list[StoredExamples], discovery: Discovery) -> list[Seed]:
    """In the space of the family that is being learned."""
    if not examples:
        return []
    reviews = pd.concat([one.reviews for one in examples], ignore_index=True)
    passages = Sample.read(reviews, discovery.sample.lexicon).passages
    bounds = passages.tokens.bounds
    # Another release may count a few words otherwise.
    token = np.minimum(bounds[:-1] + reviews["place"].to_numpy(), bounds[1:] - 1)
    vectors: Array = discovery.space.embed(passages, discovery.sample.lexicon).passages
    has_words = np.diff(bounds) > 0
    vectors = vectors[passages.of_token[token]] * has_words[:, None]
    ends = np.cumsum([len(one.reviews) for one in examples])
    size = HEADROOM * len(discovery.sample.reviews)
    return [
        Seed(one.theme, unit(own.sum(axis=0)), int(one.share * size) + 1)
        for one, own in zip(examples, np.split(vectors, ends[:-1]), strict=True)
    ]

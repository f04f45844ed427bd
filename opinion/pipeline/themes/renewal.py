"""Themes for a model that holds reviews: those of an update, and those of an upgrade."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from opinion.arrays import Array
from opinion.evidence.aspects import Aspects
from opinion.in_memory import first_topics
from opinion.model import Model
from opinion.pipeline.executors import Workers
from opinion.pipeline.themes.relearning import Change, recounted, with_topics
from opinion.storage.draft import Draft
from opinion.storage.tables import FORMER_THEME_FILES
from opinion.themes import stored_sample
from opinion.themes.finding import learning
from opinion.themes.finding.examples import examples_of
from opinion.themes.teaching.labels import Labels
from opinion.themes.theme import Theme, ThemeList
from opinion.themes.topics import Topics

RECENT_REVIEWS = 3_000  # those added last, among which a few complaints a day can add up
BASELINE_REVIEWS = 10_000  # earlier ones, which show how common a complaint was


def renew(
    draft: Draft, old: pd.DataFrame, products: pd.DataFrame, added: int, pool: Workers
) -> tuple[Draft, Sequence[Theme]]:
    """With new themes where the `added` reviews gather. `old` has the products before the update.

    If one opens, all reviews are classified afresh, or an old complaint would look new only because
    its theme is. So they are if a product turns out to be of another family.
    """
    earlier, stored = ThemeList.stored(draft.read), draft.reviews
    recent = _recent(draft, added)
    moved = False
    for language, before in earlier.families.items():
        among = recent | before.unsettled(products["category"].iloc[stored.ranked["product"]])
        if len(chosen := stored_sample.choose_stored(stored, products, language, among)):
            others = stored_sample.choose_stored(
                stored, products, language, ~among, BASELINE_REVIEWS
            )
            (draft,) = pool.run("Finding themes", _renew, [(draft, language, chosen, others)])
        family = ThemeList.stored(draft.read).families[language].of(products["category"])
        # The old products come first in the table, perhaps with other categories than now.
        earlier_families = [before.of(own["category"]) for own in (old, products)]
        moved |= any((family[: len(one)] != one).any() for one in earlier_families)
    opened = ThemeList.stored(draft.read).all[len(earlier.all) :]
    labels = Labels.stored(draft.read, draft.manifest)
    change = Change.ASPECTS if opened or moved else Change.NOTHING
    return recounted(draft, labels, products, pool, change), opened


def upgrade(old: Model, draft: Draft, pool: Workers) -> Draft:
    """With classifiers, for a model of an earlier format. They need no encoder."""
    files = draft.manifest.files.items()
    draft = draft.noting(files={n: one for n, one in files if not n.endswith(FORMER_THEME_FILES)})
    for language in old.languages.learned:
        job = old.store.folder.absolute(), draft, language.entry.name
        (draft,) = pool.run("Learning themes", _upgrade, [job])
    return draft


def _recent(draft: Draft, added: int) -> Array:
    """By review, whether it is among the last that updates have brought since training."""
    stored = draft.reviews
    recent = np.zeros(len(stored.ranked), bool)
    if added:
        first = max(len(stored.ranked) - max(added, RECENT_REVIEWS), 0)
        # From the start of its part, so that the order of an export's rows makes no difference.
        first = stored.firsts[stored.firsts <= first][-1]
        recent[max(first, draft.manifest.trained["reviews"]) :] = True
    return recent


def _renew(draft: Draft, name: str, chosen: pd.DataFrame, others: pd.DataFrame) -> Draft:
    stored, topics = draft.reviews, Topics.stored(draft.read, draft.languages.by_name[name])
    with threadpool_limits(1):  # sums in BLAS depend on the number of threads
        added = stored_sample.with_text(chosen, stored)
        topics = learning.renew(topics, added, lambda: stored_sample.with_text(others, stored))
    return with_topics(draft, topics)


def _upgrade(folder: str, draft: Draft, name: str) -> Draft:
    old = Model(folder)
    if not old.contents.indexed:
        return with_topics(draft, first_topics(old.contents))
    language, listed = old.languages.by_name[name], old.theme_store.listed
    aspects = replace(Aspects(**language.entry.aspects), inclusive=True)
    numbers = [at for at, one in enumerate(listed.all) if one.language == name]
    kept = dict(zip(numbers, examples_of(old.theme_store, old.products, numbers), strict=True))
    chosen = stored_sample.choose_stored(old.stored_reviews, old.products, name)
    with threadpool_limits(1):
        reviews = stored_sample.with_text(chosen, old.stored_reviews)
        topics = learning.relearn(Topics(language.lexicon, listed, aspects), reviews, kept)
    return with_topics(draft, topics)

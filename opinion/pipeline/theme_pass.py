"""Themes for a model that holds reviews: its first ones, and those of an update."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from opinion.pipeline import indexing
from opinion.pipeline.executors import Workers
from opinion.pipeline.indexing import SavedLexicon
from opinion.reasons import sample
from opinion.reasons.aspects import Aspects
from opinion.reasons.families import Families
from opinion.reasons.sample import Samples
from opinion.storage import model_folder
from opinion.storage.draft import Draft
from opinion.storage.model_folder import Files
from opinion.storage.review_store import MENTIONS
from opinion.storage.tables import THEMES, part_name, read_table
from opinion.themes.classifier import Classifier
from opinion.themes.finding import discovery
from opinion.themes.members import members_file
from opinion.themes.theme import Theme, ThemeList

GATHERING = 3_000  # the reviews added last, among which a few complaints a day can add up


def learn(draft: Draft, chosen: pd.DataFrame, language: str, pool: Workers) -> Draft:
    """With the themes of the stored reviews that `sample.choose_stored` chose."""
    (files,) = pool.run("Finding themes", _learn, [(chosen, language, draft)])
    return draft.with_files(files)


def renew(
    draft: Draft, old: pd.DataFrame, products: pd.DataFrame, added: int, pool: Workers
) -> tuple[Draft, Sequence[Theme]]:
    """With new themes where the `added` reviews gather. `old` has the products before the update.

    If one opens, all reviews are assigned afresh, or an old complaint would look new only because
    its theme is. So they are if a product turns out to be of another family.
    """
    earlier, stored = ThemeList.stored(draft.read), draft.reviews
    recent = np.zeros(len(stored.ranked), bool)
    if added:  # in whole parts, so that the order of an export's rows has no say
        first = len(stored.ranked) - max(added, GATHERING)
        first = stored.firsts[stored.firsts <= max(first, 0)][-1]
        recent[max(first, draft.manifest.trained["reviews"]) :] = True
    moved = False
    for language, before in earlier.families.items():
        among = recent | before.unsettled(products["category"].iloc[stored.ranked["product"]])
        if len(chosen := sample.choose_stored(stored, products, language, among)):
            draft = learn(draft, chosen, language, pool)
        after = ThemeList.stored(draft.read).families[language]
        family = after.of(products["category"])
        taken_for = [before.of(own["category"]) for own in (old, products)]
        moved |= any((family[: len(one)] != one).any() for one in taken_for)
        draft = _with_aspects(draft, language, before, after)
    opened = ThemeList.stored(draft.read).all[len(earlier.all) :]
    return _assign_afresh(draft, products, pool) if opened or moved else draft, opened


def _with_aspects(draft: Draft, language: str, before: Families, after: Families) -> Draft:
    """A category that joins one of several families takes the aspects of its first category."""
    entries = {entry.name: entry for entry in draft.manifest.languages}
    aspects = entries[language].aspects
    by_category = dict(aspects["by_category"])
    for category, family in after.by_category.items():
        if len(after.profiles) > 1 and before.by_category.get(category) != family:
            kin = [one for one in before.categories(family) if one in by_category]
            by_category[category] = by_category[kin[0] if kin else ""]
    entries[language] = replace(entries[language], aspects=aspects | {"by_category": by_category})
    return draft.noting(languages=list(entries.values()))


def _assign_afresh(draft: Draft, products: pd.DataFrame, pool: Workers) -> Draft:
    saved, jobs = SavedLexicon.of(draft), []
    for part in range(draft.manifest.parts):
        reviews, name = (
            draft.reviews.part(part, ["product", "score"]),
            part_name(MENTIONS, part),
        )
        reviews["category"] = products["category"].array[reviews["product"].to_numpy()]
        jobs.append((reviews, draft.only(name), part, saved))
    for written in pool.run("Assigning themes", _assign, jobs):
        draft = draft.with_files(written)
    return draft


def _learn(chosen: pd.DataFrame, name: str, draft: Draft) -> Files:
    language = draft.languages.by_name[name]
    lexicon, earlier = language.lexicon, Classifier.empty(language.lexicon, ThemeList())
    if stored := THEMES in draft.manifest.files:
        earlier = Classifier.stored(draft.read, language)
    samples = Samples.read(sample.with_text(chosen, draft.reviews), lexicon, known=earlier.families)
    found = discovery.discover(samples, Aspects(**language.entry.aspects), earlier)
    if stored and len(found.themes.all) == len(earlier.themes.all):
        # The words stay as they were, or old and new reviews would be judged by different ones.
        spaces = [*earlier.spaces, *found.spaces[len(earlier.spaces) :]]
        found = replace(found, spaces=spaces)
    return model_folder.write(draft.folder, found.files(language.entry.prefix))


def _assign(reviews: pd.DataFrame, own: Draft, part: int, saved: SavedLexicon) -> Files:
    mentions = read_table(own.read(part_name(MENTIONS, part)))
    members = indexing.load(saved).themes.members(mentions.astype({"word": "category"}), reviews)
    return model_folder.write(own.folder, members_file(part, members))

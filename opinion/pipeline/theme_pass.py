"""Themes for a model that holds reviews: its first ones, those of an update, and their leads."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from opinion.pipeline import indexing
from opinion.pipeline.executors import Workers
from opinion.pipeline.indexing import SavedLexicon
from opinion.reasons import sample
from opinion.reasons.aspects import Aspects
from opinion.reasons.sample import Sample
from opinion.storage import model_folder
from opinion.storage.draft import Draft
from opinion.storage.language_store import LanguageStore
from opinion.storage.model_folder import Files
from opinion.storage.review_store import MENTIONS, SCORES, ReviewStore
from opinion.storage.tables import THEMES, part_name, read_table
from opinion.themes.classifier import Classifier
from opinion.themes.finding import discovery
from opinion.themes.leads import leads_file
from opinion.themes.members import ThemeStore, members_file
from opinion.themes.theme import Theme, ThemeList

GATHERING = 3_000  # the reviews added last, among which a few complaints a day can add up


def learn(
    draft: Draft, stored: ReviewStore, products: pd.DataFrame, pool: Workers, first: int = 0
) -> Draft:
    """With the themes of the stored reviews after the `first` so many, if any are new."""
    job = (sample.choose_stored(stored, products, first), draft)
    (files,) = pool.run("Finding themes", _learn, [job])
    return draft.with_files(files)


def open_new(
    draft: Draft, products: pd.DataFrame, added: int, pool: Workers
) -> tuple[Draft, Sequence[Theme]]:
    """With new themes where the `added` reviews gather, and all reviews assigned afresh if so.

    Otherwise an old complaint would look new, only because its theme is.
    """
    stored, known = draft.reviews, len(ThemeList.stored(draft.read, draft.prefix).all)
    first = max(len(stored.ranked) - max(added, GATHERING), draft.manifest.trained["reviews"])
    draft = learn(draft, stored, products, pool, first)
    if opened := ThemeList.stored(draft.read, draft.prefix).all[known:]:
        saved, files = SavedLexicon.of(draft), draft.manifest.files
        names = [
            (part_name(draft.prefix + MENTIONS, n), part_name(SCORES, n))
            for n in range(stored.parts)
        ]
        jobs = [
            (draft.noting(files={name: files[name] for name in own}), n, saved)
            for n, own in enumerate(names)
        ]
        for written in pool.run("Assigning themes", _assign, jobs):
            draft = draft.with_files(written)
    return draft, opened


def with_leads(draft: Draft, products: pd.DataFrame) -> Draft:
    themes = ThemeStore(draft.read, draft.reviews, draft.prefix)
    return draft.with_contents(leads_file(themes, products["category"]))


def _learn(chosen: pd.DataFrame, draft: Draft) -> Files:
    language = LanguageStore(draft.read, draft.manifest.languages[0], draft.manifest.settings)
    reviews, earlier = sample.with_text(chosen, draft.reviews), None
    if draft.prefix + THEMES in draft.manifest.files:
        earlier = Classifier.stored(draft.read, draft.prefix, language.lexicon)
    found = discovery.discover(
        Sample.read(reviews, language.lexicon), Aspects(**language.entry.aspects), earlier
    )
    if earlier and len(found.themes.all) == len(earlier.themes.all):
        return {}
    return model_folder.write(draft.folder, found.files(draft.prefix))


def _assign(own: Draft, part: int, saved: SavedLexicon) -> Files:
    mentions = read_table(own.read(part_name(own.prefix + MENTIONS, part))).astype(
        {"word": "category"}
    )
    scores = read_table(own.read(part_name(SCORES, part)), ["score"])["score"].to_numpy(np.float64)
    members = indexing.load(saved)[1].members(mentions, scores)
    return model_folder.write(own.folder, members_file(part, members, own.prefix))

"""The third pass: workers score each part's reviews, index their words, and give them themes.

A task may be run twice without harm, as a cluster does when it loses a worker.
"""

from collections import Counter
from collections.abc import Iterable
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.evidence.indexing import IndexTotals, by_language
from opinion.pipeline import learning_pass
from opinion.pipeline.executors import Workers
from opinion.pipeline.indexing import Indexed, SavedModel, index_part, recount_part
from opinion.pipeline.intake import staging
from opinion.pipeline.intake.intake import Intake
from opinion.storage import model_folder, review_store
from opinion.storage.draft import Draft
from opinion.storage.review_store import SCORES, TEXTS
from opinion.storage.tables import ASPECTS, MEMBERS, NUMBERS_PER_PART, part_name, read_table
from opinion.tuning import Tuning

UNMERGED_ROWS = 1_000_000  # of parts' totals, so that memory doesn't grow with the number of parts


def score(intake: Intake, draft: Draft, pool: Workers) -> tuple[Draft, Counter[str]]:
    """The draft with the intake's reviews added, and counts of what was read."""
    if not intake.parts:
        return draft, Counter()
    saved = SavedModel.of(draft)
    first = draft.manifest.parts
    jobs = [(path, part, saved) for part, path in enumerate(intake.parts, first)]
    indexed = pool.run("Scoring", _score_part, jobs)
    earlier = [IndexTotals.stored(draft.read)] if first else []
    draft, counts = with_parts(draft, indexed, earlier)
    draft = learning_pass.with_unlearned(draft, by_language(counts))
    return draft.noting(parts=first + len(jobs)), counts


def reindex(products: pd.DataFrame, draft: Draft, pool: Workers) -> Draft:
    """The draft with all that is made from its text made again. Scores stay."""
    indexed = pool.run("Indexing", _reindex_part, _jobs(products, draft, TEXTS, SCORES))
    draft, counts = with_parts(draft, indexed, earlier=[])
    return learning_pass.with_unlearned(draft, by_language(counts))


def recount(
    products: pd.DataFrame, draft: Draft, pool: Workers, only: pd.Index | None = None
) -> Draft:
    """With its themes and own aspects counted again, in all its reviews or `only` in these.

    The list of aspects must be as it was.
    """
    jobs: list[tuple[Any, ...]] = [*_jobs(products, draft, TEXTS, SCORES, ASPECTS, MEMBERS)]
    if only is not None:
        part_of, row = np.divmod(only.to_numpy(), NUMBERS_PER_PART)
        jobs = [(*jobs[part], row[part_of == part]) for part in np.unique(part_of)]
    return reduce(Draft.with_files, pool.run("Counting", _recount_part, jobs), draft)


def _jobs(
    products: pd.DataFrame, draft: Draft, *kinds: str
) -> list[tuple[pd.Series, Draft, int, SavedModel]]:
    """For each part: its products' categories, its files of these `kinds`, and its number."""
    saved = SavedModel.of(draft)
    placement = draft.reviews.placement
    jobs = []
    for part in range(draft.manifest.parts):
        placed = placement["product"][placement["part"] == part]
        categories = products["category"].iloc[placed].set_axis(placed)
        own = draft.only(*(part_name(kind, part) for kind in kinds))
        jobs.append((categories, own, part, saved))
    return jobs


def _score_part(path: Path, part: int, saved: SavedModel) -> Indexed:
    reviews = staging.load(path)
    reviews["weight"] = _vote_weights(reviews, saved.draft.manifest.settings.tuning)
    texts = model_folder.write(saved.draft.folder, review_store.texts_file(part, reviews))
    return index_part(reviews, part, saved).with_files(texts)


def _reindex_part(categories: pd.Series, own: Draft, part: int, saved: SavedModel) -> Indexed:
    return index_part(_stored(categories, own, part), part, saved)


def _recount_part(
    categories: pd.Series, own: Draft, part: int, saved: SavedModel, rows: Array | None = None
) -> model_folder.Files:
    tallied, members = (read_table(own.read(part_name(kind, part))) for kind in (ASPECTS, MEMBERS))
    reviews = _stored(categories, own, part)
    rows = np.arange(len(reviews)) if rows is None else rows
    return recount_part(reviews, rows, tallied, members, part, saved)


def _stored(categories: pd.Series, own: Draft, part: int) -> pd.DataFrame:
    reviews, texts = (read_table(own.read(part_name(kind, part))) for kind in (SCORES, TEXTS))
    category = categories.loc[reviews["product"]].array
    return reviews.assign(text=texts["text"], answers=texts.get("answers", ""), category=category)


def _vote_weights(reviews: pd.DataFrame, tuning: Tuning) -> pd.Series:
    """From 0 to 2, by the share of helpful votes. A review without votes weighs 1."""
    total = reviews["total_votes"]
    helpful = reviews["helpful_votes"].fillna(0).clip(upper=total)
    return ((2 * helpful + tuning.prior_votes) / (total + tuning.prior_votes)).fillna(1.0)


def with_parts(
    draft: Draft, indexed: Iterable[Indexed], earlier: list[IndexTotals]
) -> tuple[Draft, Counter[str]]:
    """Take in the workers' files, and write their totals merged with the `earlier` ones."""
    files: model_folder.Files = {}
    counts: Counter[str] = Counter()
    totals = list(earlier)
    for part in indexed:
        files |= part.files
        counts += part.counts
        totals.append(part.totals)
        if sum(map(len, totals[1:])) > max(UNMERGED_ROWS, len(totals[0])):
            totals = [IndexTotals.merged(totals)]
    merged = IndexTotals.merged(totals).files()
    return draft.with_files(files).with_contents(merged), counts

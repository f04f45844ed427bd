"""The first pass: stage every export, and settle which products and reviews it brings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corpora.cells.ratings import in_stars
from corpora.cells.scales import Scale
from corpora.cells.values import fold
from corpora.errors import InputError
from corpora.messages import Caution, Notice, Notify, Parameter
from corpora.schemas import review_findings
from corpora.schemas.casting import ProductList
from corpora.schemas.habits import Habits
from corpora.schemas.review_columns import column_list
from corpora.schemas.review_findings import Findings
from corpora.schemas.reviews import KEPT_ROLES, ReviewFile
from opinion.arrays import Array
from opinion.model import Model
from opinion.pipeline import removal, summary
from opinion.pipeline.executors import Workers
from opinion.pipeline.intake import deduplication
from opinion.pipeline.intake.exports import Exports
from opinion.pipeline.intake.intake import Intake
from opinion.pipeline.intake.products import (
    all_listed,
    identify_products,
    list_products,
    require_join,
)
from opinion.pipeline.intake.staging import Staged, stage
from opinion.settings import Settings
from opinion.storage.keys import IDENTITY, NO_KEY

FEW_RATINGS = 20


def read(
    exports: Exports, old: Model | None, folder: Path, pool: Workers, notify: Notify
) -> Intake:
    """The exports' reviews, each once. `old` is the model that they are to be added to."""
    listed = exports.listed()
    staged, noted = _stage(exports, old, folder, pool, notify)
    rows, ever_listed = _list_rows(staged), all_listed(old, listed)
    said, notices = identify_products(staged, rows, old, ever_listed, exports.product)
    products = list_products(said, old.products if old else None, ever_listed)
    if listed is not None:
        require_join(products.index, listed)
    for notice in (*notices, *summary.of_join(products, listed)):
        notify(notice)
    if ever_listed is not None:
        ever_listed = ever_listed[ever_listed.index.isin(products.index)]

    numbers = products.index.get_indexer(said["product_id"]).astype(np.int32)
    rows["product"] = numbers[rows.pop("said")]
    dropped = sum((file.dropped for file in staged), Counter[str]())
    dropped["without a product"] = int((rows["product"] < 0).sum())
    rows, repeats = deduplication.distinct(rows[rows["product"] >= 0])
    return Intake(staged, products, ever_listed, rows, dropped + repeats, noted)


def _stage(
    exports: Exports, old: Model | None, folder: Path, pool: Workers, notify: Notify
) -> tuple[list[Staged], dict[str, Any]]:
    """Every table with its scale settled, and what the manifest is to note of their columns."""
    habits, kept_before = (old.manifest.habits, old.manifest.kept) if old else (Habits(), [])
    scale, kept = exports.given_scale(), exports.kept(kept_before)
    staged, notices = _stage_all(
        exports.files(folder.parent, kept, habits, pool.on_cluster), folder, pool
    )
    tables = [file.findings for file in staged]
    scales = _settle_scales(tables, scale, habits.scales)
    for notice in (*notices, *review_findings.notices(tables, exports.product is not None)):
        notify(notice)
    _require_kept(tables, kept[len(kept_before) :])

    chosen = {role: column_list(names) for role, names in exports.columns.items()}
    roles = {
        fold(names[0]): role for table in tables for role, names in table.columns.roles.items()
    }
    habits = Habits({**habits.chosen, **chosen}, {**habits.roles, **roles}, scales)
    # A product has a city too. The other roles are kept by default, where an export has them.
    found = [role for role in KEPT_ROLES if any(role in table.kept for table in tables)]
    return staged, {"kept": list(dict.fromkeys(["city", *kept, *found])), "habits": habits}


def _stage_all(
    exports: Sequence[ReviewFile], folder: Path, pool: Workers
) -> tuple[list[Staged], list[Notice]]:
    jobs = [(file, folder / f"staged-{number}") for number, file in enumerate(exports)]
    results = list(pool.run("Reading", stage, jobs))
    lists = [result for result in results if isinstance(result, ProductList)]
    if lists and len(lists) == len(results):
        raise lists[0]
    staged = [table for result in results if isinstance(result, list) for table in result]
    return staged, [Caution("not_reviews", "Not read: {}", one.message) for one in lists]


def _settle_scales(
    tables: Sequence[Findings], given: Scale | None, before: Mapping[str, Sequence[str]]
) -> dict[str, Sequence[str]]:
    """Give each table its scale, and return all that each column has now had."""
    known = dict(before)
    for table in sorted(tables, key=lambda one: -one.ratings.total()):
        # A few ratings show no scale, and take that of a larger file with the same column.
        table.settle_scale(given, known if table.ratings.total() < FEW_RATINGS else before)
        if table.scale:
            known[table.rating_column] = sorted(
                {*known.get(table.rating_column, ()), str(table.scale)}
            )
    return known


def _require_kept(tables: Sequence[Findings], keep: Sequence[str]) -> None:
    if missing := [name for name in keep if not any(name in table.kept for table in tables)]:
        raise InputError(
            "{} names {!r}, but no file has that column.", Parameter("keep"), missing[0]
        )


def against_stored(intake: Intake, old: Model) -> tuple[Intake, pd.Index]:
    """Without the reviews that a model holds or has removed, and the stored ones to be replaced."""
    rows = intake.rows
    if (gone := removal.removed(old.contents)) is not None:
        removed = rows.index.isin(deduplication.pair(gone, rows)["new"])
        intake = intake.without("removed from the model", removed)
    wanted = {
        key: pd.Index(rows[key][rows[key] != NO_KEY].unique())
        for key in ("id_key", "text_key", "body_key")
    }

    def alike(part: pd.DataFrame) -> Array:  # only those are kept in memory
        return np.any([keys.get_indexer(part[key]) >= 0 for key, keys in wanted.items()], axis=0)

    stored = old.stored_reviews.scores(IDENTITY, alike)
    stale = deduplication.superseded(stored)  # format 1 kept every version
    outcome = deduplication.reconcile(stored.drop(stale), intake.rows)
    intake = intake.without("already in the model", ~intake.rows.index.isin(outcome.fresh.index))
    return replace(intake, rows=outcome.fresh), outcome.replaced.union(stale)


def without_small_products(intake: Intake, settings: Settings) -> Intake:
    fewest = settings.tuning.fewest_product_reviews
    few = intake.rows.groupby("product")["key"].transform("size") < fewest
    return intake.without(f"of products with under {fewest} reviews ({settings.method})", few)


def _list_rows(staged: Sequence[Staged]) -> pd.DataFrame:
    """The staged rows by position, each with its `table`. `said` is its row in all details."""
    parts, first = [], 0
    for number, file in enumerate(staged):
        for rows, details in zip(file.rows, file.details, strict=True):
            stars = in_stars(rows, file.findings.scale)
            own = rows.assign(said=rows["details"] + first, table=np.int32(number), stars=stars)
            parts.append(own.drop(columns=["details", "bare_rating"]))
            first += len(details)
    return pd.concat(parts, ignore_index=True)

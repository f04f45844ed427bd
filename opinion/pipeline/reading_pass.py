"""The first pass: stage every export, and settle which products and reviews it brings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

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
from opinion.answers.review_scores import lexicon_scores
from opinion.model import Model
from opinion.pipeline import summary
from opinion.pipeline.executors import Workers
from opinion.pipeline.intake import renaming, settling, sharding
from opinion.pipeline.intake.exports import Exports
from opinion.pipeline.intake.held import Held
from opinion.pipeline.intake.intake import Intake
from opinion.pipeline.intake.products import (
    all_listed,
    as_formerly,
    identify_products,
    list_products,
    require_join,
)
from opinion.pipeline.intake.settling import Rules, Settled
from opinion.pipeline.intake.sharding import Shard
from opinion.pipeline.intake.staging import Staged, stage
from opinion.pipeline.surveys import respondents
from opinion.storage.tombstones import tombstones_of

FEW_RATINGS = 20  # fewer may miss both ends of their scale


def read(
    exports: Exports, model: Model | None, rules: Rules, folder: Path, pool: Workers, notify: Notify
) -> Intake:
    """The exports' reviews, each once, without those that the folder's `model` keeps out."""
    listed = exports.listed()
    old = model if rules.adding else None  # `train` keeps only the tombstones of a `model`
    old_products = old.products if old else None
    staged, noted = _stage(exports, old, folder, pool, notify)
    ever_listed = all_listed(old, listed)
    said, notices = identify_products(staged, old, ever_listed, exports.product)
    former = _former_ids(staged, said, model, pool)
    # A product is joined to its former self, unless that is gone or the model has both.
    joins = former.isin(said["product_id"])
    if old is not None:
        joins |= ~former.index.isin(old.products.index)
    said = as_formerly(said, former[joins], old_products)
    products = list_products(said, old_products, ever_listed)
    if listed is not None:
        require_join(products.index, listed)
    for notice in (*notices, *summary.of_renaming(former), *summary.of_join(products, listed)):
        notify(notice)
    if ever_listed is not None:
        ever_listed = ever_listed[ever_listed.index.isin(products.index)]

    ids = said["product_id"].array
    numbers = products.index.get_indexer(ids).astype(np.int32)
    said = said[["table", "said", "reviews"]].assign(product=numbers)
    dropped = sum((file.dropped for file in staged), Counter[str]())
    dropped["without a product"] = int(said["reviews"][numbers < 0].sum())
    written = (numbers >= 0) & (said["reviews"] > 0)
    shards = sharding.shard(staged, said[written], products["category"], folder, pool)
    held = None
    if model is not None:
        new_ids = pd.Series(former.index, former)[~joins.to_numpy()]  # by former id
        present = pd.Series(numbers, ids).groupby(level=0).first()
        held = Held.of(model, present, new_ids[~new_ids.index.duplicated()])
        if rules.afresh:
            held = held.without_versions()
    settled = _settle(shards, products, held, rules, folder, pool)
    tombstones = [tombstones_of(one.versions, products.index, replaced=True) for one in settled]
    sizes = [one.sizes for one in settled] or [pd.DataFrame(columns=["reviews", "characters"])]
    parts = [path for one in settled for path in one.parts]
    dropped = sum((one.dropped for one in settled), dropped)
    repeats = bool(dropped["already in the model"] or (len(staged) > 1 and dropped["duplicates"]))
    return Intake(
        parts=parts,
        sizes=pd.concat(sizes).groupby(level=0).sum(),
        replaced=pd.Index([n for one in settled for n in one.replaced], dtype=np.int64),
        tombstones=[*([held.tombstones] if held else []), *tombstones],
        found=[one.found for one in settled],
        products=products,
        listed=ever_listed,
        dropped=dropped,
        silent=respondents.with_staged(old, staged, said[numbers >= 0], repeats, notify),
        passed_over=[
            *(keys for file in staged for keys in file.passed_over),
            *(one.passed_over for one in settled),
        ],
        noted=noted,
    )


def _former_ids(
    staged: Sequence[Staged], said: pd.DataFrame, model: Model | None, pool: Workers
) -> pd.Series:
    """By the id of each renamed product, the one that it had."""
    ids = set(said["product_id"]).union([] if model is None else model.products.index)
    if said.groupby("table")["product_id"].nunique().min() == len(ids) or said.empty:
        return pd.Series([], pd.Index([], "str"), "str")  # no table lacks any product
    job = staged, said, None if model is None else model.store.folder.absolute()
    (former,) = pool.run("Matching products", renaming.find, [job])
    return former


def _settle(
    shards: Sequence[Shard],
    products: pd.DataFrame,
    held: Held | None,
    rules: Rules,
    folder: Path,
    pool: Workers,
) -> list[Settled]:
    numbered = products.reset_index()
    rules = replace(rules, by_product=len(shards) > 1)
    jobs = [
        (
            one.pieces,
            numbered.loc[one.products],
            held and held.of_products(one.products),
            rules,
            folder / f"settled-{number}",
        )
        for number, one in enumerate(shards)
    ]
    settled = list(pool.run("Dropping repeats", settling.settle, jobs))
    for path in {piece.path for one in shards for piece in one.pieces}:
        path.unlink()
    return settled


def _stage(
    exports: Exports, old: Model | None, folder: Path, pool: Workers, notify: Notify
) -> tuple[list[Staged], dict[str, Any]]:
    """Every table with its scale settled, and what the manifest is to note of their columns."""
    habits = old.manifest.habits if old else Habits()
    kept_before = old.manifest.kept if old else []
    scale = exports.given_scale()
    kept = exports.kept(kept_before)
    files = exports.files(folder.parent, kept, habits, pool.on_cluster)
    staged, notices = _stage_all(files, folder, pool)
    tables = [file.findings for file in staged]
    scales = _settle_scales(tables, scale, habits.scales)
    for notice in (*notices, *review_findings.notices(tables, exports.product is not None)):
        notify(notice)
    _require_kept(tables, kept[len(kept_before) :])

    chosen = {role: column_list(names) for role, names in exports.columns.items()}
    roles = {
        fold(names[0]): role for table in tables for role, names in table.columns.roles.items()
    }
    asked = {fold(name) for table in tables for name in table.columns.questions}
    questions = sorted(asked.union(habits.questions))
    # Of `stars`, `nps` and `csat`, the last that was chosen counts, so it goes to the end.
    earlier = {role: names for role, names in habits.chosen.items() if role not in chosen}
    habits = Habits(earlier | chosen, {**habits.roles, **roles}, scales, questions)
    # A product has a city too. The other roles are kept by default, where an export has them.
    found = [role for role in KEPT_ROLES if any(role in table.kept for table in tables)]
    found += [name for table in tables for name in table.columns.segments if name in table.kept]
    return staged, {
        "kept": list(dict.fromkeys(["city", *kept, *found])),
        "habits": habits,
        "measure": respondents.measure_of(tables, old, notify),
    }


def _stage_all(
    exports: Sequence[ReviewFile], folder: Path, pool: Workers
) -> tuple[list[Staged], list[Notice]]:
    jobs = [(file, folder / f"staged-{number}") for number, file in enumerate(exports)]
    results = pool.run_reporting("Reading", stage, jobs)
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
        remembered = known if table.ratings.total() < FEW_RATINGS else before
        table.settle_scale(given, remembered, lexicon_scores)
        known.update(table.to_remember(known))
    return known


def _require_kept(tables: Sequence[Findings], keep: Sequence[str]) -> None:
    if missing := [name for name in keep if not any(name in table.kept for table in tables)]:
        raise InputError(
            "{} names {!r}, but no file has that column.", Parameter("keep"), missing[0]
        )

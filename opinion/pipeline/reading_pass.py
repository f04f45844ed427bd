"""The first pass: stage every export, and settle which products and reviews it brings."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from corpora.cells.scales import Scale
from corpora.errors import InputError
from corpora.messages import Caution, Notice, Notify, Parameter
from corpora.reading.locations import split_name
from corpora.schemas import review_findings
from corpora.schemas.review_columns import ProductList
from corpora.schemas.review_findings import Findings
from corpora.schemas.reviews import KEPT_ROLES, ReviewFile
from opinion.model import Model
from opinion.pipeline import summary
from opinion.pipeline.executors import Workers
from opinion.pipeline.intake import deduplication
from opinion.pipeline.intake.exports import Exports
from opinion.pipeline.intake.products import list_products
from opinion.pipeline.intake.staging import Chosen, Staged, stage
from opinion.reasons.sample import labels
from opinion.settings import Settings
from opinion.storage.manifest import Manifest
from opinion.storage.review_store import ReviewStore

FEW_RATINGS = 20
_NO_ROWS = pd.DataFrame({"key": np.uint64(), "size": 0, "product": 0}, index=[])


@dataclass(frozen=True)
class Intake:
    """What a run has read. The text stays on disk."""

    staged: Sequence[Staged]
    products: pd.DataFrame  # all that the model will have
    rows: pd.DataFrame  # `key`, `size` and `product` of each review to add, by staged position
    dropped: Counter[str]  # how many other rows there were, by reason
    noted: dict[str, Any]  # for the manifest

    def without(self, reason: str, rows: pd.Series) -> Self:
        dropped = self.dropped + Counter({reason: int(rows.sum())})
        return replace(self, rows=self.rows[~rows], dropped=dropped)

    def by_part(self, rows: pd.DataFrame) -> Iterator[Chosen]:
        """Some of `rows`, in their order, grouped by the staged part that holds them."""
        first = 0
        for file in self.staged:
            for path, staged in zip(file.paths, file.rows, strict=True):
                own = rows.loc[first : first + len(staged) - 1, ["key", "product"]]
                own = own.assign(**labels(self.products, own["product"]))
                if len(own):
                    yield Chosen(path, file.findings.scale, own.set_axis(own.index - first))
                first += len(staged)


def read(
    exports: Exports, old: Model | None, folder: Path, pool: Workers, notify: Notify
) -> Intake:
    """The exports' reviews, each once. `old` is the model that they are to be added to."""
    known = old.products if old else None
    manifest = old.manifest if old else Manifest(Settings(), [], {})
    scale, kept = exports.given_scale(), exports.kept(manifest.kept)
    files = exports.files(folder.parent, kept, manifest.open_roles, pool.on_cluster)
    listed = exports.listed()
    staged, notices = _stage_all(files, known, folder, pool)
    tables = [file.findings for file in staged]
    scales = _settle_scales(tables, scale, manifest.scales)
    for notice in (*notices, *review_findings.notices(tables)):
        notify(notice)
    _require_kept(tables, kept[len(manifest.kept) :])
    products = list_products(staged, known, listed)
    for notice in summary.of_join(products, listed):
        notify(notice)
    # A product has a city too. The other roles are kept by default, where an export has them.
    found = [role for role in KEPT_ROLES if any(role in table.kept for table in tables)]
    roles = {name: role for table in tables for name, role in table.columns.open_roles.items()}
    noted = {
        "kept": list(dict.fromkeys(["city", *kept, *found])),
        "scales": scales,
        "open_roles": manifest.open_roles | roles,
    }
    rows = _list_rows(staged, products)
    intake = Intake(
        staged, products, rows, sum((file.dropped for file in staged), Counter()), noted
    )
    return intake.without("duplicates", rows["key"].duplicated())


def _stage_all(
    exports: Sequence[ReviewFile], known: pd.DataFrame | None, folder: Path, pool: Workers
) -> tuple[list[Staged], list[Notice]]:
    """`known` has the products that the model already holds."""
    # Tomorrow's export of one product is the same product, whatever the file is called.
    unnamed = known.index[0] if known is not None and len(known) == 1 else ""
    stems = Counter(split_name(file.name)[0] for file in exports)
    # Otherwise kettle/reviews.csv and toaster/reviews.csv would be one product.
    names = [unnamed or file.name * (stems[split_name(file.name)[0]] > 1) for file in exports]
    jobs = [(file, folder / f"staged-{n}", names[n]) for n, file in enumerate(exports)]
    results = list(pool.run("Reading", stage, jobs))
    lists = [result for result in results if isinstance(result, ProductList)]
    if lists and len(lists) == len(results):
        raise lists[0]
    staged = [table for result in results if isinstance(result, list) for table in result]
    return staged, [Caution("not_reviews", "Not read: {}", one.message) for one in lists]


def _settle_scales(
    tables: Sequence[Findings], given: Scale | None, remembered: Mapping[str, str]
) -> dict[str, str]:
    """Give each table its scale, and return all that are to be remembered, by column."""
    now: dict[str, str] = {}
    for table in sorted(tables, key=lambda one: -one.ratings.total()):
        # A few ratings show no scale, and take that of a larger file with the same column.
        lent = now if table.ratings.total() < FEW_RATINGS else {}
        table.settle_scale(given, {**remembered, **lent})
        if table.scale:
            now.setdefault(table.rating_column, str(table.scale))
    return {**remembered, **now}


def _require_kept(tables: Sequence[Findings], keep: Sequence[str]) -> None:
    if missing := [name for name in keep if not any(name in table.kept for table in tables)]:
        raise InputError(
            "{} names {!r}, but no file has that column.", Parameter("keep"), missing[0]
        )


def without_held(intake: Intake, stored: ReviewStore) -> Intake:
    return intake.without("already in the model", deduplication.held(intake.rows["key"], stored))


def without_small_products(intake: Intake, settings: Settings) -> Intake:
    fewest = settings.tuning.fewest_product_reviews
    few = intake.rows.groupby("product")["key"].transform("size") < fewest
    return intake.without(f"of products with under {fewest} reviews ({settings.method})", few)


def _list_rows(staged: Sequence[Staged], products: pd.DataFrame) -> pd.DataFrame:
    parts = [
        rows.drop(columns="details").assign(product=numbers[rows["details"]])
        for file in staged
        for rows, details in zip(file.rows, file.details, strict=True)
        for numbers in [products.index.get_indexer(details["product_id"]).astype(np.int32)]
    ]
    if not parts:
        return _NO_ROWS
    return deduplication.with_coincidences_apart(pd.concat(parts, ignore_index=True))

"""The first pass: stage every export, and settle which products and reviews it brings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from corpora.errors import InputError
from corpora.messages import Parameter
from corpora.reading.locations import split_name
from corpora.schemas.reviews import ReviewFile
from opinion.pipeline import deduplication
from opinion.pipeline.executors import Workers
from opinion.pipeline.products import list_products
from opinion.pipeline.staging import Chosen, Staged, stage
from opinion.reasons.sample import labels
from opinion.settings import Settings
from opinion.storage.review_store import ReviewStore

_NO_ROWS = pd.DataFrame({"key": np.uint64(), "size": 0, "product": 0}, index=[])


@dataclass(frozen=True)
class Intake:
    """What a run has read. The text stays on disk."""

    staged: Sequence[Staged]
    products: pd.DataFrame  # all that the model will have
    rows: pd.DataFrame  # `key`, `size` and `product` of each review to add, by staged position
    dropped: Counter[str]  # how many other rows there were, by reason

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
                    yield Chosen(path, file.scale, own.set_axis(own.index - first))
                first += len(staged)


def stage_exports(
    exports: Sequence[ReviewFile], known: pd.DataFrame | None, folder: Path, pool: Workers
) -> list[Staged]:
    """`known` has the products that the model already holds."""
    # Tomorrow's export of one product is the same product, whatever the file is called.
    unnamed = known.index[0] if known is not None and len(known) == 1 else ""
    stems = Counter(split_name(file.name)[0] for file in exports)
    # Otherwise kettle/reviews.csv and toaster/reviews.csv would be one product.
    names = [unnamed or file.name * (stems[split_name(file.name)[0]] > 1) for file in exports]
    jobs = [(file, folder / f"staged-{n}", names[n]) for n, file in enumerate(exports)]
    return list(pool.run("Reading", stage, jobs))


def require_kept(staged: Sequence[Staged], keep: Sequence[str]) -> None:
    if missing := [name for name in keep if not any(name in file.kept for file in staged)]:
        raise InputError(
            "{} names {!r}, but no file has that column.", Parameter("keep"), missing[0]
        )


def take_in(
    staged: Sequence[Staged], known: pd.DataFrame | None, listed: pd.DataFrame | None
) -> Intake:
    """The staged reviews, each once. `listed` is the user's products file."""
    products = list_products(staged, known, listed)
    rows = _list_rows(staged, products)
    intake = Intake(staged, products, rows, sum((file.dropped for file in staged), Counter()))
    return intake.without("duplicates", rows["key"].duplicated())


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

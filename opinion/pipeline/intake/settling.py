"""A worker's task: keep each review of one shard once, and cut those into the parts to score."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from more_itertools import constrained_batches

from opinion.arrays import Array
from opinion.model import Model
from opinion.pipeline import removal
from opinion.pipeline.intake import deduplication, sharding, staging
from opinion.pipeline.intake.sampling import sampled_size
from opinion.pipeline.intake.sharding import Piece
from opinion.reasons.sample import labels
from opinion.storage.keys import IDENTITY, NO_KEY

PART_REVIEWS, PART_CHARACTERS = 25_000, 6_000_000  # a worker holds one part's tokens at a time
HELD_REVIEWS = 2 * sharding.SHARD_REVIEWS  # with their text; only a huge product has more
_COMPARED = [*IDENTITY, "key", "size", "table"]
_SETTLED = ["key", "date", "revised", "stars"]


@dataclass(frozen=True)
class Rules:
    """What holds for every shard of a run."""

    old: Path | None = None  # the folder of the model that is being updated
    fewest: int = 0  # reviews, for a product to be kept
    method: str = ""  # the one that asks for those
    by_product: bool = False  # the parts are in order of product, and not in that of the input


@dataclass(frozen=True)
class Settled:
    parts: list[Path]
    sizes: pd.DataFrame  # by category, its `reviews` and the `characters` that could be sampled
    dropped: Counter[str]
    replaced: pd.Index  # the stored reviews of which there is a newer version


def settle(pieces: Sequence[Piece], products: pd.DataFrame, rules: Rules, prefix: Path) -> Settled:
    """`products` are those of the shard, by number."""
    every = pd.concat((piece.load(_COMPARED) for piece in pieces), ignore_index=True)
    rows, dropped = deduplication.distinct(every)
    replaced = pd.Index([], dtype=np.int64)
    if rules.old is not None:
        rows, replaced = _against_stored(rows, Model(rules.old), dropped)
    few = rows.groupby("product")["key"].transform("size") < rules.fewest
    dropped[f"of products with under {rules.fewest} reviews ({rules.method})"] += int(few.sum())
    rows = rows[~few]

    paths = []
    for number, part in enumerate(_parts(pieces, rows, products, rules.by_product)):
        paths.append(prefix.with_name(f"{prefix.name}-{number}.arrow"))
        staging.save([part], paths[-1])
    sizes = pd.DataFrame({"reviews": 1, "characters": sampled_size(rows)}, rows.index)
    category = products["category"].loc[rows["product"]].to_numpy()
    return Settled(paths, sizes.groupby(category).sum(), +dropped, replaced)


def _against_stored(
    rows: pd.DataFrame, old: Model, dropped: Counter[str]
) -> tuple[pd.DataFrame, pd.Index]:
    """Without the reviews that a model holds or has removed, and the stored ones to be replaced."""
    if (gone := removal.removed(old.contents)) is not None:
        removed = deduplication.pair(gone, rows)["new"]
        dropped["removed from the model"] += len(removed)
        rows = rows.drop(removed)
    wanted = {
        key: pd.Index(rows[key][rows[key] != NO_KEY].unique())
        for key in ("id_key", "text_key", "body_key")
    }
    products = rows["product"].unique()

    def alike(part: pd.DataFrame) -> Array:  # only those are kept in memory
        shared = [keys.get_indexer(part[key]) >= 0 for key, keys in wanted.items()]
        return np.any(shared, axis=0) & np.isin(part["product"], products)

    stored = old.stored_reviews.holding(products).scores(IDENTITY, alike)
    stale = deduplication.superseded(stored)  # format 1 kept every version
    outcome = deduplication.reconcile(stored.drop(stale), rows)
    dropped["already in the model"] += len(rows) - len(outcome.fresh)
    return outcome.fresh, outcome.replaced.union(stale)


def _parts(
    pieces: Sequence[Piece], rows: pd.DataFrame, products: pd.DataFrame, by_product: bool
) -> Iterator[pd.DataFrame]:
    """The chosen `rows` with all their columns. Their index is their position in the pieces."""
    first = 0
    for held in constrained_batches(
        pieces, HELD_REVIEWS, get_len=lambda one: one.reviews, strict=False
    ):
        table = sharding.joined(piece.load() for piece in held)
        table.index += first
        first += len(table)
        table = table[table.index.isin(rows.index)]
        table = table.assign(**{name: rows[name].loc[table.index] for name in _SETTLED})
        table = table.assign(**labels(products, table["product"]))
        if by_product:
            table = table.sort_values(["category", "product"], kind="stable")
        fill = np.maximum(table["size"] / PART_CHARACTERS, 1 / PART_REVIEWS).cumsum()
        # Parts of one size keep the workers equally busy.
        number = np.ceil(fill / fill.max() * np.ceil(fill.max())).to_numpy()
        yield from (own for _, own in table.groupby(number))

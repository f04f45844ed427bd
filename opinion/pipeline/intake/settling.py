"""A worker's task: keep each review of one shard once, and cut those into the parts to score."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from more_itertools import constrained_batches

from opinion.arrays import Array
from opinion.pipeline.intake import deduplication, sharding, staging, versions
from opinion.pipeline.intake.held import Held
from opinion.pipeline.intake.sampling import sampled_size
from opinion.pipeline.intake.sharding import Piece
from opinion.pipeline.replacing import with_texts_of
from opinion.storage.keys import IDENTITY
from opinion.themes.stored_sample import labels

# A worker holds one part's tokens at a time, so these bound its memory.
PART_REVIEWS = 25_000
PART_CHARACTERS = 6_000_000
HELD_REVIEWS = 2 * sharding.SHARD_REVIEWS  # with their text; only a huge product has more
_COMPARED = [*IDENTITY, "former_key", "key", "size", "table"]
_SETTLED = ["key", *IDENTITY]


@dataclass(frozen=True, eq=False)
class Rules:
    """What holds for every shard of a run."""

    adding: bool = False  # to the reviews that are held, and not taking their place
    afresh: bool = False  # the rows are taken as they are, whatever versions were held
    fewest: int = 0  # reviews, for a product to be kept
    method: str = ""  # the one that sets `fewest`, for the message
    by_product: bool = False  # the parts are in order of product, and not in that of the input
    sought: pd.DataFrame | None = None  # held reviews, to see how many the run brings again


@dataclass(frozen=True)
class Settled:
    parts: list[Path]
    sizes: pd.DataFrame  # by category, its `reviews` and the `characters` that could be sampled
    dropped: Counter[str]
    replaced: pd.Index  # the stored reviews of which there is a newer version
    versions: pd.DataFrame  # the keys of all that newer versions replace, stored or not
    found: pd.DataFrame  # the keys of the rows that have a sought text
    passed_over: Array  # the hashed ids of the rows that are not stored under them


def settle(
    pieces: Sequence[Piece], products: pd.DataFrame, held: Held | None, rules: Rules, prefix: Path
) -> Settled:
    """`products` are those of the shard, by number."""
    read = pd.concat((piece.load(_COMPARED) for piece in pieces), ignore_index=True)
    stored = read[IDENTITY][:0] if held is None else held.stored(read)
    every = read if held is None else held.up_to_date(read, stored, fill=not rules.adding)
    rows, dropped = deduplication.distinct(every)
    dropped["older versions"] += len(read) - len(every)
    found = with_texts_of(rows, rules.sought)

    stale = deduplication.superseded(stored)  # format 1 kept every version
    replaced = stored.index[:0]
    staying = stored[:0]
    if held is not None:
        rows, pairs = held.without_removed(rows, stored.drop(stale), dropped)
        outcome = deduplication.reconcile(stored, rows, pairs)
        if not rules.afresh:
            replaced = outcome.replaced.union(stale)
        if rules.adding:
            dropped["already in the model"] += len(rows) - len(outcome.fresh)
            rows = outcome.fresh
            staying = stored.drop(replaced)
    earlier = versions.earlier(
        pd.concat([every[IDENTITY], stored.loc[replaced]], ignore_index=True),
        pd.concat([rows[IDENTITY], staying], ignore_index=True),
    )
    few = rows.groupby("product")["key"].transform("size") < rules.fewest
    dropped[f"of products with under {rules.fewest} reviews ({rules.method})"] += int(few.sum())
    rows = rows[~few]

    paths = []
    for number, part in enumerate(_parts(pieces, rows, products, rules.by_product)):
        paths.append(prefix.with_name(f"{prefix.name}-{number}.arrow"))
        staging.save([part if held is None else held.filled(part, rows)], paths[-1])
    sizes = pd.DataFrame({"reviews": 1, "characters": sampled_size(rows)}, rows.index)
    category = products["category"].loc[rows["product"]].to_numpy()
    ids = read["id_key"]
    others = ids[~ids.isin(rows["id_key"]) & ~ids.isin(stored["id_key"])].to_numpy()
    return Settled(
        parts=paths,
        sizes=sizes.groupby(category).sum(),
        dropped=+dropped,  # without the reasons that count 0
        replaced=replaced,
        versions=earlier,
        found=found,
        passed_over=others,
    )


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

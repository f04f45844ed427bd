"""Shards: the staged rows regrouped by product, so that one worker sees all of a product's reviews.

A category's products are neighbours, so a question about it reads only a few of the model's parts.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from more_itertools import constrained_batches

from corpora.cells.ratings import in_stars
from corpora.cells.scales import Scale
from corpora.schemas.reviews import KEPT
from opinion.pipeline.executors import Workers
from opinion.pipeline.intake import staging
from opinion.pipeline.intake.staging import Staged, StagedChunk

SHARD_REVIEWS = 50_000  # that one worker compares at once; a product with more is not split
ROUTED_CHARACTERS = 60_000_000  # that one task holds in memory while it regroups them
ROW_CHARACTERS = 200  # what a row's other cells weigh


class Piece(NamedTuple):
    """Some rows of one shard."""

    path: Path
    batch: int
    reviews: int

    def load(self, columns: Sequence[str] | None = None) -> pd.DataFrame:
        return staging.load(self.path, self.batch, columns)


class Shard(NamedTuple):
    products: pd.Index
    pieces: list[Piece]  # in the order of the input


@dataclass(frozen=True)
class _Source:
    chunk: StagedChunk
    table: int
    scale: Scale | None


def shard(
    staged: Sequence[Staged], said: pd.DataFrame, category: pd.Series, folder: Path, pool: Workers
) -> list[Shard]:
    """`said` has the `product` number for each `table` and hash of details."""
    shard_of = _shard_of(said.groupby("product")["reviews"].sum(), category)
    said = said.assign(shard=shard_of.loc[said["product"]].to_numpy())
    by_table = dict(list(said[["table", "said", "product", "shard"]].groupby("table")))
    sources = [
        _Source(chunk, table, file.findings.scale)
        for table, file in enumerate(staged)
        for chunk in file.chunks
        if chunk.reviews and table in by_table
    ]
    groups = constrained_batches(sources, ROUTED_CHARACTERS, get_len=_weight, strict=False)
    jobs = [
        (own, {one.table: by_table[one.table] for one in own}, folder / f"routed-{number}.arrow")
        for number, own in enumerate(groups)
    ]
    shards = defaultdict(list)
    for pieces in pool.run("Grouping by product", _route, jobs):
        for number, piece in pieces.items():
            shards[number].append(piece)
    for file in staged:
        for chunk in file.chunks:
            chunk.path.unlink()
    return [Shard(own.index, shards[number]) for number, own in shard_of.groupby(shard_of)]


def joined(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """A kept column is empty for the exports that lack it."""
    rows = pd.concat(tables, ignore_index=True)
    return rows.fillna({name: "" for name in rows if name.startswith(KEPT)})


def _shard_of(sizes: pd.Series, category: pd.Series) -> pd.Series:
    ordered = sizes.iloc[np.argsort(category.to_numpy()[sizes.index], kind="stable")]
    return (ordered.cumsum() - 1) // SHARD_REVIEWS


def _weight(source: _Source) -> int:
    return source.chunk.characters + ROW_CHARACTERS * source.chunk.reviews


def _route(
    sources: Sequence[_Source], said: dict[int, pd.DataFrame], path: Path
) -> dict[int, Piece]:
    """A worker's task: write some chunks again, with a batch for each shard."""
    known = {table: own.set_index("said")[["product", "shard"]] for table, own in said.items()}

    def settled(source: _Source) -> pd.DataFrame:
        rows = staging.load(source.chunk.path)
        rows = rows.assign(stars=in_stars(rows, source.scale), table=np.int32(source.table))
        rows = rows.join(known[source.table], on="said", how="inner")
        return rows.drop(columns=["said", "bare_rating"])

    rows = joined(map(settled, sources))
    batches = dict(list(rows.groupby(rows.pop("shard"))))
    staging.save(batches.values() or [rows], path)
    return {n: Piece(path, at, len(own)) for at, (n, own) in enumerate(batches.items())}

"""Staging: each export becomes uniform parts on disk. Only keys and names come back."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from corpora.errors import DamagedRow, InputError
from corpora.messages import Parameter
from corpora.schemas.casting import ProductList
from corpora.schemas.review_findings import Findings
from corpora.schemas.reviews import KEPT, ReviewFile, ReviewTable
from opinion.pipeline.intake.deduplication import identify
from opinion.storage.keys import held_out, private_ids
from opinion.text.masking import masked

DETAILS = ["product_id", "product_title", "category", "city"]
COMPARED = ["date", "revised", "stars", "bare_rating"]


@dataclass(frozen=True)
class Staged:
    """One file or sheet, part by part."""

    findings: Findings
    dropped: Counter[str]
    paths: list[Path]
    rows: list[pd.DataFrame]  # each review's keys, what is `COMPARED`, and its `details` row
    details: list[pd.DataFrame]  # what the rows say of their products, and how often


@dataclass(frozen=True)
class Chosen:
    """Some rows of a staged part. The index of `rows` holds their positions."""

    path: Path
    rows: pd.DataFrame

    def load(self) -> pd.DataFrame:
        table = load(self.path).iloc[self.rows.index]
        table = table.assign(**dict(self.rows.items()))
        return table.reset_index(drop=True)


def stage(file: ReviewFile, prefix: Path) -> list[Staged] | ProductList:
    """A worker's task. A list of products is returned as the error that it is by itself."""
    try:
        return [
            _stage(table, prefix.with_name(f"{prefix.name}-{number}"))
            for number, table in enumerate(file.tables())
        ]
    except ProductList as refusal:
        return refusal
    except DamagedRow as error:
        template = "{} ({} passes over such rows.)"
        raise InputError(template, error.message, Parameter("skip_bad_rows", True)) from error


def _stage(file: ReviewTable, prefix: Path) -> Staged:
    dropped: Counter[str] = Counter()
    paths, rows, details = [], [], []
    for number, table in enumerate(file.reviews()):
        empty = table["text"] == ""
        dropped["without text"] += int(empty.sum())
        table = table[~empty]
        table = _private(table)
        groups = table.groupby(DETAILS)
        keys = identify(table)
        rows.append(keys.join(table[COMPARED]).assign(details=groups.ngroup().to_numpy(np.int32)))
        details.append(groups.size().reset_index(name="reviews"))
        paths.append(prefix.with_name(f"{prefix.name}-{number}.arrow"))
        save(_as_stored(table.join(keys), file.short_name), paths[-1])
    return Staged(file.findings, dropped, paths, rows, details)


def _private(table: pd.DataFrame) -> pd.DataFrame:
    """Without e-mail addresses and phone numbers. Versions and bare numbers stay."""
    own = {"text": masked(table["text"]), "review_id": private_ids(table["review_id"])}
    for name in (name for name in table.columns if name.startswith(KEPT)):
        cells = table[name]
        own[name] = masked(cells).mask(cells.str.fullmatch(r"[\d.]*"), cells)
    return table.assign(**own)


def _as_stored(table: pd.DataFrame, source: str) -> pd.DataFrame:
    """Without authors. A review that has no id of its own is known by its file and line."""
    own_id = table["review_id"] != ""
    line = f"{source}:" + table.index.astype("str")
    table = table.assign(own_id=own_id, review_id=table["review_id"].where(own_id, line))
    return table.drop(columns=["user_id", *DETAILS]).assign(held_out=held_out(table["text_key"]))


def save(table: pd.DataFrame, path: Path) -> None:
    arrow = pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_file(path, arrow.schema, options=options) as file:
        file.write_table(arrow)


def load(path: Path) -> pd.DataFrame:
    with pa.OSFile(str(path)) as file:
        return pa.ipc.open_file(file).read_pandas(use_threads=False)

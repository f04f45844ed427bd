"""Staging: each export becomes uniform chunks on disk. Only its products come back."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import pandas as pd
import pyarrow as pa

from corpora.errors import DamagedRow, InputError
from corpora.messages import Parameter
from corpora.progress import Report, reporting_reads
from corpora.schemas.casting import ProductList
from corpora.schemas.own_words.non_answers import are_non_answers
from corpora.schemas.review_findings import Findings
from corpora.schemas.reviews import KEPT, ReviewFile, ReviewTable
from corpora.schemas.surveys.measures import STARS
from opinion.arrays import Array
from opinion.pipeline.intake.deduplication import identify
from opinion.storage.formats.former_keys import former_keys
from opinion.storage.keys import fingerprints, held_out, optional_keys, private_ids
from opinion.text.masking import masked

DETAILS = ["product_id", "product_title", "category", "city"]
MERGED_AT_ONCE = 20  # chunks' details, so that memory grows with the products and not the reviews
_REST = r"(?s)\n.*"  # all but the first line


class StagedChunk(NamedTuple):
    """A file of staged rows. Each row's `said` is the hash of its details."""

    path: Path
    reviews: int
    characters: int


@dataclass(frozen=True)
class Staged:
    """One file or sheet."""

    findings: Findings
    dropped: Counter[str]
    chunks: list[StagedChunk]
    details: pd.DataFrame  # what rows say of their products, its hash, and in how many `reviews`
    silent: list[Path]  # the respondents who gave NPS or CSAT a score, and wrote nothing
    passed_over: list[Array]  # the hashed ids of the rows without text


def stage(file: ReviewFile, prefix: Path, report: Report) -> list[Staged] | ProductList:
    """A worker's task. For a list of products, the error is returned, and the client decides."""
    try:
        with reporting_reads(report):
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
    chunks, details, silent, passed_over = [], [], [], []
    for number, table in enumerate(file.reviews()):
        empty = table["text"] == ""
        rated = table[["stars", "bare_rating"]].notna().any(axis=1)
        counted = empty & rated & (file.columns.measure != STARS)  # NPS and CSAT count them too
        first_lines = table["exported_text"][empty & ~counted].str.replace(_REST, "", regex=True)
        unanswered = int(are_non_answers(first_lines).sum())
        dropped["without text"] += len(first_lines) - unanswered
        dropped["non-answers"] += unanswered
        table["said"] = pd.util.hash_pandas_object(table[DETAILS], index=False)
        if counted.any():
            details.append(table.loc[counted, ["said", *DETAILS]].assign(reviews=0))
            silent.append(prefix.with_name(f"{prefix.name}-{number}.silent"))
            save([_as_silent(_private(table[counted]))], silent[-1])
        ids = table["review_id"][empty & (table["review_id"] != "")]
        passed_over.append(fingerprints(private_ids(ids)))
        table = table[~empty]
        exported = table.pop("exported_text")
        table = _private(table)
        table = table.join(identify(table))
        table["former_key"] = former_keys(exported, table["text"], table["headed"])
        details.append(table[["said", *DETAILS]].assign(reviews=1))
        if len(details) > MERGED_AT_ONCE:
            details = [_merged(details)]
        path = prefix.with_name(f"{prefix.name}-{number}.arrow")
        save([_as_stored(table, file.short_name)], path)
        chunks.append(StagedChunk(path, len(table), int(table["size"].sum())))
    return Staged(file.findings, dropped, chunks, _merged(details), silent, passed_over)


def _merged(details: list[pd.DataFrame]) -> pd.DataFrame:
    rows = pd.concat(details, ignore_index=True)
    rows["reviews"] = rows.groupby("said")["reviews"].transform("sum")
    return rows.drop_duplicates("said")


def _private(table: pd.DataFrame) -> pd.DataFrame:
    """Without e-mail addresses and phone numbers. Versions and bare numbers stay."""
    own = {"text": masked(table["text"]), "review_id": private_ids(table["review_id"])}
    for name in (name for name in table.columns if name.startswith(KEPT)):
        cells = table[name]
        own[name] = masked(cells).mask(cells.str.fullmatch(r"[\d.]*"), cells)
    return table.assign(**own)


def _as_silent(table: pd.DataFrame) -> pd.DataFrame:
    kept = [name for name in table.columns if name.startswith(KEPT)]
    ids = table["review_id"]
    own = table[["said", "date", "stars", "bare_rating", *kept]]
    return own.assign(id_key=optional_keys(ids, ids != ""))


def _as_stored(table: pd.DataFrame, source: str) -> pd.DataFrame:
    """Without authors. A review that has no id of its own is known by its file and line."""
    own_id = table["review_id"] != ""
    line = f"{source}:" + table.index.astype("str")
    table = table.assign(own_id=own_id, review_id=table["review_id"].where(own_id, line))
    return table.drop(columns=["user_id", *DETAILS]).assign(held_out=held_out(table["text_key"]))


def save(batches: Iterable[pd.DataFrame], path: Path) -> None:
    """Tables with the same columns, each of which can be loaded alone."""
    first, *others = (
        pa.Table.from_pandas(one, preserve_index=False, nthreads=1).combine_chunks()
        for one in batches
    )
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    # A task that runs again must not show a reader half a file.
    unfinished = path.with_suffix(f".{uuid4().hex}")
    with pa.ipc.new_file(unfinished, first.schema, options=options) as file:
        for batch in (first, *others):
            file.write_table(batch)
    unfinished.replace(path)


def load(
    path: Path, batch: int | None = None, columns: Sequence[str] | None = None
) -> pd.DataFrame:
    with pa.OSFile(str(path)) as file:
        names = pa.ipc.open_file(file).schema.names
        fields = None if columns is None else sorted(map(names.index, columns))
        options = pa.ipc.IpcReadOptions(included_fields=fields, use_threads=False)
        reader = pa.ipc.open_file(file, options=options)
        rows = reader.read_all() if batch is None else reader.get_batch(batch)
        return rows.to_pandas(use_threads=False)

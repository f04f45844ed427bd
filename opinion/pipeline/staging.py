"""The first pass: each export becomes uniform parts on disk. Only keys and names come back."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path, PurePath

import numpy as np
import pandas as pd
import pyarrow as pa

from corpora.schemas.reviews import ColumnMapping, ReviewFile
from opinion.arrays import Array

# Anonymous reviews this short may well come from different buyers.
COINCIDENCE = 80
DETAILS = ["product_id", "product_title", "category", "city"]
_EMAIL = r"[\w.%+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.[A-Za-z]{2,24}"


@dataclass
class Staged:
    """One export. `rows` has each review's `key`, `size`, `unsigned` flag and `details` row."""

    name: str
    mapping: ColumnMapping | None = None
    scale: int = 5
    dropped: Counter[str] = field(default_factory=Counter)
    paths: list[Path] = field(default_factory=list)
    rows: list[pd.DataFrame] = field(default_factory=list)
    details: list[pd.DataFrame] = field(default_factory=list)


def stage(file: ReviewFile, prefix: Path, unnamed: str) -> Staged:
    staged = Staged(file.name)
    for number, table in enumerate(file.reviews(unnamed)):
        for reason, role in (("without text", "text"), ("without a product", "product_id")):
            empty = table[role] == ""
            staged.dropped[reason] += int(empty.sum())
            table = table[~empty]
        if table.empty:
            continue
        table = table.assign(text=without_emails(table["text"]))
        staged.rows.append(_identify(table, named=file.names_products))
        groups = table.groupby(DETAILS)
        staged.rows[-1]["details"] = groups.ngroup().to_numpy(np.int32)
        staged.details.append(groups.size().reset_index(name="reviews"))

        line = f"{PurePath(file.name).name}:" + table.index.astype("str")
        table["review_id"] = table["review_id"].mask(table["review_id"] == "", line)
        staged.paths.append(prefix.with_name(f"{prefix.name}-{number}.arrow"))
        save(table.drop(columns=["user_id", *DETAILS[:-1]]), staged.paths[-1])
    staged.mapping, staged.scale = file.mapping, file.scale
    return staged


def save(table: pd.DataFrame, path: Path) -> None:
    arrow = pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_file(path, arrow.schema, options=options) as file:
        file.write_table(arrow)


def load(path: Path) -> pd.DataFrame:
    with pa.OSFile(str(path)) as file:
        return pa.ipc.open_file(file).read_pandas(use_threads=False)


def without_emails(texts: pd.Series) -> pd.Series:
    if not (some := texts.str.contains("@", regex=False)).any():
        return texts
    return texts.mask(some, texts[some].str.replace(_EMAIL, "***@***.***", regex=True))


def text_keys(texts: pd.Series) -> Array:
    """By its last line, a text is known again with or without its headline."""
    return fingerprints(text.rpartition("\n")[2] for text in without_emails(texts).tolist())


def fingerprints(texts: Iterable[str]) -> Array:
    """64 bits for each text, the same in any process and any release."""
    digests = (blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")


def _identify(table: pd.DataFrame, named: bool) -> pd.DataFrame:
    """A review is its product, author, date and text. Never its stars, nor its file's name."""
    size = table["text"].str.len().to_numpy(np.int32)
    author = table["user_id"].mask(
        (table["user_id"] == "") & (size <= COINCIDENCE), table["review_id"]
    )
    moment = pd.Series(table["date"].to_numpy().view("i8"), table.index).astype("str")
    whole = (table["product_id"] if named else "") + "\0" + author + "\0" + moment + "\0"
    key = fingerprints((whole + table["text"].str.replace("\r\n", "\n")).tolist())
    unsigned = (author == "").to_numpy() & (size <= COINCIDENCE)
    return pd.DataFrame({"key": key, "size": size, "unsigned": unsigned})

"""When two rows are one review. Keys are stored, so a change to them needs a migration."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.storage.review_store import ReviewStore
from opinion.text.masking import without_emails

COINCIDENCE = 80  # characters; anonymous reviews this short may well come from different buyers
_KEY_STEP = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, which spreads keys evenly


def identify(table: pd.DataFrame, named: bool) -> pd.DataFrame:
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


def with_coincidences_apart(rows: pd.DataFrame) -> pd.DataFrame:
    """The second "Great!" from nobody in particular is a second review, so it gets its own key."""
    repeat = rows[rows["unsigned"]].groupby("key").cumcount().astype(np.uint64)
    rows = rows.drop(columns="unsigned")
    rows.loc[repeat.index, "key"] += repeat * _KEY_STEP
    return rows


def held(keys: pd.Series, stored: ReviewStore) -> pd.Series:
    """Which of these distinct keys a model has. Only those are kept in memory."""
    wanted = pd.Index(keys)
    return keys.isin(
        stored.scores(["key"], lambda part: wanted.get_indexer(part["key"]) >= 0)["key"]
    )


def text_keys(texts: pd.Series) -> Array:
    """By its last line, a text is known again with or without its headline."""
    return fingerprints(text.rpartition("\n")[2] for text in without_emails(texts).tolist())


def fingerprints(texts: Iterable[str]) -> Array:
    """64 bits for each text, the same in any process and any release."""
    digests = (blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")

"""The hashes by which a stored review is known again. A change to them needs a migration."""

import string
from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.text.masking import without_emails

KEYS = 2.0**64  # how many there are, so a key divided by this is a random number from 0 to 1
NO_KEY = np.uint64(0)  # for a review without an id, or without an author
HELD_OUT = 5  # with `use_stars`, one text in this many keeps its stars for `evaluate`
# What tells whether two rows are one review, and which of them is the newer version.
IDENTITY = ["product", "id_key", "text_key", "body_key", "author_key", "date", "revised", "stars"]

_TYPOGRAPHY = "</?(?:br|p) ?/?>|&#?[0-9A-Za-z]{2,6};|[‘’“”–—…\xa0]"
_MARKS = (string.punctuation + string.whitespace).encode()


def fingerprints(texts: Iterable[str]) -> Array:
    """64 bits for each text, the same in any process and any release."""
    return _hashes(text.encode() for text in texts)


def text_keys(masked_texts: pd.Series) -> Array:
    return fingerprints(masked_texts.str.replace("\r\n", "\n").tolist())


def body_keys(masked_texts: pd.Series, headed: pd.Series | bool) -> Array:
    """The same with a headline or without, whatever an export does to marks, spaces and case."""
    after_first_line = masked_texts.str.replace(r"^[^\n]*\n", "", regex=True)
    bodies = after_first_line.where(pd.Series(headed, masked_texts.index), masked_texts)
    plain = bodies.str.replace(_TYPOGRAPHY, "", regex=True)
    return _hashes(text.encode().lower().translate(None, _MARKS) for text in plain.tolist())


def optional_keys(values: pd.Series, given: pd.Series) -> Array:
    keys = np.full(len(values), NO_KEY)
    keys[given.to_numpy()] = fingerprints(values[given].tolist())
    return keys


def private_ids(ids: pd.Series) -> pd.Series:
    """An id that holds an e-mail address becomes its hash, which tells reviews apart as well."""
    personal = without_emails(ids) != ids
    hashed = [f"id-{key:016x}" for key in fingerprints(ids[personal].tolist())]
    return ids.mask(personal, pd.Series(hashed, ids.index[personal], "str"))


def held_out(text_key: Array | pd.Series) -> Any:
    """Whether each text is one whose stars training never sees."""
    return text_key % HELD_OUT == 0


def _hashes(contents: Iterable[bytes]) -> Array:
    digests = (blake2b(content, digest_size=8).digest() for content in contents)
    return np.frombuffer(b"".join(digests), "<u8")

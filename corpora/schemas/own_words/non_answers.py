"""Cells that hold no answer: "N/A", "Did not answer", a dash."""

from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corpora.language import export_words

LONGEST = 100  # bytes; no listed phrase is longer, so longer cells need no look

# Neither ":" nor "+" is among them, since ":(" and "+" are opinions.
_MARKS = r"[\s\xa0.,!?*_/\\'’\"()\[\]<>#…。！？、（）–—-]+"


def are_non_answers(cells: pd.Series) -> np.ndarray:
    """By cell, whether all of it is a listed phrase or mere marks. An empty one is not."""
    texts = pc.fill_null(pa.array(cells, pa.large_string()), "")
    size = np.array(pc.binary_length(texts))
    found = (size > 0) & (size <= LONGEST)
    if found.any():
        found[found] = np.array(pc.is_in(_bare(texts.filter(found)), _listed()), bool)
    return found


@cache
def _listed() -> pa.Array:
    return _bare(pa.array(["", *export_words()["non_answers"]], pa.large_string()))


def _bare(texts: pa.Array) -> pa.Array:
    """So that "N/A", "n.a." and "(na)" are one."""
    return pc.replace_substring_regex(pc.utf8_lower(texts), _MARKS, "")

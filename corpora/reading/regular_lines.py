"""Lines of delimited text that need no judgement, which Arrow splits several times as fast."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from corpora.reading.sources import UNDECODABLE

_QUOTE, _SPACE, _LINE_END = b'" \n'


def split_regular(lines: Sequence[str], separator: str, width: int) -> pd.DataFrame | None:
    """The cells, if every row is filled, has this width, and is quoted as the standard says.

    Arrow and the `csv` module read such rows alike. The index has each row's first line, from 0.
    """
    text = "".join(lines)
    content = text.encode(errors="surrogatepass")
    if UNDECODABLE in text or not _is_well_quoted(content, ord(separator)):
        return None
    names = [str(at) for at in range(width)]
    try:
        table = csv.read_csv(
            pa.py_buffer(content),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
            csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:  # a row of another width
        return None
    heights = np.ones(len(table), int)  # in lines
    # Between tabs, a quote that spans lines may be two stray ones.
    if len(table) < len(lines) and separator != "\t":
        heights += sum(pc.count_substring(cells, "\n").to_numpy() for cells in table.columns)
    if heights.sum() < len(lines) or _has_blank_row(table):  # Arrow passes over an empty line
        return None
    return table.to_pandas().set_axis(heights.cumsum() - heights)


def _is_well_quoted(content: bytes, separator: int) -> bool:
    """Whether quotes enclose whole cells or are doubled inside, and no cell opens with a space."""
    letters = np.frombuffer(b"\n" + content + b"\n", np.uint8)
    quotes = np.flatnonzero(letters == _QUOTE)
    # A doubled quote closes the cell and opens it again.
    outside = np.append(letters[quotes[::2] - 1], letters[quotes[1::2] + 1])
    if len(quotes) % 2 or not np.isin(outside, (separator, _LINE_END, _QUOTE)).all():
        return False
    ends: NDArray[np.intp] = np.flatnonzero((letters == separator) | (letters == _LINE_END))[:-1]
    before_spaces = ends[letters[ends + 1] == _SPACE]
    return bool((quotes.searchsorted(before_spaces) % 2).all())


def _has_blank_row(table: pa.Table) -> bool:
    """One without a letter or a digit."""
    for at in range(table.num_columns):
        table = table.filter(pc.invert(pc.match_substring_regex(table.column(at), r"[\pL\pN]")))
    return len(table) > 0

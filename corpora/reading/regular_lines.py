"""Lines of delimited text that need no judgement, which Arrow splits several times as fast."""

import re
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from corpora.reading.sources import UNDECODABLE


def split_regular(lines: Sequence[str], separator: str, width: int) -> pd.DataFrame | None:
    """The cells, if each line is one filled row of this width, and is quoted as the standard says.

    Arrow and the `csv` module read such lines alike.
    """
    text, gap = "".join(lines), re.escape(separator)
    cell = rf'(?:"(?:[^"\n]|"")*"|[^"{gap}\n ][^"{gap}\n]*|)'
    block = pa.array([text], pa.large_string())
    regular = pc.match_substring_regex(block, rf"^(?:{cell}(?:{gap}{cell})*(?:\n|$))*$")[0]
    blank = pc.match_substring_regex(block, r"(?:^|\n)[^\pL\pN\n]*(?:\n|[^\pL\pN\n]$)")[0]
    if not regular.as_py() or blank.as_py() or UNDECODABLE in text:
        return None
    content, names = block.buffers()[-1], [str(at) for at in range(width)]
    try:
        table = csv.read_csv(
            content,
            csv.ReadOptions(column_names=names, use_threads=False, block_size=content.size + 1),
            csv.ParseOptions(delimiter=separator),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:  # a row of another width
        return None
    return table.to_pandas()

"""Helpful votes, from separate columns or from one that holds `[6, 7]` or `6 of 7`."""

import pandas as pd

from corpora.cells.values import is_missing, parse_numbers

_PAIR = r"^[\[(]\s*(\d+)\s*,\s*(\d+)\s*[\])]$|^(\d+)\s*(?:/|of)\s*(\d+)(?: \D*)?$"


def read_votes(helpful: pd.Series, total: pd.Series, unhelpful: pd.Series) -> pd.DataFrame:
    """`helpful_votes` and `total_votes`. A row with a cell that is no count is `unread`."""
    if (paired := helpful.str.match(_PAIR)).any():
        both = helpful[paired].str.extract(_PAIR)
        helpful = helpful.mask(paired, both[0].fillna(both[2]))
        total = total.mask(paired, both[1].fillna(both[3]))
    unread = pd.Series(False, helpful.index)
    counts = []
    for cells in (helpful, total, unhelpful):
        count = parse_numbers(cells, counts=True)
        is_count = (count >= 0) & (count % 1 == 0)
        unread |= ~is_count & ~is_missing(cells)
        counts.append(count)
    yes, everyone, no = (count.mask(unread) for count in counts)
    votes = {"helpful_votes": yes, "total_votes": everyone.fillna(yes + no), "unread": unread}
    return pd.DataFrame(votes)

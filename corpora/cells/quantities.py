"""How much of something: plays, hours, units or money."""

import pandas as pd

from corpora.cells.values import parse_numbers

_UNIT = r"[\pL\p{Sc}]+\.?"  # as in "$12.50" and "3.5 hrs."


def read_quantities(cells: pd.Series) -> pd.Series:
    """NaN for a cell that holds no number. Among whole numbers, 1,200 is over a thousand."""
    codes, distinct = cells.factorize()
    text = pd.Series(distinct, dtype="str")
    bare = text.where(parse_numbers(text).notna(), text.str.replace(_UNIT, "", regex=True))
    bare = bare.str.strip()
    counts = parse_numbers(bare, counts=True)
    whole = (counts.dropna() % 1 == 0).all() and bare.str.isdigit().any()
    return (counts if whole else parse_numbers(bare)).take(codes).set_axis(cells.index)

"""The further header rows of Qualtrics and SurveyMonkey, which hold wording and no answers."""

import re
from collections.abc import Collection, Iterator, Mapping

import pandas as pd

from corpora.cells.values import as_text, fold

FURTHER_ROWS = 2  # Qualtrics has the wording, and then its import ids
FEWEST_REPEATS = 2  # cells that spell their header again, as "Start Date" does under StartDate

_IMPORT_ID = r"""\{\s*["']ImportId["']"""
_UNNAMED = re.compile(r"column_\d+|Unnamed: \d+")  # by our reader, and by pandas
_KINDS_OF_ANSWER = ("Response", "Open-Ended Response")


def under_their_wording(
    chunks: Iterator[pd.DataFrame], named: Collection[str]
) -> Iterator[pd.DataFrame]:
    """One table's chunks without such rows, and with the questions as their columns' names.

    A column that the user has `named` by its code stays so. `attrs` then have its `wording`.
    """
    first = next(chunks)
    rows, wording = _further_rows(first)
    if not rows:
        yield first
        yield from chunks
        return
    coded = {fold(name) for name in named}
    names: dict[str, str] = {}
    for column in first:
        name = column if fold(column) in coded else wording.get(column, column)
        while name in names.values():
            name += "_"
        names[column] = name
    attrs = first.attrs | {"wording": {names[column]: one for column, one in wording.items()}}

    def renamed(chunk: pd.DataFrame) -> pd.DataFrame:
        chunk = chunk.rename(columns=names)
        chunk.attrs = attrs
        return chunk

    yield renamed(first.iloc[rows:])
    yield from map(renamed, chunks)


def _further_rows(chunk: pd.DataFrame) -> tuple[int, Mapping[str, str]]:
    """How many there are, and the wording that they give each column."""
    if chunk.empty or len(chunk.columns) < FEWEST_REPEATS:
        return 0, {}
    top = [as_text(row.astype(object)) for _, row in chunk.head(FURTHER_ROWS).iterrows()]
    first = top[0].str.replace(r"\s+", " ", regex=True)
    worded = {str(column): cell for column, cell in first.items() if cell}
    for at, row in enumerate(top):
        if row.str.match(_IMPORT_ID).mean() > 0.5:
            return at + 1, worded if at else {}
    if sum(fold(column) == fold(cell) != "" for column, cell in worded.items()) >= FEWEST_REPEATS:
        return 1, worded
    unowned = not first.iloc[0]  # every respondent has an id there
    if unowned and (fold(chunk.columns[0]) == "respondentid" or _KINDS_OF_ANSWER[1] in {*first}):
        return 1, _with_choices(first)
    return 0, {}


def _with_choices(below: pd.Series) -> dict[str, str]:
    """A question stands above the first of its columns, and the next row names each."""
    wording, question = {}, ""
    for column, choice in below.items():
        question = question if _UNNAMED.fullmatch(str(column)) else str(column)
        whole = not choice or choice in _KINDS_OF_ANSWER
        wording[str(column)] = question if whole else f"{question} - {choice}"
    return wording

"""The one printer. Results go to standard output, and everything else to standard error."""

import logging
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from rich.cells import cell_len, set_cell_size

from corpora.errors import InputError
from corpora.output import printable, to_csv, to_json
from opinion.answers.answer import Answer
from opinion.answers.text_fields import TEXT_FIELDS, TextField, flat, with_text
from opinion.terminal.options import Format

_SIGNED = ("score", "weight", "low", "high", "polarity", "tag")
_FLOAT_FORMATS = {
    "stars": "{:.1f}",
    "price": "{:g}",
    "confidence": "{:.2f}",
    "impact": "{:+z.3f}",
    **dict.fromkeys(_SIGNED, "{:+z.2f}"),
    **dict.fromkeys(("before", "lately", "share", "others"), "{:.1%}"),
}
_DEFAULT_SIZE = (100, 24)  # columns and lines, where the output is no terminal
_NARROWEST_TABLE = 40  # cells; a narrower terminal wraps the lines itself
_NARROWEST_COLUMN = 10  # cells; a text that is cut shorter can't be recognised
_GAP = "  "  # between two columns
_PAD = "\0"  # which no printable text holds

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class View:
    """How rows look in a terminal. JSON and CSV always carry every column."""

    columns: Sequence[str] | None = None
    notes: Callable[[Any], Iterable[str]] = lambda row: ()  # lines under a row
    prepare: Callable[[pd.DataFrame], pd.DataFrame] = lambda rows: rows  # adds columns to show


def show(
    answer: Answer, form: Format, view: View = View(), fields: Mapping[str, TextField] = TEXT_FIELDS
) -> None:
    """Log the notices, then print the rows. CSV has no lists, so there they are only text."""
    rows = answer.announced(log)
    emit((flat if form is Format.csv else with_text)(rows, fields), form, view)


def emit(rows: pd.DataFrame | Iterable[pd.DataFrame], form: Format, view: View = View()) -> None:
    chunks = [rows] if isinstance(rows, pd.DataFrame) else rows
    if form is Format.json:
        texts = _json(chunks)
    elif form is Format.csv:
        texts = _csv(chunks)
        if sys.stdout.isatty():
            texts = ("\n".join(map(printable, text.split("\n"))) for text in texts)
    else:
        texts = _table(map(view.prepare, chunks), view)
    sys.stdout.writelines(texts)
    sys.stdout.flush()


def quoted(quote: Any, review_id: Any) -> str:
    return f'"{quote}" [{review_id}]' if isinstance(quote, str) else ""


def _csv(chunks: Iterable[pd.DataFrame]) -> Iterator[str]:
    header = None
    for chunk in chunks:
        if header is not None and len(new := chunk.columns.difference(header)):
            raise InputError(f"Only some rows have the column {new[0]!r}. Use --format json.")
        yield to_csv(chunk if header is None else chunk.reindex(columns=header), header is None)
        header = chunk.columns if header is None else header


def _json(chunks: Iterable[pd.DataFrame]) -> Iterator[str]:
    opener = "["
    for chunk in (chunk for chunk in chunks if len(chunk)):
        yield opener + to_json(chunk)[1:-1]
        opener = ",\n"
    yield "[]\n" if opener == "[" else "]\n"


def _table(chunks: Iterable[pd.DataFrame], view: View) -> Iterator[str]:
    """Plain text, laid out by the first chunk, so that a long table streams and has no markup.

    rich's Table needs all the rows first, has no lines under a row, and takes 20 times as long.
    """
    width = max(shutil.get_terminal_size(_DEFAULT_SIZE).columns, _NARROWEST_TABLE)
    shown: list[str] = []
    for chunk in (chunk for chunk in chunks if len(chunk)):
        if is_first := not shown:
            shown = _shown_columns(chunk, view)
            numeric = [pd.api.types.is_numeric_dtype(chunk[name]) for name in shown]
        cells = [_cells(chunk[name], name, width) for name in shown]
        if is_first:
            names = [printable(name) for name in shown]
            widths = _widths(names, cells, numeric, width)
            yield _line(names, widths, numeric) + _line(["-" * w for w in widths], widths, numeric)
        for line, row in zip(zip(*cells, strict=True), chunk.itertuples(index=False), strict=True):
            yield _line(line, widths, numeric)
            for note in filter(None, view.notes(row)):
                yield _wrapped(printable(note), width)


def _shown_columns(rows: pd.DataFrame, view: View) -> list[str]:
    """Without the empty ones, except for scores, whose absence tells something."""
    wanted = [name for name in view.columns or rows.columns if name in rows]
    return [name for name in wanted if name in _SIGNED or rows[name].notna().any()] or wanted


def _wrapped(note: str, width: int) -> str:
    """textwrap counts characters, so one that is two cells wide is doubled while it works."""
    padded = note
    if not note.isascii():
        padded = "".join(letter + _PAD if cell_len(letter) > 1 else letter for letter in note)
    if padded != note:
        width -= 1  # a line may break between a letter and its padding
    lines = textwrap.fill(padded, width, initial_indent=" " * 6, subsequent_indent=" " * 8)
    return lines.replace(_PAD, "") + "\n"


def _cells(values: pd.Series, name: str, width: int) -> list[str]:
    spell = _formatter(values, name, width)
    return [
        "" if missing else spell(value)
        for value, missing in zip(values.tolist(), values.isna(), strict=True)
    ]


def _formatter(values: pd.Series, name: str, width: int) -> Callable[[Any], str]:
    if pd.api.types.is_bool_dtype(values):
        return lambda value: "yes" if value else "no"
    if pd.api.types.is_integer_dtype(values):
        return _signed_integer if name in _SIGNED else "{:,}".format
    if pd.api.types.is_float_dtype(values):
        return _p_value if name == "chance" else _FLOAT_FORMATS.get(name, "{:.3f}").format
    # A long text is cut before it is cleaned, with room to spare for what cleaning drops.
    return lambda value: printable(str(value)[: 2 * width])


def _signed_integer(value: int) -> str:
    return f"{int(value):+}" if value else "0"


def _p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def _widths(names: list[str], cells: list[list[str]], numeric: list[bool], room: int) -> list[int]:
    """The widest text gives way first. Numbers and ids are never cut."""
    widths = [
        max(map(cell_len, [name, *column])) for name, column in zip(names, cells, strict=True)
    ]
    texts = [at for at, name in enumerate(names) if not numeric[at] and not name.endswith("_id")]
    excess = sum(widths) + len(_GAP) * (len(widths) - 1) - room
    for _ in range(excess):
        widest = max(texts, key=widths.__getitem__, default=None)
        if widest is not None and widths[widest] > _NARROWEST_COLUMN:
            widths[widest] -= 1
    return widths


def _line(cells: Sequence[str], widths: list[int], numeric: list[bool]) -> str:
    return _GAP.join(map(_fitted, cells, widths, numeric)).rstrip() + "\n"


def _fitted(cell: str, width: int, is_number: bool) -> str:
    if is_number:
        return cell.rjust(width)
    if cell_len(cell) > width:
        return set_cell_size(cell, width - 1) + "…"
    return set_cell_size(cell, width)

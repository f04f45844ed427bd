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
_SPELLINGS = {"stars": "{:.1f}", "price": "{:g}", "confidence": "{:.2f}", "impact": "{:+z.3f}"}
_SPELLINGS |= dict.fromkeys(_SIGNED, "{:+z.2f}") | dict.fromkeys(
    ("before", "lately", "share", "others"), "{:.1%}"
)
_GAP = "  "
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
    """The notices, then the rows. Only CSV has an answer's lists as text alone."""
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
    """Plain text, laid out by the first chunk, so that a long table streams and has no markup."""
    width = max(shutil.get_terminal_size((100, 24)).columns, 40)
    shown: list[str] = []
    for chunk in (chunk for chunk in chunks if len(chunk)):
        if first := not shown:
            wanted = [name for name in view.columns or chunk.columns if name in chunk]
            shown = [
                name for name in wanted if name in _SIGNED or chunk[name].notna().any()
            ] or wanted
            numeric = [pd.api.types.is_numeric_dtype(chunk[name]) for name in shown]
        cells = [_cells(chunk[name], name, width) for name in shown]
        if first:
            names = [printable(name) for name in shown]
            widths = _widths(names, cells, numeric, width)
            yield _line(names, widths, numeric) + _line(["-" * w for w in widths], widths, numeric)
        for line, row in zip(zip(*cells, strict=True), chunk.itertuples(index=False), strict=True):
            yield _line(line, widths, numeric)
            for note in filter(None, view.notes(row)):
                yield _wrapped(printable(note), width)


def _wrapped(note: str, width: int) -> str:
    """textwrap counts characters, so one that is two cells wide is doubled while it works."""
    padded = "".join(letter + _PAD * (cell_len(letter) > 1) for letter in note)
    lines = textwrap.fill(
        padded, width - (padded != note), initial_indent=" " * 6, subsequent_indent=" " * 8
    )
    return lines.replace(_PAD, "") + "\n"


def _cells(values: pd.Series, name: str, most: int) -> list[str]:
    spell: Callable[[Any], str]
    if pd.api.types.is_bool_dtype(values):
        spell = {True: "yes", False: "no"}.__getitem__
    elif pd.api.types.is_integer_dtype(values):
        spell = (lambda v: f"{int(v):+}" if v else "0") if name in _SIGNED else "{:,}".format
    elif pd.api.types.is_float_dtype(values):
        spell = _chance if name == "chance" else _SPELLINGS.get(name, "{:.3f}").format
    else:
        spell = lambda value: printable(str(value)[: 2 * most])  # noqa: E731
    return [
        "" if missing else spell(v)
        for v, missing in zip(values.tolist(), values.isna(), strict=True)
    ]


def _chance(chance: float) -> str:
    return "<0.001" if chance < 0.001 else f"{chance:.3f}"


def _widths(names: list[str], cells: list[list[str]], numeric: list[bool], room: int) -> list[int]:
    """The widest text gives way first. Numbers and ids are never cut."""
    widths = [
        max(map(cell_len, [name, *column])) for name, column in zip(names, cells, strict=True)
    ]
    yielding = [at for at, name in enumerate(names) if not numeric[at] and not name.endswith("_id")]
    for _ in range(sum(widths) + len(_GAP) * (len(widths) - 1) - room):
        widest = max(yielding, key=widths.__getitem__, default=None)
        if widest is not None and widths[widest] > 10:
            widths[widest] -= 1
    return widths


def _line(cells: Sequence[str], widths: list[int], numeric: list[bool]) -> str:
    def fit(cell: str, width: int, right: bool) -> str:
        if right:
            return cell.rjust(width)
        return (
            set_cell_size(cell, width)
            if cell_len(cell) <= width
            else set_cell_size(cell, width - 1) + "…"
        )

    return _GAP.join(map(fit, cells, widths, numeric)).rstrip() + "\n"

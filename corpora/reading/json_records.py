"""Rows as objects: JSON lines, arrays, an API's pages, and Python-literal lines."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from corpora.errors import InputError
from corpora.limits import COLUMNS, JSON_CHARACTERS, JSON_DEPTH, REVIEW_CHARACTERS
from corpora.reading import nesting
from corpora.reading.grids import CHUNK_ROWS, Grid, Judge, OnDamage
from corpora.reading.nesting import Record
from corpora.reading.sources import Opened

_OPENS = re.compile(r"""\s*(\[\s*)*\{\s*["'][^"']*["']\s*:""")
_BETWEEN = re.compile(r"[\s,]*")
_TOO_DEEP = f"is nested more than {JSON_DEPTH} levels deep."
_BLOCK = 1 << 20  # characters that are read at once
_OPENING = 999  # characters, within which a file of records shows its first key


def holds_records(opened: Opened) -> bool:
    with opened.text() as text:
        is_named_so = opened.suffix in (".json", ".jsonl", ".ndjson")
        return is_named_so or bool(_OPENS.match(text.read(_OPENING)))


def read_records(
    opened: Opened, judge: Judge, on_damage: OnDamage, on_scanned: Callable[[], None]
) -> Grid:
    """Reads twice, because a key may first appear in the last record.

    The first reading is over when this returns. It calls `on_scanned` after each chunk of records.
    """
    read = _lines if _has_one_a_line(opened) else _values
    refused: set[int] = set()  # by position, so that the second reading need not check again

    def documents(check: bool) -> Iterator[tuple[int, Record]]:
        for position, (line, value) in enumerate(read(opened, on_damage)):
            if check and (problem := _problem(value)):
                on_damage(line, problem)
                refused.add(position)
            if position not in refused:
                yield line, value

    sample = list(islice(documents(check=True), nesting.SAMPLE))
    path = nesting.find_rows([value for _, value in sample], judge)

    def records(check: bool) -> Iterator[tuple[int, Record]]:
        number = 0  # several may share a line, and each needs a number of its own
        # A short sample is the whole file, as one object that wraps all the rows is.
        for line, document in sample if len(sample) < nesting.SAMPLE else documents(check):
            for record in nesting.rows_at(document, path):
                number = max(line, number + 1)
                yield number, record

    header: dict[Any, None] = {}
    for count, (_, record) in enumerate(records(check=True), 1):
        header.update(dict.fromkeys(record))
        if len(header) > COLUMNS:
            break
        if count % CHUNK_ROWS == 0:
            on_scanned()
    rows = ((number, [row.get(key) for key in header]) for number, row in records(check=False))
    return Grid(list(header), rows)


def _problem(value: Any) -> str:
    if not isinstance(value, dict):
        return 'is not an object such as {"text": "..."}.'
    return _TOO_DEEP if _too_deep(value) else ""


def _has_one_a_line(opened: Opened) -> bool:
    with opened.text() as text:
        first, newline, _ = text.read(_BLOCK).lstrip().partition("\n")
    if first.startswith("[") or first.strip() == "{":
        return False
    if opened.suffix in (".jsonl", ".ndjson") or re.match(r"\{\s*u?'", first):
        return True
    return bool(newline) and first.rstrip().endswith("}") and first.count("[") == first.count("]")


def _lines(opened: Opened, on_damage: OnDamage) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(opened.lines(), 1):
        if line.strip():
            try:
                yield number, _parse(line)
            except (RecursionError, MemoryError):
                on_damage(number, _TOO_DEEP)
            except (SyntaxError, TypeError, ValueError):
                on_damage(number, "is not a whole JSON object. Is the file cut short?")


def _parse(line: str) -> Any:
    try:
        return json.loads(line, strict=False)
    except json.JSONDecodeError:
        if len(line) > REVIEW_CHARACTERS:  # a syntax tree takes a hundred times its text's memory
            raise
        with warnings.catch_warnings(action="ignore"):  # about escapes such as "\d"
            return ast.literal_eval(line.strip())


def _values(opened: Opened, _: OnDamage) -> Iterator[tuple[int, Any]]:
    """Values one after another. An array gives its items, and so is never held whole."""
    decode = json.JSONDecoder(strict=False).raw_decode
    with opened.text() as text:
        window = ""  # the part of the file that is in memory
        at = counted = 0  # in the window: the next value, and how far `line` has been counted
        line = 1
        depth = 0  # of the arrays that are open
        while True:
            at = _BETWEEN.match(window, at).end()  # type: ignore[union-attr]
            line += window.count("\n", counted, at)
            counted = at
            if window.startswith(("[", "]") if depth else "[", at):
                depth += 1 if window[at] == "[" else -1
                at += 1
                if depth > JSON_DEPTH:
                    raise InputError(f"line {line} {_TOO_DEEP}")
                continue
            try:
                value, end = decode(window, at)
            except RecursionError:
                raise InputError(f"line {line} {_TOO_DEEP}") from None
            except ValueError as error:
                if (held := len(window) - at) > JSON_CHARACTERS:
                    raise _too_long(line, "damaged, or ") from error
                if more := opened.noted(text.read(max(_BLOCK, held))):
                    window = window[at:] + more
                    at = counted = 0
                    continue
                if not (held or depth):
                    return
                line += window.count("\n", at, getattr(error, "pos", at))
                raise InputError(
                    f"line {line} is not valid JSON. Is the file cut short, or edited by hand?"
                ) from error
            if end - at > JSON_CHARACTERS:
                raise _too_long(line)
            at = end
            yield line, value


def _too_long(line: int, other_cause: str = "") -> InputError:
    return InputError(
        f"the object at line {line} is {other_cause}over {JSON_CHARACTERS:,} characters long. "
        "Save it with one review a line."
    )


def _too_deep(record: Record) -> bool:
    level: list[Any] = [record]
    for _ in range(JSON_DEPTH):
        inner = (item for box in level for item in (box.values() if isinstance(box, dict) else box))
        level = [item for item in inner if isinstance(item, dict | list | tuple)]
        if not level:
            return False
    return True

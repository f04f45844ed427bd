"""Rows as objects: JSON lines, JSON arrays and Python-literal lines."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

from corpora.errors import InputError
from corpora.limits import COLUMNS, JSON_DEPTH, LINE_CHARACTERS, REVIEW_CHARACTERS
from corpora.reading.grids import Grid
from corpora.reading.sources import Opened

_OPENS = re.compile(r"""\s*(\[\s*)?\{\s*["'][^"']*["']\s*:""")
_BETWEEN = re.compile(r"[\s,]*")
_TOO_DEEP = f"is nested more than {JSON_DEPTH} levels deep."
_BLOCK = 1 << 20


def holds_records(opened: Opened) -> bool:
    with opened.text() as text:
        return opened.suffix in (".json", ".jsonl", ".ndjson") or bool(_OPENS.match(text.read(999)))


def read_records(opened: Opened) -> Grid:
    """Reads twice, because a key may first appear in the last record."""
    with opened.text() as text:
        read = _array if text.read(_BLOCK).lstrip().startswith("[") else _lines
    header: dict[Any, None] = {}
    for line, record in read(opened):
        if not isinstance(record, dict):
            raise InputError(f'line {line} is not an object such as {{"text": "..."}}.')
        if _too_deep(record):
            raise InputError(f"line {line} {_TOO_DEEP}")
        header.update(dict.fromkeys(record))
        if len(header) > COLUMNS:
            break
    return Grid(list(header), ((n, [row.get(key) for key in header]) for n, row in read(opened)))


def _lines(opened: Opened) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(opened.lines(), 1):
        if line.strip():
            try:
                yield number, _parse(line)
            except (RecursionError, MemoryError):
                raise InputError(f"line {number} {_TOO_DEEP}") from None
            except (SyntaxError, TypeError, ValueError) as error:
                raise InputError(
                    f"line {number} is not a whole JSON object. Is the file cut short? "
                    "It should hold one object a line, or one array of objects."
                ) from error


def _parse(line: str) -> Any:
    try:
        return json.loads(line, strict=False)
    except json.JSONDecodeError:
        if len(line) > REVIEW_CHARACTERS:  # a syntax tree takes a hundred times its text's memory
            raise
        with warnings.catch_warnings(action="ignore"):  # about escapes such as "\d"
            return ast.literal_eval(line.strip())


def _array(opened: Opened) -> Iterator[tuple[int, Any]]:
    """The items of one JSON array, decoded from a sliding window so that it is never held whole."""
    decode = json.JSONDecoder(strict=False).raw_decode
    with opened.text() as text:
        window = text.read(_BLOCK)
        line, counted, at = 1, 0, window.index("[") + 1
        while True:
            at = _BETWEEN.match(window, at).end()  # type: ignore[union-attr]
            line, counted = line + window.count("\n", counted, at), at
            if window.startswith("]", at):
                break
            try:
                item, at = decode(window, at)
            except RecursionError:
                raise InputError(f"line {line} {_TOO_DEEP}") from None
            except ValueError as error:
                more = text.read(_BLOCK)
                if not more or len(window) - at > LINE_CHARACTERS:
                    raise InputError(
                        f"the JSON array breaks off at line {line}. Is the file cut short?"
                    ) from error
                window, at, counted = window[at:] + more, 0, 0
            else:
                yield line, item
        if (window[at + 1 :] + text.read(_BLOCK)).strip():
            raise InputError(f"there is more after the JSON array that ends on line {line}.")


def _too_deep(record: dict[Any, Any]) -> bool:
    level: list[Any] = [record]
    for _ in range(JSON_DEPTH):
        inner = (item for box in level for item in (box.values() if isinstance(box, dict) else box))
        level = [item for item in inner if isinstance(item, dict | list | tuple)]
        if not level:
            return False
    return True

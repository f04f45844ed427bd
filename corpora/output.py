"""Data out: text that stays text in a terminal or a spreadsheet, and files written whole."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from uuid import uuid4

import pandas as pd

from corpora.errors import InputError
from corpora.sources import StrPath
from corpora.values import as_text

# Control characters, and those that reorder the text around them.
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
_FORMULA = r"^\s*[=+\-@＝＋－＠]|^\t"
_NUMBER = r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?"


def printable(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def to_csv(table: pd.DataFrame, header: bool = True) -> str:
    """A cell that a spreadsheet would run as a formula gains a leading apostrophe."""
    texts = table.select_dtypes(["object", "string", "category"]).columns
    safe = table.copy(deep=False)
    for name in texts:
        safe[name] = _inert(as_text(table[name], trim=False))
    names = _inert(pd.Series(table.columns, dtype="str")).tolist()
    return safe.to_csv(index=False, header=header and names, lineterminator="\n")


def check_output(path: StrPath, inputs: Iterable[Path]) -> Path:
    """Refuse, before any work is done, a path that can't be written or is one of the inputs."""
    target = Path(path).resolve()
    if target.is_dir() or not target.parent.is_dir():
        raise InputError(f"Cannot write {os.fspath(path)}: give a file in a folder that exists.")
    for source in inputs:
        if target == source.resolve() or (
            target.exists() and source.exists() and target.samefile(source)
        ):
            raise InputError(f"{os.fspath(path)} is one of the inputs. Give --out another name.")
    return target


def write_whole(path: StrPath, text: str) -> None:
    """Whatever happens, the file holds its old content or the new."""
    given = Path(path)
    if given.exists() and not given.is_file():  # a pipe or /dev/null must not be replaced
        given.write_text(text, "utf-8")
        return
    target = given.resolve()
    draft = target.with_name(f".{target.name}.{uuid4().hex}")
    try:
        with draft.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _inert(text: pd.Series) -> pd.Series:
    # The csv module leaves a lone carriage return unquoted, and it would start a new row.
    text = text.str.replace("\r\n", "\n").str.replace("\r", "\n")
    live = text.str.contains(_FORMULA) & ~text.str.fullmatch(_NUMBER)
    return text.mask(live, "'" + text) if live.any() else text

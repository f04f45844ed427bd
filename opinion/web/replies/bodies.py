"""An answer as the body of a reply, a batch of rows at a time."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

import pandas as pd
from more_itertools import mark_ends

from corpora.cells.values import plain
from corpora.messages import Caution, Message, Notice
from corpora.output import to_csv, to_json
from opinion.answers.answer import Answer
from opinion.answers.text_fields import TextField, flat, with_text
from opinion.web.wording import in_api

BYTE_ORDER_MARK = "\ufeff"  # without it, Excel misreads UTF-8
NAME_CHARACTERS = 80  # of a file
DECIMALS = 4  # of a share, they show a hundredth of a percent


def as_json(batches: Iterator[Answer], fields: Mapping[str, TextField]) -> Iterator[str]:
    """The notices are those of the last batch."""
    opening = '{"rows":['
    for batch in batches:
        yield opening + to_json(with_text(batch.rows, fields))[1:-1]
        opening = ","
    yield f'],"notices":{json.dumps(list(map(_told, batch.notices)), default=plain)}}}'


def as_csv(
    batches: Iterator[Answer], fields: Mapping[str, TextField], for_spreadsheet: bool
) -> Iterator[str]:
    for is_first, is_last, batch in mark_ends(batches):
        rows = flat(batch.rows, fields)
        if for_spreadsheet:
            rows = _tidied(rows, is_whole=is_first and is_last)
        text = to_csv(rows, header=is_first)
        yield BYTE_ORDER_MARK + text if for_spreadsheet and is_first else text


def _tidied(rows: pd.DataFrame, is_whole: bool) -> pd.DataFrame:
    """For a person to read. Excel shows a time with a fraction as minutes and seconds alone."""
    rows = rows.astype(dict.fromkeys(rows.select_dtypes("datetime"), "datetime64[s]"))
    rows = rows.round(dict.fromkeys(rows.select_dtypes("floating"), DECIMALS))
    unmeasured = rows.select_dtypes("number").isna().all().loc[lambda empty: empty].index
    return rows.drop(columns=unmeasured) if is_whole and len(rows) else rows


def attachment(name: str) -> dict[str, str]:
    """The header that names a CSV file, with only the letters and digits of `name`."""
    stem = "-".join(re.findall(r"\w+", re.sub("['’]", "", name)))[:NAME_CHARACTERS] or "opinion"
    named = f'filename="{stem}.csv"' if stem.isascii() else f"filename*=UTF-8''{quote(stem)}.csv"
    return {"Content-Disposition": f"attachment; {named}"}


def _told(notice: Notice) -> dict[str, Any]:
    facts = {name: fact for name, fact in notice.facts.items() if not isinstance(fact, Message)}
    return {
        "kind": notice.kind,
        "caution": isinstance(notice, Caution),
        "message": notice.worded(in_api),
        "facts": facts,
    }

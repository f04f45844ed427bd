"""An answer as the body of a reply, a batch of rows at a time."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

from corpora.cells.values import plain
from corpora.messages import Caution, Message, Notice
from corpora.output import to_csv, to_json
from opinion.answers.answer import Answer
from opinion.answers.text_fields import TextField, flat, with_text
from opinion.web.wording import in_api

BYTE_ORDER_MARK = "\ufeff"  # without it, Excel misreads UTF-8
NAME_CHARACTERS = 80  # of a file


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
    for number, batch in enumerate(batches):
        rows, mark = flat(batch.rows, fields), ""
        if for_spreadsheet:  # Excel shows a time with a fraction as minutes and seconds alone
            rows = rows.astype(dict.fromkeys(rows.select_dtypes("datetime"), "datetime64[s]"))
            mark = BYTE_ORDER_MARK * (number == 0)
        yield mark + to_csv(rows, header=number == 0)


def attachment(name: str) -> dict[str, str]:
    """The header that names a CSV file, with only the letters and digits of `name`."""
    stem = "-".join(re.findall(r"\w+", re.sub("['’]", "", name)))[:NAME_CHARACTERS] or "opinion"
    named = f'filename="{stem}.csv"' if stem.isascii() else f"filename*=UTF-8''{quote(stem)}.csv"
    return {"Content-Disposition": f"attachment; {named}"}


def _told(notice: Notice) -> dict[str, Any]:
    facts = {name: fact for name, fact in notice.facts.items() if not isinstance(fact, Message)}
    caution, message = isinstance(notice, Caution), notice.worded(in_api)
    return {"kind": notice.kind, "caution": caution, "message": message, "facts": facts}

"""A recommender holds no e-mail address. In an id it is hashed, and in other text it is masked."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence

import pandas as pd

from corpora.layouts.layout import Layout
from corpora.layouts.orders import KEY, KEY_SEPARATOR
from corpora.layouts.table_sets import Tables
from corpora.messages import Caution, Notice
from opinion.storage.keys import private_ids
from opinion.text.masking import without_emails

_ID_ROLES = re.compile(r"\w+_id|user|location_number")
_HASH = r"\bid-[0-9a-f]{16}\b"

Spellings = Mapping[str, str]  # by each hash, the id as its table first had it


def stored_ids(ids: Iterable[str]) -> list[str]:
    """Each id as a saved recommender has it: hashed if it holds an e-mail address, in any case."""
    given = pd.Series(list(ids), dtype="str").fillna("").str.strip()
    lower = given.str.lower()
    hashed = private_ids(lower)
    return given.mask(hashed != lower, hashed).tolist()


def as_stored(name: str, known: Container[str]) -> str:
    """An id of a query. A recommender of format 1 knows addresses as they were written."""
    return name if name in known or name.isalnum() else stored_ids([name])[0]


def without_addresses(tables: Tables, layouts: Sequence[Layout]) -> tuple[Tables, Spellings]:
    """The tables without addresses, and what was hashed. A table that had none is not copied."""
    private = dict(tables)
    spellings: dict[str, str] = {}
    keyed = {layout.name: layout for layout in layouts if layout.key}
    for name, table in tables.items():
        for role in table.select_dtypes(["str", object]):
            values = pd.Series(table[role].dropna().unique(), dtype="str")
            masked = without_emails(values)
            if (personal := values[masked != values]).empty:
                continue
            if role == KEY:
                parts = personal.str.split(KEY_SEPARATOR).explode()
                stand_ins = _hashed(parts, spellings).groupby(level=0).agg(KEY_SEPARATOR.join)
            elif _ID_ROLES.fullmatch(role):
                stand_ins = _hashed(personal, spellings)
            else:
                stand_ins = masked[personal.index]
            cells = table[role].map(stand_ins.set_axis(personal)).fillna(table[role])
            private[name] = private[name].assign(**{role: cells.astype("str")})
        if name in keyed and private[name] is not table:  # two spellings have become one id
            private[name] = keyed[name].joined(private[name][:0], private[name])
    return private, spellings


def respelled(table: pd.DataFrame, spellings: Spellings) -> pd.DataFrame:
    """A result with the user's own ids, as far as they are at hand."""

    def own(found: re.Match[str]) -> str:
        return spellings.get(found[0], found[0])

    texts = table.select_dtypes("str") if spellings else ()
    return table.assign(**{name: table[name].str.replace(_HASH, own, regex=True) for name in texts})


def hash_notices(ids: pd.Series, spellings: Spellings) -> list[Notice]:
    """For a result that names users whose own ids are not at hand."""
    if spellings or not ids.str.contains(_HASH).any():
        return []
    template = (
        "A saved recommender holds no e-mail addresses, so such users are listed by their hashes. "
        "To list your own ids, name the files in place of the model, or map the hashes back with "
        "recsys.stored_ids."
    )
    return [Caution("hashed_ids", template)]


def _hashed(ids: pd.Series, spellings: dict[str, str]) -> pd.Series:
    """The ids as they are stored. Those that are hashed are added to `spellings`."""
    hashed = pd.Series(stored_ids(ids), ids.index, "str")
    for key, name in zip(hashed, ids, strict=True):
        if key != name:
            spellings.setdefault(key, name)
    return hashed

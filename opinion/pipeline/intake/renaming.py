"""Products that an export calls by another name or id, as their reviews show."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from corpora import reexports
from opinion.model import Model
from opinion.pipeline.intake import staging
from opinion.pipeline.intake.deduplication import SHORT_TEXT, TIME_ZONE_GAP
from opinion.pipeline.intake.staging import Staged
from opinion.storage.keys import NO_KEY

MOST_COMPARED = 2_000_000  # reviews; of more, a sample by text shows the same
_STORED = -1  # in place of a table's number
_READ = ["body_key", "id_key", "author_key", "date"]
_OWNER = ["table", "product"]
_FORMER = ["table_before", "product_before"]


def find(staged: Sequence[Staged], said: pd.DataFrame, model: Path | None) -> pd.Series:
    """A worker's task: by a product's id, its former one in the model or in an earlier table.

    A table that has both ids means two products, such as variants that share their reviews.
    """
    rows = _reviews(staged, said, model)
    pairs = _copies(rows)
    named = pd.MultiIndex.from_frame(said[["table", "product_id"]])
    pairs = pairs[~pd.MultiIndex.from_frame(pairs[["table", "product_before"]]).isin(named)]
    by_owner = rows.groupby(_OWNER, observed=True)
    copies = pairs["table"].value_counts()
    sizes = rows["table"][rows["distinctive"]].value_counts()
    found = []
    for (table, product, *former), count in pairs.value_counts([*_OWNER, *_FORMER]).items():
        now, before = by_owner.get_group((table, product)), by_owner.get_group(tuple(former))
        # One review may have been pasted under two products, so a few need their table's backing.
        backed = reexports.are_most(copies[table], sizes[table])
        smaller = min(_within(now, before)["distinctive"].sum(), len(_within(before, now)))
        if reexports.are_most(count, smaller) or (
            backed and count >= reexports.LEAST_AGREEING * smaller
        ):
            found.append((table, product, former[1]))
    renamed = pd.DataFrame(found, columns=["table", "product", "former"])
    renamed = renamed.drop_duplicates("product").drop_duplicates(["table", "former"])
    return renamed.set_index("product")["former"].astype("str")


def _reviews(staged: Sequence[Staged], said: pd.DataFrame, model: Path | None) -> pd.DataFrame:
    """In order of `table`. A row is `distinctive` if it would hardly recur by chance."""
    old = None if model is None else Model(model)
    total = said["reviews"].sum() + (old.stored_reviews.size if old else 0)
    step = np.uint64(total // MOST_COMPARED + 1)

    def sampled(rows: pd.DataFrame) -> pd.Series:
        return rows["body_key"] % step == 0

    tables = []
    if old is not None:
        stored = old.stored_reviews.scores([*_READ, "product"], sampled)
        ids = old.products.index[stored["product"]]
        tables.append(stored.assign(table=_STORED, product=ids, long=False))
    for table, own in said[said["product_id"] != ""].groupby("table"):
        for chunk in staged[table].chunks:
            rows = staging.load(chunk.path, columns=[*_READ, "said", "size"])
            rows = rows[sampled(rows)].merge(own[["said", "product_id"]])
            long = rows["size"] > SHORT_TEXT
            tables.append(rows[_READ].assign(table=table, product=rows["product_id"], long=long))
    rows = pd.concat(tables, ignore_index=True)
    return rows.assign(
        distinctive=rows["long"] | (rows[["id_key", "author_key"]] != NO_KEY).any(axis=1)
    )


def _copies(rows: pd.DataFrame) -> pd.DataFrame:
    """Each row that an earlier table has too, with the owner of that one."""
    found = []
    for key, has in (
        ([], rows["long"]),
        (["id_key"], rows["id_key"] != NO_KEY),
        (["author_key"], rows["author_key"] != NO_KEY),
    ):
        on = ["body_key", *key]
        own = rows.loc[has, [*on, *_OWNER]].reset_index(names="row")
        pairs = own.merge(rows[[*on, *_OWNER]].drop_duplicates(on), on=on, suffixes=("", "_before"))
        found.append(pairs[pairs["table"] != pairs["table_before"]])
    return pd.concat(found).drop_duplicates("row")


def _within(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """Those of the period that the others cover."""
    first, last = others["date"].min() - TIME_ZONE_GAP, others["date"].max() + TIME_ZONE_GAP
    return rows[~((rows["date"] < first) | (rows["date"] > last))]

"""Between the passes: which staged rows are new, whose they are, and which to learn from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.pipeline.staging import Staged

FIELDS = ["title", "category", "city"]
SAMPLE_CHARACTERS = 20_000_000
LONGEST_SAMPLED = 200_000


def list_products(
    staged: Sequence[Staged], known: pd.DataFrame | None, listed: pd.DataFrame | None
) -> pd.DataFrame:
    """Title, category and city by product id. A product's position is its number, and stays.

    A products file outranks what the model knows, which outranks what most new rows say.
    """
    details = [table for file in staged for table in file.details]
    said = pd.concat(details).rename(columns={"product_title": "title"}) if details else None
    ids = pd.Index([] if said is None else said["product_id"].unique(), dtype="str").sort_values()
    if known is not None:
        ids = known.index.append(ids.difference(known.index))
    products = pd.DataFrame("", ids.rename("product_id"), FIELDS, dtype="str")
    for name in FIELDS:
        ranked = [] if said is None else [_commonest(said[said[name] != ""], "product_id", name)]
        for values in ranked + [table[name] for table in (known, listed) if table is not None]:
            given = values.reindex(ids).fillna("")
            products[name] = products[name].mask(given != "", given)
    # "Dresses" and "dresses" are one category.
    spellings = products.assign(folded=products["category"].str.casefold(), reviews=1)
    products["category"] = spellings["folded"].map(_commonest(spellings, "folded", "category"))
    return products


def list_rows(staged: Sequence[Staged], products: pd.DataFrame) -> pd.DataFrame:
    """`key`, `size` and `product` of every staged row, in order."""
    parts = [
        rows.drop(columns="details").assign(product=numbers[rows["details"]])
        for file in staged
        for rows, details in zip(file.rows, file.details, strict=True)
        for numbers in [products.index.get_indexer(details["product_id"]).astype(np.int32)]
    ]
    rows = pd.concat(parts, ignore_index=True)
    # The second "Great!" from nobody in particular is a second review, so it gets its own key.
    repeat = rows[rows["unsigned"]].groupby("key").cumcount().astype(np.uint64)
    rows.loc[repeat.index, "key"] += repeat * np.uint64(0x9E3779B97F4A7C15)
    return rows.drop(columns="unsigned")


def choose_sample(rows: pd.DataFrame, category: Array) -> Array:
    """Positions of the rows to learn from. Keys are hashes, so the lowest are a random draw.

    Every category gets the same number of characters, or all that it has.
    """
    order = np.argsort(rows["key"].to_numpy(), kind="stable")
    size = pd.Series(np.minimum(rows["size"].to_numpy(np.int64), LONGEST_SAMPLED)[order])
    ahead = (size.groupby(category[order]).cumsum() - size).to_numpy()
    turn = np.argsort(ahead, kind="stable")
    return order[turn[size.to_numpy()[turn].cumsum() <= SAMPLE_CHARACTERS]]


def _commonest(table: pd.DataFrame, key: str, name: str) -> pd.Series:
    votes = table.groupby([key, name], as_index=False)["reviews"].sum()
    ranked = votes.sort_values("reviews", ascending=False, kind="stable")
    return ranked.drop_duplicates(key).set_index(key)[name]

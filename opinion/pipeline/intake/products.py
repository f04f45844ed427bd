"""The products that some exports speak of, each with one title, category and city."""

from collections.abc import Sequence

import pandas as pd

from corpora.errors import InputError
from corpora.messages import column_for
from opinion.pipeline.intake.staging import Staged

FIELDS = ["title", "category", "city"]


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
    if listed is not None:
        _require_join(ids, listed)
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


def _require_join(ids: pd.Index, listed: pd.DataFrame) -> None:
    if len(ids) and not ids.isin(listed.index).any():
        raise InputError(
            "No product id in the reviews, such as {!r}, is in the products file. "
            "Name the reviews' column with {}.",
            ids.min(),
            column_for("product_id"),
        )


def _commonest(table: pd.DataFrame, key: str, name: str) -> pd.Series:
    votes = table.groupby([key, name], as_index=False)["reviews"].sum()
    ranked = votes.sort_values("reviews", ascending=False, kind="stable")
    return ranked.drop_duplicates(key).set_index(key)[name]

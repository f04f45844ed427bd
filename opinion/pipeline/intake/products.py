"""The products that some exports speak of, each with one title, category and city."""

from collections.abc import Sequence

import pandas as pd

from corpora.errors import InputError
from corpora.messages import Notice, column_for
from opinion.model import Model
from opinion.pipeline.intake import product_names, staging
from opinion.pipeline.intake.staging import Staged
from opinion.pipeline.intake.unnamed import Naming
from opinion.storage.tables import LISTED, read_table

FIELDS = ["title", "category", "city"]


def identify_products(
    staged: Sequence[Staged],
    old: Model | None,
    listed: pd.DataFrame | None,
    given: str | None,
) -> tuple[pd.DataFrame, list[Notice]]:
    """What the tables say of their products, which later steps call `said`.

    It has the rows of each `Staged.details`, with its `table` and a `product_id`, or "" for none.
    """
    tables = [file.findings for file in staged]
    details = [file.details.assign(table=number) for number, file in enumerate(staged)]
    said = pd.concat(details, ignore_index=True).rename(columns={"product_title": "title"})
    others = [
        one.reset_index() for one in (old.products if old else None, listed) if one is not None
    ]
    known = pd.concat([said[:0], *others], ignore_index=True)
    said = product_names.with_ids(said, tables, known)
    if old is not None:
        said["product_id"] = product_names.as_known(said, old.products)
    named = said.loc[said["product_id"] != "", ["product_id", "title"]].drop_duplicates()
    naming = Naming(tables, pd.concat([known, named], ignore_index=True), old)
    if given is not None:
        return naming.with_given(said, given), []
    by_table, notices = naming.of_tables(said, lambda: _rows(staged, said))
    ids = said["table"].map(by_table).astype("str").fillna(said["product_id"])
    with_city = said["title"] + " (" + said["city"] + ")"
    split = said["product_id"].str.casefold() == with_city.str.casefold()
    if split.any():
        template = (
            "One name in two cities is two places, such as {example!r}. "
            "If the city is the author's, leave it out with {}."
        )
        notices.append(Notice("places", template, column_for("city", ""), example=ids[split].min()))
    return said.assign(product_id=ids), notices


def _rows(staged: Sequence[Staged], said: pd.DataFrame) -> pd.DataFrame:
    """What tells each staged review from others. Its `said` is a row of `said`."""
    columns = ["said", "body_key", "size"]
    rows = pd.concat(
        staging.load(chunk.path, columns=columns).assign(table=number)
        for number, file in enumerate(staged)
        for chunk in file.chunks
    )
    rows = rows.merge(said[["table", "said"]].reset_index(names="row"))
    return rows.assign(said=rows["row"])


def as_formerly(said: pd.DataFrame, former: pd.Series, known: pd.DataFrame | None) -> pd.DataFrame:
    """With the `former` ids of renamed products. One without a title takes its new name as that."""
    ids = said["product_id"].map(former).astype("str")
    titled = ids.isin([] if known is None else known.index[known["title"] != ""])
    title = said["title"].mask(ids.notna() & ~titled & (said["title"] == ""), said["product_id"])
    return said.assign(product_id=ids.fillna(said["product_id"]), title=title)


def list_products(
    said: pd.DataFrame, known: pd.DataFrame | None, listed: pd.DataFrame | None
) -> pd.DataFrame:
    """Title, category and city by product id. A product's position is its number, and stays.

    A products file outranks the last table's rows, which outrank what the model knows. A known city
    stays, because the rows' cities may be their authors'.
    """
    said = said[said["product_id"] != ""]
    ids = pd.Index(said["product_id"].unique(), dtype="str").sort_values()
    if known is not None:
        ids = known.index.append(ids.difference(known.index))
    products = pd.DataFrame("", ids.rename("product_id"), FIELDS, dtype="str")
    for name in FIELDS:
        rows = said[said[name] != ""]
        if name != "city":
            rows = rows[rows["table"] == rows.groupby("product_id")["table"].transform("max")]
        new = _commonest(rows, "product_id", name).to_frame()
        for table in (new, known, listed) if name == "city" else (known, new, listed):
            given = products[name] if table is None else table[name].reindex(ids).fillna("")
            products[name] = products[name].mask(given != "", given)
    # "Dresses" and "dresses" are one category.
    spellings = products.assign(folded=products["category"].str.casefold(), reviews=1)
    products["category"] = spellings["folded"].map(_commonest(spellings, "folded", "category"))
    return products


def all_listed(old: Model | None, listed: pd.DataFrame | None) -> pd.DataFrame | None:
    """What products files have said so far. Of two values, the later counts."""
    if old is None or LISTED not in old.manifest.files:
        return listed
    earlier = read_table(old.contents.read(LISTED)).set_index("product_id")
    if listed is None:
        return earlier
    return listed.mask(listed == "").combine_first(earlier).fillna("")[FIELDS]


def require_join(ids: pd.Index, listed: pd.DataFrame) -> None:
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

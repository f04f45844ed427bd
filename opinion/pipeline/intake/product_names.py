"""Products by their names: for rows without an id, and for ids that an export has respelled."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from corpora.cells.values import fold
from corpora.schemas.casting import column_of
from corpora.schemas.column_names import names_places, parts_of
from corpora.schemas.review_findings import Findings

ProductsByName = dict[str, dict[str, set[str]]]  # by name, each product's id and its folded cities


def with_ids(said: pd.DataFrame, tables: Sequence[Findings], known: pd.DataFrame) -> pd.DataFrame:
    """`said` with a `product_id` wherever it has a `title`. `known` has other products' details."""
    # A column called "hotel" holds names, though it serves as the id.
    named = said["table"].isin([n for n, table in enumerate(tables) if _has_names_for_ids(table)])
    said = said.assign(
        title=said["title"].mask(named, said["product_id"]),
        product_id=said["product_id"].mask(named, ""),
    )
    lacking = (said["product_id"] == "") & (said["title"] != "")
    if not lacking.any():
        return said
    products_named = _by_name(pd.concat([known, said[said["product_id"] != ""]]))
    rows = said[lacking]
    located = [n for n, own in rows.groupby("table") if _cities_are_the_products(own, tables[n])]
    rows = rows.assign(city=rows["city"].where(rows["table"].isin(located), ""))
    cities: dict[str, dict[str, str]] = defaultdict(dict)  # by name: each one's first spelling
    for title, city in sorted({*zip(rows["title"], rows["city"], strict=True)}):
        if city:
            cities[title].setdefault(fold(city), city)
    ids = [
        _product(title, fold(city), products_named.get(title, {}), cities[title])
        for title, city in zip(rows["title"], said["city"][lacking], strict=True)
    ]
    return said.assign(
        product_id=said["product_id"].mask(lacking, pd.Series(ids, rows.index, "str"))
    )


def _product(title: str, city: str, known: dict[str, set[str]], cities: dict[str, str]) -> str:
    """`known` has the products of that name, and `cities` those where the rows place it."""
    if len(here := [one for one, its_cities in known.items() if city in its_cities]) == 1:
        return here[0]
    if city in cities and (len(cities) > 1 or (known and all(known.values()))):
        return f"{title} ({cities[city]})"
    return next(iter(known)) if len(known) == 1 else title


def _by_name(products: pd.DataFrame) -> ProductsByName:
    products_named: ProductsByName = defaultdict(lambda: defaultdict(set))
    for product, title, city in products[["product_id", "title", "city"]].itertuples(index=False):
        for name in (title, product):
            products_named[name][product].update([fold(city)] if city else [])
    return products_named


def _has_names_for_ids(table: Findings) -> bool:
    roles = table.columns.roles
    column = column_of(roles, "product_id")
    return "product_title" not in roles and len(parts_of(column)) == 1 and names_places(column)


def _cities_are_the_products(rows: pd.DataFrame, table: Findings) -> bool:
    """Otherwise they are the authors', and a kettle would be a product in each."""
    roles = table.columns.roles
    if names_places(column_of(roles, "product_title") or column_of(roles, "product_id")):
        return True
    by_name = rows[rows["city"] != ""].groupby("title")
    repeated = by_name["city"].nunique()[by_name["reviews"].sum() > 1]
    return bool((repeated == 1).mean() >= 0.5)  # most names keep to one city


def as_known(said: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    """`product_id`, where a new one is a model's product as a later export writes it.

    One of the two names it and the other has an id, or its id is in another case, or a spreadsheet
    has dropped its leading zeros. The old id must be absent, and the match the only one.
    """
    new = said[~said["product_id"].isin([*known.index, ""])][["product_id", "title", "city"]]
    old = known[~known.index.isin(said["product_id"])].reset_index()

    def unpadded(products: pd.DataFrame) -> pd.Series:
        titled = products[products["title"] != ""]
        return titled["product_id"].str.lstrip("0") + "\0" + titled["title"]

    spellings = (
        (new["title"], old["product_id"]),
        (new["product_id"], old["title"]),
        (new["product_id"].str.casefold(), old["product_id"].str.casefold()),
        (unpadded(new), unpadded(old)),
    )
    pairs = pd.concat(
        new.assign(key=now)
        .dropna()
        .merge(old.assign(key=before), on="key", suffixes=("", "_known"))
        for now, before in spellings
    )
    lacks_city = (pairs["city"] == "") | (pairs["city_known"] == "")
    pairs = pairs[lacks_city | (pairs["city"] == pairs["city_known"])]
    pairs = pairs.drop_duplicates(["product_id", "product_id_known"])
    ambiguous = pairs["product_id"].duplicated(keep=False)
    ambiguous |= pairs["product_id_known"].duplicated(keep=False)
    renamed = pairs[~ambiguous].set_index("product_id")["product_id_known"]
    return said["product_id"].map(renamed).astype("str").fillna(said["product_id"])

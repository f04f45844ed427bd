"""A list of products, with their titles, categories and cities."""

import pandas as pd

from corpora.cells.categories import leaves
from corpora.cells.values import fold
from corpora.errors import InputError
from corpora.layouts.layout import Layout, filled_in
from corpora.reading.sources import Reading
from corpora.reading.tables import Source, source_name
from corpora.schemas.column_names import names_for


def read_products(source: Source, reading: Reading) -> pd.DataFrame:
    """`title`, `category` and `city` by product id. Of two rows for one id, the last counts."""
    names = {
        "product_id": [*names_for("product_id"), "id"],
        "title": [*names_for("product_title"), "name"],
        "category": names_for("category"),
        "city": names_for("city"),
    }
    details = list(names)[1:]
    roles = {role: " ".join(map(fold, others)) for role, others in names.items()}
    layout = Layout("products", roles, ("product_id",), by_names_only=True)
    table = filled_in(layout.load(source, reading), "product_id")
    if (table[details] == "").all(axis=None):
        raise InputError(f"{source_name(source)} has no title, category or city for any product.")
    table["category"] = leaves(table["category"])
    return table.drop_duplicates("product_id", keep="last").set_index("product_id")

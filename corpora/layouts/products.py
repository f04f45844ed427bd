"""A list of products, with their titles, categories and cities."""

import pandas as pd

from corpora.cells.categories import leaves
from corpora.errors import InputError
from corpora.reading.sources import Reading
from corpora.reading.tables import Source, read_table, source_name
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
    table = read_table(source, names, reading, optional=details)
    if (table[details] == "").all(axis=None):
        raise InputError(f"{source_name(source)} has no title, category or city for any product.")
    table["category"] = leaves(table["category"])
    return table.drop_duplicates("product_id", keep="last").set_index("product_id")

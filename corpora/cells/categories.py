"""Categories that an export gives as paths."""

import json

import pandas as pd


def leaves(categories: pd.Series) -> pd.Series:
    """Amazon gives paths, as in `[["Music", "Guitars"]]`: take the end of the first."""

    def leaf(text: str) -> str:
        try:
            path = json.loads(text)
        except (ValueError, RecursionError):
            return text
        path = path[0] if path and isinstance(path[0], list) else path
        return str(path[-1]) if path else ""

    paths = categories[categories.str.startswith("[")].unique()
    if not len(paths):
        return categories
    return categories.map({path: leaf(path) for path in paths}).fillna(categories)

"""Tombstones: the hashes of removed reviews and replaced versions, which keep them out."""

import numpy as np
import pandas as pd

from opinion.storage.keys import IDENTITY
from opinion.storage.manifest import Manifest
from opinion.storage.model_folder import Content, Read
from opinion.storage.tables import REMOVED, read_table, to_parquet

_COLUMNS = {
    "product_id": "str",  # a product's number changes with each training, and its id doesn't
    "replaced": "bool",  # by a newer version, and not removed
    **{name: "uint64" for name in IDENTITY if name.endswith("_key")},
    "name_key": "uint64",  # of the id that `remove` took, even if that is only a file and a line
    "date": "datetime64[us]",
    "revised": "datetime64[us]",
    "stars": "float64",
}


def read_tombstones(read: Read, manifest: Manifest) -> pd.DataFrame:
    if REMOVED in manifest.files:
        return read_table(read(REMOVED))
    return pd.DataFrame(columns=list(_COLUMNS)).astype(_COLUMNS)


def tombstones_of(reviews: pd.DataFrame, products: pd.Index, *, replaced: bool) -> pd.DataFrame:
    """Only a replaced version keeps its stars, which tell it from the newer one."""
    stones = reviews.assign(
        product_id=products[reviews["product"].to_numpy(int)],
        replaced=replaced,
        name_key=reviews["id_key"],
    )
    return stones.assign(stars=stones["stars"] if replaced else np.nan)[list(_COLUMNS)]


def tombstones_file(*tables: pd.DataFrame) -> dict[str, Content]:
    if not any(map(len, tables)):
        return {}
    stones = pd.concat(one[list(_COLUMNS)].astype(_COLUMNS) for one in tables).drop_duplicates()
    return {REMOVED: to_parquet(stones)}

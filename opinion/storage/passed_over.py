"""The hashed ids of rows that were read and not stored, which tell them from mistyped ids."""

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.storage.keys import NO_KEY
from opinion.storage.manifest import Manifest
from opinion.storage.model_folder import Content, Read
from opinion.storage.tables import PASSED_OVER, read_table, to_parquet


def read_passed_over(read: Read, manifest: Manifest) -> Array:
    if PASSED_OVER not in manifest.files:
        return np.array([], np.uint64)
    return read_table(read(PASSED_OVER))["id_key"].to_numpy()


def passed_over_file(*id_keys: Array) -> dict[str, Content]:
    keys = np.setdiff1d(np.concatenate(id_keys), [NO_KEY])
    return {PASSED_OVER: to_parquet(pd.DataFrame({"id_key": keys}))} if len(keys) else {}

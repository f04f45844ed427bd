"""Respondents who gave a score and no text. They count in NPS and CSAT, and in nothing else."""

import pandas as pd

from corpora.schemas.reviews import KEPT
from opinion.storage.manifest import Manifest
from opinion.storage.model_folder import Read
from opinion.storage.tables import SILENT, read_table

COLUMNS = {"product": "int32", "date": "datetime64[us]", "stars": "float64", "id_key": "uint64"}


def read_silent(read: Read, manifest: Manifest) -> pd.DataFrame:
    """`COLUMNS`, and each of the model's kept columns if there are any rows."""
    if SILENT not in manifest.files:
        return no_silent()
    kept = [KEPT + name for name in manifest.kept]
    rows = read_table(read(SILENT)).reindex(columns=[*COLUMNS, *kept])
    return rows.astype(dict.fromkeys(kept, "str")).fillna(dict.fromkeys(kept, ""))


def no_silent() -> pd.DataFrame:
    return pd.DataFrame(columns=list(COLUMNS)).astype(COLUMNS)

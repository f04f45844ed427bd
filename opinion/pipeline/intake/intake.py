"""What a run has read, as the later passes take it."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from opinion.arrays import Array


@dataclass(frozen=True)
class Intake:
    """Nothing here has a row for each stored review. Those stay on disk."""

    parts: list[Path]  # the reviews to add, each once
    sizes: pd.DataFrame  # by category, its `reviews` and the `characters` that could be sampled
    replaced: pd.Index  # the stored reviews of which there is a newer version
    tombstones: list[pd.DataFrame]  # all that the model will have
    found: list[pd.DataFrame]  # the keys of the reviews that have a sought text
    products: pd.DataFrame  # all that the model will have
    listed: pd.DataFrame | None  # what products files have said of those
    dropped: Counter[str]  # how many other rows there were, by reason
    silent: pd.DataFrame | None  # all respondents without text, if the run changes those
    passed_over: list[Array]  # the hashed ids of the rows that were dropped
    noted: dict[str, Any]  # for the manifest

"""Which reviews to learn from: a bounded sample, the same in any order of the input."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.pipeline.intake import staging
from opinion.pipeline.intake.staging import Chosen
from opinion.storage.keys import fingerprints

SAMPLE_CHARACTERS = 20_000_000
LONGEST_SAMPLED = 200_000


def sample_rows(rows: pd.DataFrame, products: pd.DataFrame) -> pd.DataFrame:
    category = products["category"].factorize()[0][rows["product"]]
    return rows.iloc[np.sort(choose_sample(rows, category))]


def sample_of(chunks: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """From a stream of `text`, `product` and `category`, holding little more than the sample."""
    sample = pd.DataFrame()
    for chunk in chunks:
        text = chunk["text"].str[:LONGEST_SAMPLED]
        chunk = chunk.assign(text=text, key=fingerprints(text.tolist()), size=text.str.len())
        rows = pd.concat([sample, chunk[text != ""]], ignore_index=True)
        sample = rows.iloc[choose_sample(rows, rows["category"].factorize()[0])]
    return sample.sort_values(["key", "product"], ignore_index=True)


def choose_sample(rows: pd.DataFrame, category: Array) -> Array:
    """Positions of the rows to learn from. Keys are hashes, so the lowest are a random draw.

    Every category gets the same number of characters, or all that it has.
    """
    order = np.argsort(rows["key"].to_numpy(), kind="stable")
    size = pd.Series(np.minimum(rows["size"].to_numpy(np.int64), LONGEST_SAMPLED)[order])
    ahead = (size.groupby(category[order]).cumsum() - size).to_numpy()
    turn = np.argsort(ahead, kind="stable")
    return order[turn[size.to_numpy()[turn].cumsum() <= SAMPLE_CHARACTERS]]


def extract_sample(chosen: Chosen, use_stars: bool) -> Path:
    """Copy a staged part's share of the sample to a file of its own. It runs on a worker."""
    table = chosen.load()
    stars = table["stars"].mask(table["held_out"]) if use_stars else np.nan
    sample = table[["key", "product", "category", "product_title", "date"]]
    path = chosen.path.with_suffix(".sample")
    staging.save(sample.assign(text=table["text"].str[:LONGEST_SAMPLED], stars=stars), path)
    return path

"""Which reviews to learn from: a bounded sample, the same in any order of the input."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.pipeline.intake import staging
from opinion.storage.keys import KEYS, fingerprints

SAMPLE_CHARACTERS = 20_000_000  # it bounds the time and the memory that learning takes
LONGEST_SAMPLED = 200_000  # characters of one review, so that it is at most 1% of the sample
# More is drawn than is needed, since the reviews drawn may happen to be short ones.
MARGIN = 1.3  # times a category's share
SPARE_REVIEWS = 50  # beyond that, for a category whose share is only a few reviews


def sampled_size(rows: pd.DataFrame) -> Array:
    return np.minimum(rows["size"].to_numpy(np.int64), LONGEST_SAMPLED)


def shares_to_draw(sizes: pd.DataFrame) -> pd.Series:
    """By category, a share of its reviews that surely holds all that `choose_sample` will take."""
    ordered = np.sort(sizes["characters"].to_numpy(float))
    left = SAMPLE_CHARACTERS - (ordered.cumsum() - ordered)
    each = (left / np.arange(len(ordered), 0, -1)).max()  # what no category gets more than
    return MARGIN * each / sizes["characters"] + SPARE_REVIEWS / sizes["reviews"]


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
    size = pd.Series(sampled_size(rows)[order])
    ahead = (size.groupby(category[order]).cumsum() - size).to_numpy()
    turn = np.argsort(ahead, kind="stable")  # the category that has had the least goes next
    return order[turn[size.to_numpy()[turn].cumsum() <= SAMPLE_CHARACTERS]]


def draw(part: Path, shares: pd.Series, use_stars: bool) -> Path:
    """A worker's task: copy a part's candidates for the sample to a file of their own."""
    table = staging.load(part)
    table = table[table["key"] / KEYS <= table["category"].map(shares).astype(float)]
    stars = table["stars"].mask(table["held_out"]) if use_stars else np.nan
    sample = table[["key", "size", "product", "category", "product_title", "date", "answers"]]
    path = part.with_suffix(".sample")
    staging.save([sample.assign(text=table["text"].str[:LONGEST_SAMPLED], stars=stars)], path)
    return path


def drawn(paths: Iterable[Path]) -> pd.DataFrame:
    """The sample, in order of key."""
    rows = pd.concat(map(staging.load, paths), ignore_index=True)
    chosen = choose_sample(rows, rows["category"].factorize()[0])
    return rows.iloc[chosen].sort_values("key", ignore_index=True)

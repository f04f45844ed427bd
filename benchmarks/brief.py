"""Briefs of real reviews with shuffled dates, which should claim no change.

python -m benchmarks.brief DATA
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import typer

import opinion
from benchmarks.common import hardware, show

CORPORA = {"video_app": "month", "ice_cream": "quarter", "hotels": "quarter", "cars": "year"}
REVIEWS, SHUFFLES = 5_000, 10


def main(data: Path, shuffles: int = SHUFFLES) -> None:
    print(hardware())
    found = {}
    for name, period in CORPORA.items():
        reviews = pd.read_parquet(data / "reviews" / f"{name}.parquet").dropna(subset="date")
        with TemporaryDirectory() as folder:
            model = opinion.train(reviews.sample(REVIEWS, random_state=0), folder, encoder="none")
            claims = [claims_change(model, period, seed) for seed in range(shuffles)]
        found[name] = {"briefs": shuffles, "that claim a change": sum(claims)}
    show("Shuffled dates", pd.DataFrame(found).T)


def claims_change(model: opinion.Model, period: str, seed: int) -> bool:
    """Training doesn't read dates, so they are shuffled in the open model."""
    reviews = model.stored_reviews.ranked
    reviews["date"] = np.random.default_rng(seed).permutation(reviews["date"])
    return bool(model.answer(opinion.BriefQuery(period=period)).rows["changed"].any())


if __name__ == "__main__":
    typer.run(main)

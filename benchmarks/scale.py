"""Ten million reviews on Dask, with a codebook. Linux, an idle machine.

python -m benchmarks.scale DATA [--count 10000000] [--keep FOLDER]
"""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import typer
from distributed import LocalCluster

from benchmarks import generate
from benchmarks.common import hardware, reviews, run, show

SHORT = 20  # words asked for; two sentences at least make about 40
QUESTIONS = {
    "query": ["query"],
    "query --for --category": ["query", "--for", "quiet, good breakfast", "--category", "kind 3"],
    "themes": ["themes"],
    "themes --by month": ["themes", "--by", "month", "--top", 3],
    "compare": ["compare", 1, 2],
    "brief --category": ["brief", "--category", "kind 3"],
    "reviews PRODUCT": ["reviews", 1],
}


def main(data: Path, count: int = 10_000_000, keep: Path | None = None) -> None:
    """The cluster is this process's, so that the command's memory is the client's alone."""
    logging.disable(logging.WARNING)
    print(hardware())
    chunks = generate.recombined(reviews(data, "hotels")["text"], count, SHORT)
    with TemporaryDirectory() as scratch:
        files = generate.write_files(Path(scratch) / "reviews", chunks)
        model, codebook = keep or Path(scratch) / "model", data / "themes/hotels/codebook.csv"
        with LocalCluster(threads_per_worker=1, dashboard_address=None) as workers:
            options = ["--codebook", codebook, "--cluster", workers.scheduler_address]
            costs = {"train": run("train", files, "--replace", "--model", model, *options)}
        for name, words in QUESTIONS.items():
            runs = (run(*words, "--model", model) for _ in range(2))
            costs[name] = min(runs, key=lambda cost: cost.seconds)
        sizes = [path.stat().st_size for path in model.rglob("*")]
    title = f"{count:,} reviews: {len(sizes):,} files, {sum(sizes) / 1e6:,.0f} MB"
    show(title, pd.DataFrame(costs.values(), costs))


if __name__ == "__main__":
    typer.run(main)

"""How each command grows with the corpus, and ten million reviews on Dask. Linux, an idle machine.

python -m benchmarks.scale DATA [--only growth,cluster]
"""

import logging
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import typer

from benchmarks import generate
from benchmarks.common import hardware, reviews, run, show

SHORT = 20  # words asked for; two sentences at least make about 40
NEED = "quiet, good breakfast"
SHAPES = {  # reviews, products and categories
    "base": (100_000, 1_000, 20),
    "reviews × 10": (1_000_000, 1_000, 20),
    "products × 10": (100_000, 10_000, 20),
    "categories × 10": (100_000, 1_000, 200),
}
QUESTIONS = {
    "query": ["query"],
    "query --for": ["query", "--for", NEED],
    "query --for --category": ["query", "--for", NEED, "--category", "kind 3"],
    "themes": ["themes"],
    "compare": ["compare", 1, 2],
    "reviews PRODUCT": ["reviews", 1],
}
OTHERS = {
    "themes --rising": ["themes", "--rising"],
    "reviews --about": ["reviews", "--about", "quiet"],
    "aspects": ["aspects", "--format", "csv"],
    "aspects --no-quotes": ["aspects", "--no-quotes", "--format", "csv"],
    "words": ["words"],
    "score --text": ["score", "--text", "A lovely room"],
    "evaluate": ["evaluate"],
    "cities": ["cities", "quiet gardens"],
    "edit-theme": ["edit-theme", "c1", "--name", "renamed"],
    "remove": ["remove", "reviews-0-7"],
}


def main(data: Path, only: str = "growth,cluster", keep: Path | None = None) -> None:
    """`keep` is a folder for the models, which are otherwise deleted."""
    logging.disable(logging.WARNING)
    print(hardware())
    texts = reviews(data, "hotels")["text"]
    with TemporaryDirectory() as scratch:
        for name in only.split(","):
            {"growth": growth, "cluster": cluster}[name](texts, keep or Path(scratch))


def growth(texts: pd.Series, scratch: Path) -> None:
    seconds = {}
    for name, (count, products, categories) in SHAPES.items():
        model = scratch / name
        chunks = generate.recombined(texts, count, SHORT, products, categories)
        files = generate.write_files(scratch / "reviews", chunks)
        more = generate.recombined(texts[::-1], 1_000, SHORT, products, categories)
        commands = {"train": ["train", files, "--replace"], **QUESTIONS, **OTHERS}
        commands["report"] = ["report", "--out", scratch / "report.html"]
        commands["update with 1,000"] = ["update", generate.write_files(scratch / "more", more)]
        seconds[name] = {k: run(*words, "--model", model).seconds for k, words in commands.items()}
        for folder in ("reviews", "more"):
            shutil.rmtree(scratch / folder)
        show("Seconds", pd.DataFrame(seconds).round(1))


def cluster(texts: pd.Series, scratch: Path) -> None:
    """The cluster is this process's, so that the command's memory is the client's alone."""
    from distributed import LocalCluster

    for count in (1_000_000, 10_000_000):
        files = generate.write_files(scratch / "reviews", generate.recombined(texts, count, SHORT))
        model = scratch / str(count)
        with LocalCluster(threads_per_worker=1, dashboard_address=None) as workers:
            address = workers.scheduler_address
            costs = {
                "train": run("train", files, "--replace", "--model", model, "--cluster", address)
            }
        shutil.rmtree(files)
        # The whole of ten million is too much to search for a need on a small machine.
        asked = {k: words for k, words in QUESTIONS.items() if k != "query --for"}
        for name, words in asked.items():
            runs = (run(*words, "--model", model) for _ in range(2))
            costs[name] = min(runs, key=lambda cost: cost.seconds)
        sizes = [path.stat().st_size for path in model.rglob("*")]
        title = f"{count:,} reviews: {len(sizes):,} files, {sum(sizes) / 1e6:,.0f} MB"
        show(title, pd.DataFrame(costs.values(), costs))


if __name__ == "__main__":
    typer.run(main)

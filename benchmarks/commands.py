"""Every command on small and large models: whole, from Python and served. Linux, an idle machine.

python -m benchmarks.commands DATA [--only cars,hotels,million] [--keep FOLDER]
"""

import logging
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import typer

import opinion
from benchmarks import generate
from benchmarks.common import hardware, reviews, run, show
from benchmarks.serving import SETTLING, served, timed

RUNS = 3  # of a quick command, of which the fastest counts
NEED = "quiet, good breakfast"
NEW_NEEDS = ["pool", "wifi", "view", "gym", "balcony"]  # so that none is answered from memory
CAR_NEED, NEW_CAR_NEEDS = "quiet, good mileage", ["seats", "brakes", "stereo", "trunk", "snow"]


def main(data: Path, only: str = "cars,hotels,million", keep: Path | None = None) -> None:
    """`keep` is a folder for the models, which are otherwise deleted."""
    logging.disable(logging.WARNING)
    print(hardware())
    with TemporaryDirectory() as scratch:
        for name in only.split(","):
            folder = (keep or Path(scratch)) / name
            rows = dict(measure(data, name, folder, Path(scratch)))
            show(f"{name}: seconds", pd.DataFrame(rows).T)


def measure(data: Path, name: str, folder: Path, scratch: Path) -> Iterator[tuple[str, Any]]:
    file = data / "reviews" / f"{name}.parquet"
    if name == "million":
        texts = reviews(data, "hotels")["text"]
        file = generate.write_reviews(scratch / "million.parquet", texts, 1_000_000, 100)

    def command(*words: object, runs: int = 1) -> dict[str, float]:
        costs = (run(*words, "--model", folder) for _ in range(runs))
        cost = min(costs, key=lambda cost: cost.seconds)
        return {"command": cost.seconds, "MB": cost.megabytes}

    yield "train", command("train", file, "--replace")
    yield "the model", {"MB": sum(path.stat().st_size for path in folder.rglob("*")) / 1e6}
    model = opinion.Model(folder)
    first, second = model.products.index[1:3]
    need, new_needs = (CAR_NEED, NEW_CAR_NEEDS) if name == "cars" else (NEED, NEW_NEEDS)
    questions = {
        "query": (["query"], model.query),
        "query --for": (["query", "--for", need], lambda: model.query(needs=need)),
        "themes": (["themes"], model.themes),
        "themes PRODUCT": (["themes", first], lambda: model.themes(first)),
        "themes --rising": (["themes", "--rising"], lambda: model.themes(rising=True)),
        "compare": (["compare", first, second], lambda: model.compare([first, second])),
        "brief": (["brief"], model.brief),
        "reviews --about": (
            ["reviews", "--about", "quiet", "--top", 20],
            lambda: model.reviews(about="quiet", top=20),
        ),
        "aspects --no-quotes": (
            ["aspects", "--no-quotes", "--format", "csv"],
            lambda: model.aspects(quotes=False),
        ),
        "codebook": (["codebook"], model.codebook),
        "words": (["words"], model.words),
        "score --text": (["score", "--text", "A fine one"], lambda: model.score(["A fine one"])),
    }
    for label, (words, call) in questions.items():
        yield label, command(*words, runs=RUNS) | {"Python": first_call(call)}
    yield "aspects", command("aspects", "--format", "csv")
    yield "report", command("report", "--out", scratch / "report.html")
    yield "evaluate", command("evaluate") if name != "million" else {}  # which has no stars

    with served(folder) as (client, _):
        time.sleep(SETTLING)
        times = [timed(client, f"/api/query?for={one}") / 1000 for one in new_needs]
        yield "a new need", {"served": median(times)}
        for path in ("query", "themes", "brief", f"compare?product={first}&product={second}"):
            yield f"/api/{path.partition('?')[0]}", {"served": timed(client, f"/api/{path}") / 1000}

    more = next(generate.recombined(pd.read_parquet(file)["text"][:10_000], 1_000, 100))
    more.drop(columns="category").assign(product_id=first).to_parquet(scratch / "more.parquet")
    yield "update with 1,000", command("update", scratch / "more.parquet")
    yield "edit-theme", command("edit-theme", "c1", "--name", "renamed")
    yield "remove one", command("remove", model.reviews(second, top=1)["review_id"][0])


def first_call(call: Callable[[], object]) -> float:
    """On a model that is open, and has answered the questions before this one."""
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


if __name__ == "__main__":
    typer.run(main)

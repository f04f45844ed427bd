"""Scoring beside VADER, and the recommenders, on Linux. Run it on an otherwise idle machine.

python -m benchmarks.speed DATA [--only scoring,recommenders]
"""

import logging
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import typer

import opinion
from benchmarks import generate
from benchmarks.common import Cost, hardware, reviews, run
from opinion.evaluation import vader_scores
from recsys import Cities, Items

Lines = Iterator[tuple[str, str]]


def main(data: Path, only: str = "scoring,recommenders") -> None:
    logging.disable(logging.WARNING)
    print(hardware())
    parts = {"scoring": scoring, "recommenders": recommenders}
    with TemporaryDirectory() as scratch:
        for name in only.split(","):
            for label, figure in parts[name](data, Path(scratch)):
                print(f"{label:<62}{figure}", flush=True)


def scoring(data: Path, scratch: Path) -> Lines:
    for name in ("ice_cream", "hotels"):
        table = reviews(data, name)
        scorer, texts = (
            opinion.train(table, scratch / name).languages.polyglot,
            table["text"].tolist(),
        )
        ours, vader = len(texts) / seconds(scorer.score, texts), vader_rate(table["text"])
        yield (
            f"In memory, {name}",
            f"{ours:,.0f} a second; VADER {vader:,.0f}; {ours / vader:.1f} times",
        )
    words = round(table["text"].str.split().str.len().mean())
    large = pd.concat(generate.recombined(table["text"], 200_000, words))
    large.to_csv(scratch / "large.csv", index=False)
    command = ["score", scratch / "large.csv", "--model", scratch / "hotels", "--format", "csv"]
    cost = min((run(*command, one_core=True) for _ in range(3)), key=lambda cost: cost.seconds)
    times = len(large) / vader_rate(large["text"]) / cost.seconds
    yield (
        "score, 200,000 hotel-length reviews, CSV to CSV, one core",
        f"{spell(cost)}; {times:.1f} times VADER",
    )
    yield "score of one Spanish text, with no model", fastest("score", "--text", "No está mal")


def recommenders(data: Path, scratch: Path) -> Lines:
    yield "cities, exact names", fastest("cities", "Museums, Wine")
    yield (
        "cities, through WordNet",
        fastest("cities", "old churches, musuems and vino, but no beaches"),
    )
    cities = Cities.fit(data / "cities/michelin.csv")
    yield (
        "Cities.recommend, once loaded",
        f"{1000 * seconds(cities.recommend, 'sushi and sea food'):.1f} ms",
    )
    saved = scratch / "grocery"
    yield (
        "recommend, fitting the grocery log",
        spell(run("recommend", data / "logs/grocery", "--save", saved)),
    )
    yield "  one answer from the saved model", fastest("recommend", "--model", saved, "--user", 1)
    items = Items.load(saved)
    each = [seconds(items.recommend, user) for user in items.users[:200]]
    yield "  once loaded, the mean of 200 users", f"{1000 * sum(each) / len(each):.1f} ms"
    entree = data / "venues/entree"
    cost = run(
        "venues", entree, "--queries", entree / "test.csv", "--city", "Chicago", "--format", "csv"
    )
    yield "venues, Entree's 1,661 queries", spell(cost)
    venues = generate.write_venues(scratch / "v")
    yield (
        "venues, a million visits to 100,000",
        spell(run("venues", venues, "--save", scratch / "sv")),
    )
    yield "  one answer", fastest("venues", "--model", scratch / "sv", "--user", 7)
    orders, out = generate.write_orders(scratch / "o"), scratch / "out.csv"
    yield "orders, at Akeed's size", spell(run("orders", orders, "--out", out))
    run("orders", orders, "--save", scratch / "so")
    yield "  one answer", fastest("orders", "--model", scratch / "so", "--at", "0.1,0.1")
    ads = generate.write_events(scratch / "a")
    yield "ads, five million events", spell(run("ads", ads, "--out", out))
    run("ads", ads, "--save", scratch / "sa")
    yield "  one answer", fastest("ads", "--model", scratch / "sa", "--user", 7, "--category", 3)
    run("cities", "--table", data / "cities/foursquare_users.csv.gz", "--save", scratch / "sc")
    yield (
        "cities, one saved answer for a user",
        fastest("cities", "--model", scratch / "sc", "--user", 1),
    )


def vader_rate(texts: pd.Series) -> float:
    return 4_000 / seconds(vader_scores, texts.head(4_000))


def seconds(work: Callable[..., object], *arguments: object) -> float:
    """The best of three runs."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return min(times)


def fastest(*arguments: object) -> str:
    return f"{min(run(*arguments).seconds for _ in range(3)):.2f} s"


def spell(cost: Cost) -> str:
    return f"{cost.seconds:.1f} s, {cost.megabytes:,.0f} MB"


if __name__ == "__main__":
    typer.run(main)

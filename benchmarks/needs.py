"""Needs: the order of products against answer keys, and counted reviews against topic labels.

python -m benchmarks.needs DATA

The constants were chosen on the even half of each list of queries, in alphabetical order.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import typer

import opinion
from benchmarks.common import show
from corpora import InputError
from recsys import Guide

HOTEL_NEEDS = ["location", "cleanliness", "service", "room", "value"]
TOPIC_SETS = ["hotels", "apps", "laptops", "bags", "headsets", "boots", "televisions"]
FEWEST_RATERS, RANKS, EVERY = 30, 10, 10_000

Row = tuple[str, str, str, float]  # the measure, the group that it is averaged in, a query, a value


def main(data: Path, seeds: int = 3) -> None:
    runs = [pd.DataFrame(measure(data, seed)).assign(seed=seed) for seed in range(seeds)]
    show("Mean over the seeds", summary(pd.concat(runs)))


def measure(data: Path, seed: int) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        for name in ("chicago", "cars", "cities"):
            model = opinion.train(
                data / "needs" / name / "reviews.parquet", folder, seed=seed, replace=True
            )
            yield from by_keys(model, data / "needs" / name)
        yield from through_cities(model, data / "needs/cities/wishes.csv")
        model = opinion.train(data / "reviews/hotels.parquet", folder, seed=seed, replace=True)
        yield from hotel_needs(model, data / "reviews/hotel_aspect_ratings.csv")
        for name in TOPIC_SETS:
            texts = pd.read_parquet(data / "topics" / f"{name}.parquet")
            model = opinion.train(texts[["review_id", "text"]], folder, seed=seed, replace=True)
            yield from broad_needs(model, texts, name)


def summary(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.set_axis(["measure", "group", "query", "value", "seed"], axis=1)
    # Labels are halved within their set, and other queries within their whole list.
    lists = [rows["measure"], rows["group"].where(rows["measure"].str.startswith("Broad"), "")]
    held_out = rows.groupby(lists)["query"].rank(method="dense") % 2 == 0

    def by_seed(own: pd.DataFrame) -> pd.core.groupby.SeriesGroupBy:
        groups = own.groupby(["measure", "seed", "group"])["value"].mean()
        return groups.groupby(["measure", "seed"]).mean().groupby("measure")

    every = by_seed(rows)
    by_query = rows.groupby(["measure", "group", "query"])["value"].mean()
    return pd.DataFrame(
        {
            "all queries": every.mean(),
            "standard error": by_query.groupby("measure").sem(),
            "range over seeds": every.max() - every.min(),
            "odd half": by_seed(rows[held_out]).mean(),
        }
    )


def scores(model: opinion.Model, need: str = "") -> pd.Series:
    """By product, the best first. A refusal gives the arbitrary order of the ids."""
    with suppress(InputError):
        return model.query(needs=need, top=EVERY).set_index("product_id")["score"]
    return pd.Series(np.arange(len(model.products)), model.products.index.sort_values())


def by_keys(model: opinion.Model, folder: Path) -> Iterator[Row]:
    overall = scores(model)
    if (folder / "wishes.csv").exists():
        judged = folder / "judged.csv"
        known = pd.read_csv(judged)["product_id"] if judged.exists() else model.products.index
        for query, suited in pd.read_csv(folder / "wishes.csv").groupby("query")["product_id"]:
            for label, ranked in (("", scores(model, query)), (", overall score", overall)):
                order = ranked.index[ranked.index.isin(known)]
                yield f"Wishes, {folder.name}{label}", "", query, ndcg(order, suited)
    if (folder / "phrasings.csv").exists():
        key = pd.read_csv(folder / "ratings.csv").set_index("product_id")
        key = key[key["num_reviews"] >= FEWEST_RATERS]
        for row in pd.read_csv(folder / "phrasings.csv").itertuples():
            for label, ranked in (("", scores(model, row.query)), (", overall score", overall)):
                agreement = key[row.rating].corr(ranked, method="spearman")
                yield f"Phrasings, {folder.name}{label}", row.rating, row.query, agreement


def through_cities(model: opinion.Model, wishes: Path) -> Iterator[Row]:
    guide = Guide(model)
    for query, suited in pd.read_csv(wishes).groupby("query")["product_id"]:
        order = model.products.index.sort_values()
        with suppress(InputError):
            order = pd.Index(guide.answer(query).rows["city"])
        yield "Wishes, cities, through `cities`", "", query, ndcg(order, suited)


def hotel_needs(model: opinion.Model, ratings: Path) -> Iterator[Row]:
    key = pd.read_csv(ratings, dtype={"product_id": str}).set_index("product_id")
    key = key[key["raters"] >= FEWEST_RATERS]
    overall = model.query(top=EVERY).set_index("product_id")
    for need in HOTEL_NEEDS:
        rivals = {", overall score": overall["score"], ", overall stars": overall["stars"]}
        for label, ranked in ({"": scores(model, need)} | rivals).items():
            agreement = key[need].corr(ranked, method="spearman")
            yield f"Hotels, five needs{label}", "", need, agreement
            if need == "location":
                yield f"Hotels, location{label}", "", need, agreement


def broad_needs(model: opinion.Model, texts: pd.DataFrame, name: str) -> Iterator[Row]:
    labelled = texts[texts["review_id"].str.startswith("L")].set_index("review_id")
    labels = labelled["labels"].str.split("|").explode()
    for label in sorted(set(labels) - {""}):
        counted = labelled.index.intersection(model.reviews(about=label)["review_id"])
        truly = labels.index[labels == label]
        right = len(counted.intersection(truly))
        yield "Broad needs, recall", name, label, right / len(truly)
        yield (
            "Broad needs, precision",
            name,
            label,
            right / len(counted) if len(counted) else np.nan,
        )


def ndcg(order: pd.Index, suited: pd.Series) -> float:
    discounts = 1 / np.log2(np.arange(RANKS) + 2)
    return discounts[order[:RANKS].isin(suited)].sum() / discounts[: len(suited)].sum()


if __name__ == "__main__":
    typer.run(main)

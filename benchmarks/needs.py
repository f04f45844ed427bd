"""Needs: the order of products against answer keys, and counted reviews against topic labels.

python -m benchmarks.needs DATA [--encoder none] [--fit]

The constants were chosen on the even half of each list of queries, in alphabetical order. `--fit`
gives the weights of the ranking that do best on that half.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import groupby, product
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
import typer

import opinion
from benchmarks.common import show
from corpora import InputError
from opinion.needs.scores import RARE, SHARED
from recsys import Guide

KEYED = ["chicago", "cars", "cities"]
WEIGHTS = [SHARED, RARE]
STEPS = 20  # a weight is fitted in twentieths
# The keys reward ignoring a need, but a fine hotel with a bad breakfast must lose on breakfast.
MOST_OVERALL = 0.5
HOTEL_NEEDS = ["location", "cleanliness", "service", "room", "value"]
TOPIC_SETS = ["hotels", "apps", "laptops", "bags", "headsets", "boots", "televisions"]
FEWEST_RATERS, RANKS, EVERY = 30, 10, 10_000

Row = tuple[str, str, str, float]  # the measure, the group that it is averaged in, a query, a value


class Task(NamedTuple):
    measure: str
    group: str
    query: str
    judge: Callable[[pd.Series], float]  # of products' scores


def main(data: Path, seeds: int = 3, encoder: str = "auto", fit: bool = False) -> None:
    if fit:
        print(fitted(trained(data, encoder)))
        return
    runs = [pd.DataFrame(measure(data, seed, encoder)).assign(seed=seed) for seed in range(seeds)]
    show("Mean over the seeds", summary(pd.concat(runs)))


def trained(data: Path, encoder: str) -> Iterator[tuple[opinion.Model, Iterable[Task]]]:
    keyed = {keys / "reviews.parquet": tasks(keys) for keys in (data / "needs" / n for n in KEYED)}
    keyed[data / "reviews/hotels.parquet"] = hotel_tasks(data / "reviews/hotel_aspect_ratings.csv")
    for reviews, own in keyed.items():
        with TemporaryDirectory() as folder:
            yield opinion.train(reviews, folder, encoder=encoder), own


def measure(data: Path, seed: int, encoder: str) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        train = partial(opinion.train, model=folder, seed=seed, replace=True, encoder=encoder)
        for name in KEYED:
            model = train(data / "needs" / name / "reviews.parquet")
            yield from by_keys(model, data / "needs" / name)
        yield from through_cities(model, data / "needs/cities/wishes.csv")
        model = train(data / "reviews/hotels.parquet")
        yield from hotel_needs(model, data / "reviews/hotel_aspect_ratings.csv")
        for name in TOPIC_SETS:
            texts = pd.read_parquet(data / "topics" / f"{name}.parquet")
            yield from broad_needs(train(texts[["review_id", "text"]]), texts, name)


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
    """By product, in the order listed. A refusal gives the arbitrary order of the ids."""
    with suppress(InputError):
        rows = model.answer(opinion.ProductQuery(needs=need, top=EVERY, quoted=False)).rows
        return rows.set_index("product_id")["score"]
    return as_listed(pd.Series(0, model.products.index.sort_values()))


def as_listed(scored: pd.Series) -> pd.Series:
    """A product that nobody discussed is listed last, whatever its score."""
    return pd.Series(-np.arange(len(scored)), scored.index)


def tasks(folder: Path) -> Iterator[Task]:
    """Each list of queries in alphabetical order."""
    if (folder / "wishes.csv").exists():
        judged = folder / "judged.csv"
        known = pd.read_csv(judged)["product_id"] if judged.exists() else None
        for query, suited in pd.read_csv(folder / "wishes.csv").groupby("query")["product_id"]:
            yield Task(f"Wishes, {folder.name}", "", query, partial(_ndcg_among, known, suited))
    if (folder / "phrasings.csv").exists():
        key = pd.read_csv(folder / "ratings.csv").set_index("product_id")
        key = key[key["num_reviews"] >= FEWEST_RATERS]
        for row in pd.read_csv(folder / "phrasings.csv").sort_values("query").itertuples():
            agreement = partial(key[row.rating].corr, method="spearman")
            yield Task(f"Phrasings, {folder.name}", row.rating, row.query, agreement)


def _ndcg_among(known: pd.Series | None, suited: pd.Series, scored: pd.Series) -> float:
    order = scored.sort_values(ascending=False, kind="stable").index
    return ndcg(order if known is None else order[order.isin(known)], suited)


def by_keys(model: opinion.Model, folder: Path) -> Iterator[Row]:
    overall = scores(model)
    for task in tasks(folder):
        own = scores(model, task.query)
        rivals = {"": own, ", as listed": as_listed(own), ", overall score": overall}
        for label, scored in rivals.items():
            yield task.measure + label, task.group, task.query, task.judge(scored)


def fitted(models: Iterable[tuple[opinion.Model, Iterable[Task]]]) -> list[dict[str, float]]:
    """Each set of weights in turn, by trying all. A score is all but linear in them."""
    cases = [
        (task, _by_signal(model, task.query))
        for model, every in models
        for _, own in groupby(every, attrgetter("measure"))
        for task in list(own)[::2]
    ]

    def merit(weights: list[dict[str, float]]) -> float:
        flat = [1, *(weight for own in weights for weight in own.values())]
        values = pd.Series([task.judge(parts @ flat) for task, parts in cases])
        keys = [[task.measure for task, _ in cases], [task.group for task, _ in cases]]
        return values.groupby(keys).mean().groupby(level=0).mean().mean()

    best = [dict(own) for own in WEIGHTS]
    for at, own in enumerate(WEIGHTS):
        # Every signal keeps a say, since the keys test neither the worst products nor ties.
        shares = (one for one in product(range(1, STEPS), repeat=len(own)) if sum(one) == STEPS)
        options = ({name: n / STEPS for name, n in zip(own, one, strict=True)} for one in shares)
        options = (one for one in options if one["overall"] <= MOST_OVERALL)
        best = max(([*best[:at], option, *best[at + 1 :]] for option in options), key=merit)
    return best


def _by_signal(model: opinion.Model, need: str) -> pd.DataFrame:
    """The scores with no weights, and what each weight adds to them."""
    with ExitStack() as stack:
        for own in WEIGHTS:
            stack.enter_context(patch.dict(own, dict.fromkeys(own, 0)))
        parts = [scores(model, need)]
        for own in WEIGHTS:
            for name in list(own):
                with patch.dict(own, {name: 1}):
                    parts.append(scores(model, need) - parts[0])
    return pd.concat(parts, axis=1)


def through_cities(model: opinion.Model, wishes: Path) -> Iterator[Row]:
    guide = Guide(model)
    for query, suited in pd.read_csv(wishes).groupby("query")["product_id"]:
        order = model.products.index.sort_values()
        with suppress(InputError):
            order = pd.Index(guide.answer(query).rows["city"])
        yield "Wishes, cities, through `cities`", "", query, ndcg(order, suited)


def hotel_tasks(ratings: Path) -> Iterator[Task]:
    key = pd.read_csv(ratings, dtype={"product_id": str}).set_index("product_id")
    key = key[key["raters"] >= FEWEST_RATERS]
    for need in sorted(HOTEL_NEEDS):
        yield Task("Hotels, five needs", "", need, partial(key[need].corr, method="spearman"))


def hotel_needs(model: opinion.Model, ratings: Path) -> Iterator[Row]:
    overall = model.query(top=EVERY).set_index("product_id")
    rivals = {", overall score": overall["score"], ", overall stars": overall["stars"]}
    for task in hotel_tasks(ratings):
        for label, scored in ({"": scores(model, task.query)} | rivals).items():
            yield task.measure + label, "", task.query, task.judge(scored)
            if task.query == "location":
                yield f"Hotels, location{label}", "", task.query, task.judge(scored)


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

"""The recommenders on their test sets. Only this file reads their answers.

python -m benchmarks.recommenders DATA
"""

import json
import logging
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from benchmarks.common import show
from corpora.layouts.orders import KEY
from recsys import Ads, Cities, Items, Orders, Venues, metrics

RESAMPLES = 500  # of customers, for the bootstrap error of F1


def main(data: Path) -> None:
    logging.disable(logging.WARNING)
    show(
        "Two-passion queries whose top city has neither", empty_handed(data / "cities/michelin.csv")
    )
    show(
        "One left-out city per user", Cities.fit(data / "cities/foursquare_users.csv.gz").evaluate()
    )
    show(
        "Venues",
        pd.concat([venues(data / "venues/entree", "Chicago"), venues(data / "venues/mexico")]),
    )
    show("Orders, test", orders(data / "orders/foursquare"))
    show("Orders, held-out training customers", Orders.fit(data / "orders/foursquare").evaluate())
    for name in ("taobao", "deskdrop"):
        show(f"Ads, {name}, test", ads(data / "events" / name))
        show(f"Ads, {name}, earlier cuts", Ads.fit(data / "events" / name).evaluate())
    show("Grocery, test", grocery(data / "logs/grocery"))
    show("Grocery, test, items without events", new_items(data / "logs/grocery"))


def grocery(folder: Path) -> pd.DataFrame:
    """Recall@10 for the households that have both a history and answers."""
    engine, rows = Items.fit(folder), []
    answers = pd.read_parquet(folder / "answers.parquet").astype("str")
    wanted = answers.groupby("user_id")["item_id"].agg(set)
    bought = engine.tables["events"].groupby("user_id")["item_id"].agg(set)
    for new in (False, True):
        table = engine.recommend(all_users=True, new=new)
        lists = table.groupby("user_id")["item_id"].agg(list)
        users = wanted.index.intersection(bought.index)
        due = {user: wanted[user] - bought[user] if new else wanted[user] for user in users}
        recalls = [metrics.recall(lists[user], items) for user, items in due.items() if items]
        rows.append((new, *metrics.mean_and_error(recalls), len(recalls)))
    return pd.DataFrame(rows, columns=["new", "recall_at_10", "error", "households"])


def new_items(folder: Path) -> pd.DataFrame:
    """Recall@10 among a tenth of the items, whose events are hidden."""
    events, items, answers = (
        pd.read_parquet(folder / f"{name}.parquet").astype({"item_id": "str"})
        for name in ("events", "items", "answers")
    )
    hidden = items.sample(frac=0.1, random_state=0)
    events = events[~events["item_id"].isin(hidden["item_id"])]
    engine = Items.fit({"events": events, "items": items})
    table = engine.recommend(all_users=True, among=hidden[["item_id"]])
    lists = table.groupby("user_id")["item_id"].agg(list)
    own = events.merge(items, on="item_id").groupby("user_id")["category"].unique()
    wanted = answers.merge(hidden, on="item_id").groupby("user_id")["item_id"].agg(set)
    recalls: dict[str, list[float]] = {"default": [], "random, of own categories": []}
    for user in wanted.index.intersection(own.index):
        recalls["default"].append(metrics.recall(lists[str(user)], wanted[user]))
        pool = hidden["item_id"][hidden["category"].isin(own[user])]
        hits = pool.isin(wanted[user]).sum() * metrics.K / max(len(pool), metrics.K)  # expected
        recalls["random, of own categories"].append(hits / min(len(wanted[user]), metrics.K))
    rows = [(name, *metrics.mean_and_error(own), len(own)) for name, own in recalls.items()]
    return pd.DataFrame(rows, columns=["method", "recall_at_10", "error", "households"])


def empty_handed(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path)
    held, rows = set(zip(table["city"], table["passion"], strict=True)), []
    for method in ("default", "classic"):
        engine = Cities.fit(path, method=method, min_count=1)
        pairs = list(combinations(table["passion"].unique(), 2))
        tops = (engine.recommend("; ".join(pair), top=1)["city"][0] for pair in pairs)
        misses = [not held & {(top, a), (top, b)} for top, (a, b) in zip(tops, pairs, strict=True)]
        rows.append({"method": method, "share": np.mean(misses), "queries": len(pairs)})
    return pd.DataFrame(rows)


def venues(folder: Path, city: str | None = None) -> pd.DataFrame:
    test, rows = pd.read_csv(folder / "test.csv", dtype=str), []
    for method in Venues.methods:
        found = Venues.fit(folder, method=method).recommend(
            queries=test[["user_id", "liked"]], city=city
        )
        listed = set(zip(found["user_id"], found["venue_id"], strict=True))
        hits = [pair in listed for pair in zip(test["user_id"], test["target"], strict=True)]
        rows.append((folder.name, method, *metrics.mean_and_error(hits)))
    return pd.DataFrame(rows, columns=["set", "method", "hit_at_10", "error"])


def orders(folder: Path) -> pd.DataFrame:
    answers, rows = pd.read_csv(folder / "answers.csv")[KEY], []
    for method in Orders.methods:
        table = Orders.fit(folder, method=method).submission()
        said, real = table["target"] == 1, table[KEY].isin(answers)
        counts = pd.DataFrame({"hits": said & real, "both": said.astype(int) + real})
        by_customer = counts.groupby(table[KEY].str.split(" X ").str[0]).sum().to_numpy()
        draws = np.random.default_rng(0).choice(by_customer, (RESAMPLES, len(by_customer)))
        draws = draws.sum(axis=1)
        error = np.std(2 * draws[:, 0] / draws[:, 1])
        rows.append((method, *metrics.precision_recall_f1(said.to_numpy(), real.to_numpy()), error))
    return pd.DataFrame(rows, columns=["method", "precision", "recall", "f1", "error"])


def ads(folder: Path) -> pd.DataFrame:
    answers, rows = pd.read_csv(folder / "answers.csv", dtype=str), []
    for method in Ads.methods:
        both = (
            Ads.fit(folder, method=method)
            .submission()
            .merge(answers, on=["user_id", "category_id"])
        )
        lists = zip(map(json.loads, both["ads_x"]), map(json.loads, both["ads_y"]), strict=True)
        precisions = [metrics.average_precision(ranked, set(due)) for ranked, due in lists]
        rows.append((method, *metrics.mean_and_error(precisions)))
    return pd.DataFrame(rows, columns=["method", "map_at_10", "error"])


if __name__ == "__main__":
    typer.run(main)

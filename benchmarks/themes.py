"""Aspects against topic labels, and themes: their members, reach, stability and alarms.

python -m benchmarks.themes DATA

The constants of aspects were chosen mostly on the sets in `TUNED_ON`.
"""

from collections.abc import Iterator
from itertools import cycle, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import typer
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import f1_score

import opinion
from benchmarks.common import hardware, show
from benchmarks.needs import TOPIC_SETS

TUNED_ON = ["hotels", "laptops", "bags", "televisions"]
CORPORA = ["hotels", "cars", "womens_clothing", "ice_cream", "android_apps", "video_app"]
KEYED = ["hotels", "music_app", "ice_cream", "clothing", "portuguese", "airlines"]
COMMONEST, TOP, PAIRED = 30, 10, 25
SAME_THEME = 0.5  # of their reviews are shared by two themes, of all that either has
SHUFFLES, REVIEWS, PLANTED = 5, 3_000, 50
# Model-written, on a subject that none of the corpora has.
NEW_SUBJECT = [
    " ".join(parts)
    for parts in product(
        ["Awful.", "Very disappointed.", "Never again.", "Not happy at all.", "What a mess."],
        [
            "The voucher was rejected at the checkout.",
            "My voucher code is invalid.",
            "They refused my voucher.",
            "The discount voucher did not work.",
            "My gift voucher was rejected twice.",
        ],
    )
]


def main(data: Path, only: str = "keys,discovery,themes,alarms", encoder: str = "auto") -> None:
    print(hardware())
    with TemporaryDirectory() as folder:
        if "keys" in only:
            rows = (row for seed in range(3) for row in against_keys(data, folder, seed, encoder))
            show("Themes against keys", pd.DataFrame(rows).groupby("set", sort=False).mean())
        if "discovery" in only:
            table = pd.DataFrame([dict(discoveries(data, folder, seed)) for seed in range(3)])
            table = table.assign(
                tuned_on=table[TUNED_ON].mean(axis=1),
                others=table.drop(columns=TUNED_ON).mean(axis=1),
                all=table.mean(axis=1),
            )
            show("Aspect discovery, macro-F1", table.agg(["mean", "min", "max"]).T)
        if "themes" in only:
            show(
                "Themes",
                pd.DataFrame({name: themes(read(data, name), folder) for name in CORPORA}).T,
            )
        if "alarms" in only:
            dated = [name for name in CORPORA if name != "womens_clothing"]
            show(
                "Alarms", pd.DataFrame({name: alarms(read(data, name), folder) for name in dated}).T
            )


def read(data: Path, name: str) -> pd.DataFrame:
    return pd.read_parquet(data / "reviews" / f"{name}.parquet")


def discoveries(data: Path, folder: str, seed: int) -> Iterator[tuple[str, float]]:
    for name in TOPIC_SETS:
        texts = pd.read_parquet(data / "topics" / f"{name}.parquet")
        model = opinion.train(texts[["review_id", "text"]], folder, seed=seed, replace=True)
        strongest = texts["review_id"].map(model.reviews().set_index("review_id")["aspects"].str[0])
        yield name, macro_f1(texts.assign(aspect=strongest))


def macro_f1(texts: pd.DataFrame) -> float:
    """Each aspect takes its commonest label in one half of the rows, and is judged on the other."""
    texts = texts.assign(
        aspect=texts["aspect"].where(
            texts["aspect"].isin(texts["aspect"].value_counts().index[:COMMONEST])
        )
    )
    single = (texts["labels"] != "") & ~texts["labels"].str.contains("|", regex=False)
    texts = texts[single & texts["review_id"].str.startswith("L")].reset_index(drop=True)
    guessed = pd.Series("", texts.index)
    for half in (texts.index % 2 == 0, texts.index % 2 == 1):
        label = texts[half].groupby("aspect")["labels"].agg(lambda own: own.value_counts().index[0])
        guessed[~half] = texts["aspect"][~half].map(label).fillna("")
    return f1_score(texts["labels"], guessed, labels=texts["labels"].unique(), average="macro")


def themes(reviews: pd.DataFrame, folder: str) -> dict[str, float]:
    tops = []
    for seed in range(2):
        model = opinion.train(reviews, folder, seed=seed, replace=True)
        ids = model.themes(top=TOP)["theme_id"]
        tops.append([set(model.reviews(theme=one)["review_id"]) for one in ids])
    shared = sum(any(len(a & b) >= SAME_THEME * len(a | b) for b in tops[1]) for a in tops[0])
    answer = model.answer(opinion.ThemeQuery())
    facts = answer.notices[0].facts
    return {
        "complaint themes": len(answer.rows),
        "explained": 1 - facts["unexplained"] / facts["sided"],
        "shared by two seeds": shared,
    }


def against_keys(data: Path, folder: str, seed: int, encoder: str) -> Iterator[dict[str, object]]:
    """Each complaint of a key is paired with one of the largest themes, for the best mean F1."""
    for name in KEYED:
        key = pd.read_csv(data / "themes" / name / "labels.csv", keep_default_na=False)
        reviews = data / "themes" / name / "reviews.parquet"
        model = opinion.train(reviews, folder, seed=seed, encoder=encoder, replace=True)
        has = model.reviews().set_index("review_id")["theme_ids"].reindex(key["review_id"])
        ids = model.themes(top=PAIRED)["theme_id"]
        found = has.str.join("|").str.get_dummies().reindex(columns=ids, fill_value=0).to_numpy()
        true = key["themes"].str.get_dummies().drop(columns="-", errors="ignore").to_numpy()
        hits, sizes, counts = true.T @ found, true.sum(axis=0), found.sum(axis=0)
        f1 = 2 * hits / np.maximum(sizes[:, None] + counts, 1)
        pairs = linear_sum_assignment(-f1 * sizes[:, None])
        yield {
            "set": name,
            "F1": f1[pairs] @ sizes[pairs[0]] / sizes.sum(),
            "precision": hits[pairs].sum() / counts[pairs[1]].sum(),
            "recall": hits[pairs].sum() / sizes.sum(),
        }


def alarms(reviews: pd.DataFrame, folder: str) -> dict[str, float]:
    reviews = reviews.dropna(subset="date").sample(REVIEWS, random_state=0)
    reviews = reviews.assign(date=pd.to_datetime(reviews["date"]))
    alarmed = 0
    for seed in range(SHUFFLES):
        dates = np.random.default_rng(seed).permutation(reviews["date"])
        model = opinion.train(reviews.assign(date=dates), folder, replace=True)
        alarmed += len(model.themes(rising=True)) > 0

    month = reviews["date"].quantile(0.7).to_period("M").start_time
    planted = pd.DataFrame(
        {
            "product_id": reviews["product_id"].mode()[0],
            "text": [text for text, _ in zip(cycle(NEW_SUBJECT), range(PLANTED))],
            "date": month + pd.to_timedelta(np.arange(PLANTED) % 28, "D"),
        }
    )
    found = {"alarms on shuffled dates": float(alarmed)}
    found["trained: first rise"] = _planted_first(
        opinion.train([reviews, planted], folder, replace=True)
    )
    opinion.train(reviews, folder, replace=True)
    return found | {"updated: first rise": _planted_first(opinion.update(planted, folder))}


def _planted_first(model: opinion.Model) -> float:
    """How many of the planted reviews the first rise holds."""
    first = model.themes(rising=True, top=1)["theme_id"]
    return sum(model.reviews(theme=one)["text"].isin(NEW_SUBJECT).sum() for one in first)


if __name__ == "__main__":
    typer.run(main)

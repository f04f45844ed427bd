"""What each step adds, and whether the settings hold on a set that had no say in them.

    python -m benchmarks.ablation DATA

Settings were chosen on the even rows. The steps are measured on the odd ones.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pandas as pd
import typer

from benchmarks.common import ENGLISH, reviews, show
from benchmarks.polarity import FIGURES, figures
from opinion.polarity import learning
from opinion.polarity.word2vec import Space, embed
from opinion.settings import Settings

PLAIN = {"polarity.features.OPENING": 1.0, "polarity.features.CONCEDED": 1.0}
UNREFINED = {"polarity.learning.FEWEST_TEACHERS": 10**9}
NO_PAIRS, NO_CATEGORIES = (
    {"polarity.features.PAIR_COUNT": 10**9},
    {"polarity.learning.MOST_CATEGORIES": 0},
)
STEPS: dict[str, dict[str, Any]] = {
    "+ seeds, lexicon and negation": PLAIN
    | UNREFINED
    | NO_PAIRS
    | NO_CATEGORIES
    | {"polarity.learning.COMPLAINT": 1.0},
    "+ complaints count double": PLAIN | UNREFINED | NO_PAIRS | NO_CATEGORIES,
    "+ opening and contrast": UNREFINED | NO_PAIRS | NO_CATEGORIES,
    "+ refinement": NO_PAIRS | NO_CATEGORIES,
    "+ word pairs": NO_CATEGORIES,
    "+ categories (the default)": {},
}
ALTERNATIVES = {
    "polarity.learning.COMPLAINT": (1.5, 2.5),
    "polarity.learning.UNREFINED": (0.1, 0.5),
    "polarity.ridge.PENALTY": (15.0, 150.0),
    "polarity.kmeans.OPINION_DISTANCE": (0.5, 1.0),
    "polarity.features.OPENING": (1.0, 3.0),
    "polarity.features.CONCEDED": (0.6, 1.0),
}


def main(data: Path) -> None:
    steps, trials = [], []
    for name in ENGLISH:
        table = reviews(data, name)
        with remembered_vectors():
            first = measure(table, PLAIN | UNREFINED | NO_CATEGORIES, 1, tags_alone=True)
            steps.append({"step": "KMeans tags alone"} | first)
            steps += [
                {"step": step} | measure(table, changes, 1) for step, changes in STEPS.items()
            ]
            shipped = measure(table, {}, 0)
            for setting, values in ALTERNATIVES.items():
                tried = {str(v): measure(table, {setting: v}, 0) for v in values} | {
                    "shipped": shipped
                }
                trials += [
                    {"setting": setting, "value": v, "set": name} | f for v, f in tried.items()
                ]
    show("Steps, mean of the sets", pd.DataFrame(steps).groupby("step", sort=False)[FIGURES].mean())

    rows = {}
    for setting, own in pd.DataFrame(trials).groupby("setting"):
        merit = own.assign(merit=own["auc"] + own["balanced_accuracy"]).pivot(
            index="value", columns="set", values="merit"
        )
        chosen = [(merit.drop(columns=name).mean(axis=1).idxmax(), name) for name in ENGLISH]
        unseen = own.set_index(["value", "set"]).loc[chosen, FIGURES].mean()
        rows[setting] = unseen - own[own["value"] == "shipped"][FIGURES].mean()
    show(
        "Each setting chosen without the set it is tested on, less the shipped one",
        pd.DataFrame(rows).T * 1000,
    )
    print("(in thousandths)")


def measure(
    table: pd.DataFrame, changes: dict[str, Any], parity: int, tags_alone: bool = False
) -> dict[str, float]:
    with ExitStack() as stack:
        for name, value in changes.items():
            stack.enter_context(patch(f"opinion.{name}", value))
        scorer = learning.learn(table, Settings())[0].scorer
        scores = (scorer.score_by_tags if tags_alone else scorer.score)(
            table["text"], table["category"]
        )
    half = figures(scores[parity::2], table[parity::2])
    return half | {"product_spearman": figures(scores, table)["product_spearman"]}


@contextmanager
def remembered_vectors() -> Iterator[None]:
    """None of the changes touches Word2Vec, so it runs once for each text."""
    spaces: dict[int, Space] = {}

    def remembered(term: Any, *others: Any) -> Space:
        if (key := hash(term.tobytes())) not in spaces:
            spaces[key] = embed(term, *others)
        return spaces[key]

    with patch("opinion.polarity.learning.embed", remembered):
        yield


if __name__ == "__main__":
    typer.run(main)

"""Review scores against stars, beside the rivals.

python -m benchmarks.polarity DATA [--transformers]
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer

import opinion
from benchmarks.common import ENGLISH, reviews, show
from corpora import InputError
from opinion.agreement import agreement
from opinion.evaluation import classic_scores, vader_scores

FIGURES = ["auc", "balanced_accuracy", "product_spearman"]


def main(
    data: Path,
    transformers: Annotated[bool, typer.Option(help="Needs torch and transformers.")] = False,
) -> None:
    rows = []
    with TemporaryDirectory() as folder:
        for name in ENGLISH:
            table = reviews(data, name)
            blind = table.drop(columns="stars")
            model = opinion.train(blind, folder, replace=True)
            scores = {
                "default": score(model, table),
                "KMeans tags alone": model.languages.polyglot.score_by_tags(
                    table["text"], table["category"]
                ),
                "trained on 500": score(
                    opinion.train(blind.head(500), folder, replace=True), table
                ),
                "no learning": opinion.score(table["text"])["score"].to_numpy(),
                "VADER": vader_scores(table["text"]),
            }
            try:
                scores["classic"] = classic_scores(table, model.lexicon.language)
            except InputError as error:
                print(f"No classic row for {name}: {error}")
            rows += [{"method": m, "set": name} | figures(s, table) for m, s in scores.items()]

            held_out = opinion.evaluate(
                opinion.train(table, folder, use_stars=True, replace=True), rivals=False
            )
            rows.append(
                {"method": "--use-stars, held out", "set": name}
                | dict(held_out.methods.iloc[0][FIGURES[:2]])
            )
            if transformers:
                few = balanced_sample(table)
                both = {
                    "DistilBERT, 600": transformer_scores(few["text"]),
                    "BERT trained on stars, 600": star_model_scores(few["text"]),
                    "default, same 600": score(model, few),
                }
                rows += [
                    {"method": m, "set": name} | figures(s, few, products=False)
                    for m, s in both.items()
                ]
        results = pd.DataFrame(rows)
        for figure in [*FIGURES, "auc_error", "accuracy_error"]:
            grid = results.pivot(index="method", columns="set", values=figure)[ENGLISH]
            show(figure, grid.assign(mean=grid.mean(axis=1)).dropna(how="all"))
        show("Other corpora", other_corpora(data, folder))
        show("Ice cream: `query` against mean stars, Spearman", helpful_votes(data, folder))


def other_corpora(data: Path, folder: str) -> pd.DataFrame:
    cars = reviews(data, "cars")
    bad = cars[cars["stars"] <= 2]
    mostly_bad = pd.concat([bad, cars[cars["stars"] >= 4].head(len(bad) * 3 // 7)])
    five = pd.concat([reviews(data, name).head(5_000).assign(category=name) for name in ENGLISH])
    cases = {
        "cars, 30% positive": (mostly_bad, mostly_bad),
        "cars, trained on 5 stars only": (cars[cars["stars"] == 5], cars),
        "the five sets as categories": (five, five),
    }
    rows = {}
    for name, (learned, tested) in cases.items():
        scores = score(opinion.train(learned.drop(columns="stars"), folder, replace=True), tested)
        rows[name] = figures(scores, tested) | {"no_score": np.isnan(scores).mean()}
    return pd.DataFrame(rows).T


def helpful_votes(data: Path, folder: str) -> pd.DataFrame:
    rows = {}
    for name, columns in (("votes weigh", {}), ("no votes", {"total_votes": ""})):
        model = opinion.train(reviews(data, "ice_cream"), folder, columns=columns, replace=True)
        ranked = model.query(top=1_000, min_reviews=50)
        rows[name] = [ranked["score"].corr(ranked["stars"], method="spearman")]
    return pd.DataFrame(rows)


def score(model: opinion.Model, table: pd.DataFrame) -> Any:
    return model.score(table[["text", "category"]])["score"].to_numpy()


def figures(scores: Any, table: pd.DataFrame, products: bool = True) -> dict[str, float]:
    """With standard errors: Hanley and McNeil's for the AUC, and the binomial for accuracy."""
    found = agreement(scores, table)
    good, bad = (table["stars"] >= 4).sum(), (table["stars"] <= 2).sum()
    area = found["auc"]
    pairs = (good - 1) * (area / (2 - area) - area**2) + (bad - 1) * (
        2 * area**2 / (1 + area) - area**2
    )
    rates = found["true_positive"] / good, found["true_negative"] / bad
    found["auc_error"] = np.sqrt((area * (1 - area) + pairs) / (good * bad))
    found["accuracy_error"] = (
        np.sqrt(sum(r * (1 - r) / n for r, n in zip(rates, (good, bad), strict=True))) / 2
    )
    if not products or (table["product_id"].value_counts() >= 50).sum() < 25:
        found["product_spearman"] = np.nan
    return {name: found[name] for name in (*FIGURES, "auc_error", "accuracy_error")}


def balanced_sample(table: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([table[table["stars"] <= 2].head(300), table[table["stars"] >= 4].head(300)])


def transformer_scores(texts: pd.Series) -> Any:
    from transformers import pipeline

    classify = pipeline(
        "text-classification", "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    )
    found = classify(texts.tolist(), truncation=True)
    return np.array([(2 * f["score"] - 1) * (1 if f["label"] == "POSITIVE" else -1) for f in found])


def star_model_scores(texts: pd.Series) -> Any:
    """The expected number of stars, less three."""
    from transformers import pipeline

    classify = pipeline("text-classification", "nlptown/bert-base-multilingual-uncased-sentiment")
    found = classify(texts.tolist(), truncation=True, top_k=None)
    return np.array([sum(int(one["label"][0]) * one["score"] for one in own) - 3 for own in found])


if __name__ == "__main__":
    typer.run(main)

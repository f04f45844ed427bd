"""Needs against guests' own ratings, and clause verdicts against MAMS.

python -m benchmarks.aspects DATA
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import typer
from sklearn.metrics import roc_auc_score

import opinion
from benchmarks.common import show
from opinion.reasons.mentions import clause_verdicts, token_weights

NEEDS = ["location", "cleanliness", "service", "room", "value"]


def main(data: Path) -> None:
    with TemporaryDirectory() as folder:
        model = opinion.train(data / "reviews/hotels.parquet", folder)
        key = pd.read_csv(data / "reviews/hotel_aspect_ratings.csv", dtype={"product_id": str})
        key = key[key["raters"] >= 30].set_index("product_id")
        overall = model.query(top=10_000).set_index("product_id")
        rows = {}
        for need in NEEDS:
            ranked = model.query(needs=need, top=10_000).set_index("product_id")
            rivals = {
                "--for": ranked["score"],
                "overall score": overall["score"],
                "overall stars": overall["stars"],
            }
            rows[need] = (
                pd.DataFrame(rivals).reindex(key.index).corrwith(key[need], method="spearman")
            )
        table = pd.DataFrame(rows)
        show(
            f"Spearman with the ratings of {len(key)} hotels", table.assign(mean=table.mean(axis=1))
        )
        print(f"\nMAMS aspect terms, AUC: {mams(model, data / 'reviews/mams/atsa_train.xml'):.3f}")


def mams(model: opinion.Model, path: Path) -> float:
    scorer, scores, praised = model.lexicon.scorer, [], []
    for sentence in ElementTree.parse(path).getroot():
        tokens, spans = scorer.tokeniser.locate(sentence.findtext("text", ""))
        weights = token_weights(
            scorer, tokens, scorer.vocabulary.terms_of(tokens), np.zeros(1, int)
        )
        said = clause_verdicts(tokens, weights, scorer.tuning)
        for term in (term.attrib for term in sentence.iter("aspectTerm")):
            inside = (spans[:, 1] > int(term["from"])) & (spans[:, 0] < int(term["to"]))
            if term["polarity"] != "neutral":
                scores.append(said[inside].mean() if inside.any() else 0)
                praised.append(term["polarity"] == "positive")
    return roc_auc_score(praised, scores)


if __name__ == "__main__":
    typer.run(main)

"""Single sentences against their labels, with and without learning, beside the rivals.

    python -m benchmarks.sentences DATA [--transformers]

The constants and the lexicon were chosen on the sentences with even ids.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import pandas as pd
import typer

import opinion
from benchmarks.common import show
from benchmarks.polarity import figures, transformer_scores
from opinion.evaluation import vader_scores

SETS = ["hotels", "laptops"]


def main(
    data: Path,
    transformers: Annotated[bool, typer.Option(help="Needs torch and transformers.")] = False,
) -> None:
    rows = []
    for name in SETS:
        texts = pd.read_parquet(data / "topics" / f"{name}.parquet")
        table = texts[texts["review_id"].str.startswith("L") & (texts["polarity"] != 0)]
        table = table.assign(stars=3 + 2 * table["polarity"], product_id="")
        with TemporaryDirectory() as folder:
            model = opinion.train(texts[["review_id", "text"]], folder, replace=True)
            scores = {"default": model.score(table["text"])["score"].to_numpy()}
        scores["no learning"] = opinion.score(table["text"])["score"].to_numpy()
        scores["VADER"] = vader_scores(table["text"])
        if transformers:
            scores["DistilBERT"] = transformer_scores(table["text"])
        odd = (table["review_id"].str[1:].astype(int) % 2 == 1).to_numpy()
        for method, own in scores.items():
            for part, chosen in (("all", odd | ~odd), ("odd", odd)):
                found = figures(own[chosen], table[chosen], products=False)
                rows.append({"method": method, "part": part, "set": name} | found)
    results = pd.DataFrame(rows).drop(columns="product_spearman")
    show("By set", results.set_index(["part", "method", "set"]).sort_index())
    show("Mean", results.groupby(["part", "method"])[["auc", "balanced_accuracy"]].mean())


if __name__ == "__main__":
    typer.run(main)

"""Verdicts on single words, against the aspect terms of MAMS.

python -m benchmarks.aspects DATA
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import numpy as np
import typer
from sklearn.metrics import roc_auc_score

import opinion
from opinion.evidence.mentions import find_mentions, verdicts_on_things


def main(data: Path) -> None:
    with TemporaryDirectory() as folder:
        model = opinion.train(data / "reviews/hotels.parquet", folder, replace=True)
        print(f"MAMS aspect terms, AUC: {mams(model, data / 'reviews/mams/atsa_train.xml'):.3f}")


def mams(model: opinion.Model, path: Path) -> float:
    scorer, sentences = model.lexicon.scorer, list(ElementTree.parse(path).getroot())
    tokens, spans = scorer.tokeniser.locate([one.findtext("text", "") for one in sentences])
    term, columns = scorer.vocabulary.terms_of(tokens), np.zeros(len(sentences), int)
    mentions = find_mentions(scorer, tokens, term, columns, np.ones(len(sentences), bool))
    said = verdicts_on_things(mentions, mentions["own"].to_numpy(), scorer.tuning)
    row = mentions["row"].to_numpy()
    starts, ends = spans[tokens.bounds[row] + mentions["place"]].T
    scores, praised = [], []
    for at, sentence in enumerate(sentences):
        for aspect in (one.attrib for one in sentence.iter("aspectTerm")):
            inside = (row == at) & (ends > int(aspect["from"])) & (starts < int(aspect["to"]))
            if aspect["polarity"] != "neutral":
                scores.append(said[inside].mean() if inside.any() else 0)
                praised.append(aspect["polarity"] == "positive")
    return roc_auc_score(praised, scores)


if __name__ == "__main__":
    typer.run(main)

"""What each step adds, and whether the settings hold on a set that had no say in them.

    python -m benchmarks.ablation DATA

Settings were chosen on the even rows. The steps are measured on the odd ones.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from benchmarks.common import ENGLISH, reviews, show
from benchmarks.polarity import FIGURES, figures
from corpora.language import load_language
from opinion.arrays import Array
from opinion.polarity import kmeans, learning
from opinion.polarity.corpus import read_corpus
from opinion.polarity.kmeans import Tags, tag_terms
from opinion.polarity.polyglot import Polyglot
from opinion.polarity.word2vec import WordVectors
from opinion.settings import Settings
from opinion.tuning import Tuning

Tagger = Callable[[WordVectors, Array, Tuning], Tags]

NEVER = 10**9
EVEN, ODD = slice(0, None, 2), slice(1, None, 2)
PLAIN = {"opening": 1.0, "conceded": 1.0, "intensified": 1.0, "softened": 1.0}
NO_TOPICS = {"topic_power": 0.0}
NO_PASSAGES = NO_TOPICS | {"from_passages": 0.0}
NO_CATEGORIES = NO_PASSAGES | {"most_categories": 0}
NO_PAIRS = NO_CATEGORIES | {"fewest_pair_uses": NEVER}
UNREFINED = NO_PAIRS | {"fewest_teachers": NEVER}
STEPS = {
    "+ seeds, lexicon and negation": Tuning(**PLAIN, **UNREFINED, complaint_weight=1.0),
    "+ complaints count for more": Tuning(**PLAIN, **UNREFINED),
    "+ opening, contrast and degree": Tuning(**UNREFINED),
    "+ refinement": Tuning(**NO_PAIRS),
    "+ word pairs": Tuning(**NO_CATEGORIES),
    "+ categories": Tuning(**NO_PASSAGES),
    "+ passages": Tuning(**NO_TOPICS),
    "+ neutral topics (the default)": Tuning(),
}
ALTERNATIVES = {
    "complaint_weight": (1.0, 2.0),
    "unrefined_share": (0.1, 0.5),
    "penalty": (10.0, 100.0),
    "opinion_distance": (0.5, 1.0),
    "opening": (1.0, 3.0),
    "conceded": (0.6, 1.0),
}


class Trial:
    """One set of reviews. No change that is tried touches Word2Vec, so it runs once."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table, self.language = table.assign(product=table["product_id"]), load_language("en")
        self.corpus = read_corpus(self.table, self.language, Settings())
        self.spaces = learning.embed_columns(self.corpus, Settings())

    def scorer(self, tuning: Tuning, tagger: Tagger = tag_terms) -> Polyglot:
        corpus = read_corpus(self.table, self.language, Settings(tuning=tuning))
        spaces = self.spaces[: 1 + len(corpus.categories)]
        tags = [tagger(space, corpus.prior.pull, tuning) for space in spaces]
        return Polyglot([learning.fit_scorer(corpus, tags, tuning)], Settings(tuning=tuning))

    def measure(self, score: Callable[..., Array], half: slice) -> dict[str, float]:
        scores = score(self.table["text"], self.table["category"])
        of_products = figures(scores, self.table)["product_spearman"]
        return figures(scores[half], self.table[half]) | {"product_spearman": of_products}

    def steps(self) -> dict[str, dict[str, float]]:
        scores = {
            "KMeans tags alone": self.scorer(Tuning(**PLAIN, **NO_CATEGORIES)).score_by_tags,
            **{step: self.scorer(tuning).score for step, tuning in STEPS.items()},
            "the default, with the sign along the axis for KMeans": self.scorer(
                Tuning(), by_sign
            ).score,
            "the default, without Word2Vec or KMeans": self.scorer(Tuning(), untagged).score,
        }
        return {step: self.measure(score, ODD) for step, score in scores.items()}

    def alternatives(self) -> dict[tuple[str, str], dict[str, float]]:
        shipped, found = self.measure(self.scorer(Tuning()).score, EVEN), {}
        for setting, values in ALTERNATIVES.items():
            for value in values:
                found[setting, str(value)] = self.measure(
                    self.scorer(Tuning(**{setting: value})).score, EVEN
                )
            found[setting, "shipped"] = shipped
        return found

    def changed_tags(self) -> dict[str, int]:
        """Among the opinion words of all reviews, how many the sign along the axis tags anew."""
        given = self.spaces[0], self.corpus.prior.pull, Tuning()
        clustered, signed = tag_terms(*given), by_sign(*given)
        changed = (clustered.tag != signed.tag)[clustered.strength > 0]
        return {"opinion words": len(changed), "changed": changed.sum()}


def by_sign(space: WordVectors, pull: Array, tuning: Tuning) -> Tags:
    """In place of KMeans, each word's side of zero along the seed axis."""
    tags, vectors = tag_terms(space, pull, tuning), space.vectors.astype(float)
    if tags.tag.any():
        poles = kmeans.seed_poles(vectors, pull[space.terms])
        tags.tag[space.terms] = np.sign(
            vectors @ kmeans.seed_axis(vectors, poles, tuning.shrinkage)
        )
    return tags


def untagged(space: WordVectors, pull: Array, tuning: Tuning) -> Tags:
    """Nothing from the vectors: the prior alone teaches the ridge regression."""
    return Tags(np.zeros(len(pull), np.int8), np.zeros(len(pull)))


def main(data: Path) -> None:
    steps, tried, changed = [], [], {}
    for name in ENGLISH:
        with learning.repeatable_sums():
            trial = Trial(reviews(data, name))
            steps += [{"step": step} | found for step, found in trial.steps().items()]
            tried += [
                {"setting": setting, "value": value, "set": name} | found
                for (setting, value), found in trial.alternatives().items()
            ]
            changed[name] = trial.changed_tags()
    show("Steps, mean of the sets", pd.DataFrame(steps).groupby("step", sort=False)[FIGURES].mean())
    show("Tags that change with the sign along the axis for KMeans", pd.DataFrame(changed))
    show(
        "Each setting chosen without the set it is tested on, less the shipped one, in thousandths",
        1000
        * pd.DataFrame({s: regret(own) for s, own in pd.DataFrame(tried).groupby("setting")}).T,
    )


def regret(tried: pd.DataFrame) -> pd.Series:
    """One setting's figures when each set takes the other sets' best value, less the shipped."""
    merit = tried.assign(merit=tried["auc"] + tried["balanced_accuracy"])
    merit = merit.pivot(index="value", columns="set", values="merit")
    chosen = [(merit.drop(columns=name).mean(axis=1).idxmax(), name) for name in ENGLISH]
    unseen = tried.set_index(["value", "set"]).loc[chosen, FIGURES].mean()
    return unseen - tried[tried["value"] == "shipped"][FIGURES].mean()


if __name__ == "__main__":
    typer.run(main)

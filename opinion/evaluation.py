"""Scores against stars: 1 and 2 stars are complaints, 4 and 5 are praise."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora.errors import InputError
from corpora.language import Language
from corpora.messages import Notice, column_for
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from corpora.schemas.reviews import ReviewFile
from opinion.answers.review_scores import categories_of
from opinion.arrays import Array
from opinion.model import Model
from opinion.pipeline.executors import Progress, no_progress
from opinion.pipeline.scoring_pass import held_out
from opinion.pipeline.staging import text_keys
from opinion.polarity import classic
from opinion.settings import Settings

MOST_REVIEWS = 25_000
PRODUCT_REVIEWS = 50  # that a product needs to count in the rank agreement, where enough have

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    methods: pd.DataFrame
    confusion: pd.DataFrame
    disagreements: pd.DataFrame


def evaluate(
    model: Model,
    reviews: Source | None = None,
    *,
    rivals: bool = True,
    columns: Mapping[str, str] | None = None,
    reading: Reading = Reading(),
    progress: Progress = no_progress,
) -> Evaluation:
    """On `reviews` or the model's own. Reviews whose stars it has learned from are left out."""
    table = (
        _own_reviews(model)
        if reviews is None
        else _other_reviews(model, ReviewFile(reviews, columns or {}, reading))
    )
    if not has_both_sides(table):
        raise InputError(
            "Evaluation needs reviews with good ratings and with bad ones. "
            "Give a file that has them, and name the column with {}.",
            column_for("stars"),
        )
    scorer, given = model.lexicon.scorer, (table["text"], table["category"])
    runs: dict[str, Callable[[], Array]] = {
        model.settings.method: lambda: scorer.score(*given),
        "KMeans tags alone": lambda: scorer.score_by_tags(*given),
    }
    if rivals:
        runs["VADER"] = lambda: vader_scores(table["text"])
        runs.setdefault("classic", lambda: classic_scores(table, scorer.language))
    scores = {}
    for name, run in runs.items():
        progress(f"Scoring: {name}", 0, 1)
        try:
            scores[name] = run()
        except InputError as error:
            Notice("method_left_out", "No row for {method}: {}", error.message, method=name).log(
                log
            )
        progress(f"Scoring: {name}", 1, 1)
    methods = pd.DataFrame([{"method": name} | agreement(s, table) for name, s in scores.items()])
    table = table.assign(score=scores[model.settings.method])
    wrongness = (3 - table["stars"]) * table["score"]
    worst = table.loc[wrongness[wrongness > 0].nlargest(5).index, ["stars", "score", "text"]]
    return Evaluation(methods, confusion(table), worst.reset_index(drop=True))


def agreement(scores: Array, reviews: pd.DataFrame) -> dict[str, float]:
    """A review without a score counts as zero, and doesn't vote for its product."""
    from sklearn.metrics import roc_auc_score

    stars, filled = reviews["stars"].to_numpy(), np.nan_to_num(scores)
    good, bad = stars >= 4, stars <= 2
    cells = {
        "true_positive": int((good & (filled > 0)).sum()),
        "false_negative": int((good & (filled <= 0)).sum()),
        "false_positive": int((bad & (filled > 0)).sum()),
        "true_negative": int((bad & (filled <= 0)).sum()),
    }
    by_product = reviews.assign(score=scores).groupby("product_id")
    means, sizes = by_product[["score", "stars"]].mean(), by_product.size()
    means = means[sizes >= (PRODUCT_REVIEWS if (sizes >= PRODUCT_REVIEWS).sum() >= 10 else 5)]
    return {
        "auc": roc_auc_score(good[good | bad], filled[good | bad]),
        "balanced_accuracy": (
            cells["true_positive"] / good.sum() + cells["true_negative"] / bad.sum()
        )
        / 2,
        "product_spearman": means.corr("spearman", min_periods=3).iloc[0, 1],
        "reviews": int((good | bad).sum()),
    } | cells


def confusion(reviews: pd.DataFrame) -> pd.DataFrame:
    """By stars, how many reviews were read as complaint, as praise or not at all."""
    score = reviews["score"]
    read = pd.DataFrame({"complaint": score <= 0, "praise": score > 0, "no_score": score.isna()})
    return read.groupby(np.floor(reviews["stars"] + 0.5).astype(int)).sum().reset_index()


def has_both_sides(reviews: pd.DataFrame) -> bool:
    return bool((reviews["stars"] <= 2).any() and (reviews["stars"] >= 4).any())


def fair_reviews(model: Model) -> pd.DataFrame:
    """The stored reviews that have stars which training never saw."""
    table = model.parts.scores(["key", "text_key", "product", "stars", "score"])
    unseen = held_out(table["text_key"]) | (not model.settings.use_stars)
    return table[table["stars"].notna() & unseen]


def _own_reviews(model: Model) -> pd.DataFrame:
    if model.settings.use_stars:
        log.info("Held-out reviews only: training never saw their stars.")
    table = _at_most(fair_reviews(model))
    products = model.products.iloc[table["product"]]
    text = model.parts.texts(table.index)["text"]
    return table.assign(text=text, product_id=products.index, category=products["category"].array)


def vader_scores(texts: pd.Series) -> Array:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyser = SentimentIntensityAnalyzer()
    # VADER's time grows with the square of a text's length.
    return np.array([analyser.polarity_scores(text[:20_000])["compound"] for text in texts])


def classic_scores(reviews: pd.DataFrame, language: Language) -> Array:
    """Train the published recipe on these reviews, and score them with it."""
    fewest = classic.TUNING.fewest_product_reviews
    enough = reviews.groupby("product_id")["text"].transform("size") >= fewest
    if not enough.any():
        raise InputError(f"it needs a product with {fewest} reviews.")
    settings = Settings(method="classic", tuning=classic.TUNING)
    scorer = classic.learn(reviews[enough], language, settings).scorer
    return scorer.score(reviews["text"], reviews["category"])


def _other_reviews(model: Model, file: ReviewFile) -> pd.DataFrame:
    table = file.rated()
    file.mapping.notice(file.name).log(log)
    usable = table["stars"].notna() & (table["text"] != "")
    if not usable.all():
        log.info("Left out: %d rows without text or a rating.", (~usable).sum())
    table = table[usable].assign(key=text_keys(table["text"][usable]))
    if model.settings.use_stars:
        seen = table["key"].isin(model.parts.scores(["text_key"])["text_key"])
        taught = seen & ~held_out(table["key"])
        log.info(
            "Held-out reviews only. Left out, as training may have seen their stars: %d.",
            taught.sum(),
        )
        table = table[~taught]
    return _at_most(
        table.assign(category=categories_of(model, table["product_id"], table["category"]))
    )


def _at_most(table: pd.DataFrame) -> pd.DataFrame:
    if len(table) > MOST_REVIEWS:
        log.info("Using a random %s of %s rated reviews.", f"{MOST_REVIEWS:,}", f"{len(table):,}")
    return table.sort_values("key").head(MOST_REVIEWS)

"""`evaluate`: a model's scores against stars, beside those of the baselines."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora.cells.scales import Scale
from corpora.errors import InputError
from corpora.language import Language
from corpora.messages import Notice, column_for
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from corpora.schemas import review_findings
from corpora.schemas.review_columns import Chosen
from corpora.schemas.reviews import ReviewFile
from opinion.agreement import agreement, fair_reviews, has_both_sides
from opinion.answers.answer import Answer
from opinion.answers.review_scores import lexicon_scores
from opinion.arrays import Array
from opinion.model import Model
from opinion.pipeline.executors import Progress, no_progress
from opinion.polarity import classic
from opinion.polarity.polyglot import Polyglot
from opinion.settings import Settings
from opinion.storage.keys import body_keys, text_keys
from opinion.text.masking import masked

MOST_REVIEWS = 25_000  # enough for steady figures, and few enough to train classic on
DISAGREEMENTS = 5  # reviews that are shown
NEUTRAL_STARS = 3
VADER_CHARACTERS = 20_000  # its time grows with the square of a text's length

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    methods: pd.DataFrame
    confusion: pd.DataFrame
    disagreements: pd.DataFrame
    notices: Sequence[Notice] = ()


def evaluate(
    model: Model,
    reviews: Source | None = None,
    *,
    rivals: bool = True,
    columns: Chosen | None = None,
    scale: str | tuple[float, float] | None = None,
    reading: Reading = Reading(),
    progress: Progress = no_progress,
) -> Evaluation:
    """On `reviews` or the model's own. Reviews whose stars it has learned from are left out."""
    if reviews is None:
        rated = _own_reviews(model)
    else:
        file = ReviewFile(reviews, columns or {}, reading, habits=model.manifest.habits)
        rated = _other_reviews(model, file, None if scale is None else Scale.parse(scale))
    table, notices = rated.announced(log), list(rated.notices)
    if not has_both_sides(table):
        raise InputError(
            "Evaluation needs reviews with good ratings and with bad ones. "
            "Give a file that has them, and name the column with {}.",
            column_for("stars"),
        )
    polyglot = model.languages.polyglot
    texts, categories = table["text"], table["category"]
    runs: dict[str, Callable[[], Array]] = {
        model.settings.method: lambda: polyglot.score(texts, categories, table["answers"]),
        "KMeans tags alone": lambda: polyglot.score_by_tags(texts, categories),
    }
    if rivals:
        runs["VADER"] = lambda: vader_scores(texts)
        runs.setdefault("classic", lambda: classic_scores(table, model.lexicon.language))
    scores = {}
    for name, run in runs.items():
        progress(f"Scoring: {name}", 0, 1)
        try:
            scores[name] = run()
        except InputError as error:
            notices.append(
                Notice("method_left_out", "No row for {method}: {}", error.message, method=name)
            )
            notices[-1].log(log)
        progress(f"Scoring: {name}", 1, 1)
    methods = pd.DataFrame([{"method": name} | agreement(s, table) for name, s in scores.items()])
    table = table.assign(score=scores[model.settings.method])
    return Evaluation(methods, confusion(table), _worst_disagreements(table), notices)


def _worst_disagreements(reviews: pd.DataFrame) -> pd.DataFrame:
    conflict = (NEUTRAL_STARS - reviews["stars"]) * reviews["score"]  # above 0 on opposite sides
    worst = conflict[conflict > 0].nlargest(DISAGREEMENTS).index
    return reviews.loc[worst, ["stars", "score", "text"]].reset_index(drop=True)


def confusion(reviews: pd.DataFrame) -> pd.DataFrame:
    """By stars, how many reviews were read as complaint, as praise or not at all."""
    score = reviews["score"]
    read = pd.DataFrame({"complaint": score <= 0, "praise": score > 0, "no_score": score.isna()})
    return read.groupby(np.floor(reviews["stars"] + 0.5).astype(int)).sum().reset_index()


def _own_reviews(model: Model) -> Answer:
    table, notices = _at_most(fair_reviews(model))
    if model.settings.use_stars:
        held_out = Notice("held_out", "Held-out reviews only: training never saw their stars.")
        notices = [held_out, *notices]
    products = model.products.iloc[table["product"]]
    texts = model.stored_reviews.texts(table.index)[["text", "answers"]]
    table = table.assign(**texts, product_id=products.index, category=products["category"].array)
    return Answer(table, notices)


def vader_scores(texts: pd.Series) -> Array:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyser = SentimentIntensityAnalyzer()
    return np.array(
        [analyser.polarity_scores(text[:VADER_CHARACTERS])["compound"] for text in texts]
    )


def classic_scores(reviews: pd.DataFrame, language: Language) -> Array:
    """Train the published recipe on these reviews, and score them with it."""
    fewest = classic.TUNING.fewest_product_reviews
    enough = reviews.groupby("product_id")["text"].transform("size") >= fewest
    if not enough.any():
        raise InputError(f"it needs a product with {fewest} reviews.")
    settings = Settings(method="classic", tuning=classic.TUNING)
    scorer = classic.learn(reviews[enough], language, settings).scorer
    return Polyglot([scorer], settings).score(reviews["text"], reviews["category"])


def _other_reviews(model: Model, file: ReviewFile, scale: Scale | None) -> Answer:
    read = [(one.rated(scale, lexicon_scores), one.findings) for one in file.tables()]
    table = pd.concat([rows for rows, _ in read], ignore_index=True)
    notices = list(review_findings.notices([findings for _, findings in read]))
    usable = table["stars"].notna() & (table["text"] != "")
    if not usable.all():
        template = "Left out: {rows} rows without text or a rating."
        notices.append(Notice("unrated", template, rows=int((~usable).sum())))
    as_stored = masked(table["text"][usable])
    table = table[usable].assign(key=text_keys(as_stored))
    if model.settings.use_stars:
        taught = _taught(model, table["key"], body_keys(as_stored, table["headed"]))
        template = "Held-out reviews only. Left out, as training may have seen their stars: {rows}."
        notices.append(Notice("held_out", template, rows=int(taught.sum())))
        table = table[~taught]
    table["category"] = model.catalogue.categories_of(table["product_id"], table["category"])
    table, sampled = _at_most(table)
    return Answer(table, notices + sampled)


def _taught(model: Model, texts: pd.Series, bodies: Array) -> pd.Series:
    """Whether training may have seen each review's stars, by its text's key or its body's."""
    seen = model.stored_reviews.scores(
        ["text_key", "body_key", "held_out"], lambda part: ~part["held_out"]
    )
    return texts.isin(seen["text_key"]) | np.isin(bodies, seen["body_key"])


def _at_most(table: pd.DataFrame) -> tuple[pd.DataFrame, list[Notice]]:
    sample = table.sort_values("key").head(MOST_REVIEWS)
    if len(sample) == len(table):
        return sample, []
    template = "Using a random {used:,} of {rated:,} rated reviews."
    return sample, [Notice("sampled", template, used=len(sample), rated=len(table))]

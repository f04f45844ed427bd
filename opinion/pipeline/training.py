"""`train` and `update`: stage the exports, learn from a sample, score in parts, commit."""

from collections import Counter
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from corpora.errors import InputError
from corpora.language import load_language
from corpora.reading.sources import STDIN, Reading, StrPath, expand
from corpora.reading.tables import Source
from corpora.schemas.reviews import ReviewFile, read_products
from opinion.model import Model
from opinion.pipeline import summary
from opinion.pipeline.executors import Progress, no_progress, workers
from opinion.pipeline.reading_pass import Run
from opinion.polarity.methods import method_named
from opinion.polarity.prior import own_words
from opinion.settings import MethodName, Settings
from opinion.storage import model_folder as store
from opinion.text.names import word_list

Sources: TypeAlias = Source | Sequence[Source]


def train(
    reviews: Sources,
    model: StrPath,
    *,
    products: Source | None = None,
    columns: Mapping[str, str] | None = None,
    language: StrPath | None = None,
    positive: str | Sequence[str] = (),
    negative: str | Sequence[str] = (),
    aspects: str | Sequence[str] = (),
    use_stars: bool = False,
    method: MethodName = "default",
    seed: int = 0,
    cluster: str | None = None,
    reading: Reading = Reading(),
    progress: Progress = no_progress,
) -> Model:
    """Learn from reviews (files, folders or DataFrames), and save the model in a folder."""
    spoken = load_language(language or "en")
    settings = Settings(
        language is not None,
        word_list(positive),
        word_list(negative),
        word_list(aspects),
        method=method,
        use_stars=use_stars,
        seed=seed,
        tuning=method_named(method).tuning,
    )
    own_words(spoken, settings)  # refuse a mistake in them before the long read
    exports = _exports(reviews, columns, reading, model, cluster)
    listed = None if products is None else read_products(products, reading)
    with store.drafting(model) as draft, workers(cluster, progress) as pool:
        run = Run(draft, pool, settings)
        run.read(exports, listed)
        if not len(run.rows):
            raise InputError(f"There are no reviews to learn from. {summary.dropped(run.dropped)}")
        run.learn(spoken)
        counts = run.score()
        run.commit({"trained": dict(counts), "added": {}})
        trained = Model(model)
    summary.of_training(trained, counts, run.dropped)
    return trained


def update(
    reviews: Sources,
    model: StrPath,
    *,
    products: Source | None = None,
    columns: Mapping[str, str] | None = None,
    cluster: str | None = None,
    reading: Reading = Reading(),
    progress: Progress = no_progress,
) -> Model:
    """Add the reviews that a model doesn't hold yet, scored by what it has already learned."""
    Model(model)  # refuse a folder that is no model before anything is written to it
    exports = _exports(reviews, columns, reading, model, cluster)
    listed = None if products is None else read_products(products, reading)
    with store.drafting(model) as draft, workers(cluster, progress) as pool:
        old = Model(model)
        run = Run(draft, pool, old.settings, old)
        run.read(exports, listed)
        counts = run.score() if len(run.rows) else Counter()
        if counts or not run.products.equals(old.products):
            run.commit({"added": dict(counts + Counter(old.store.manifest["added"]))})
        updated = Model(model)
    summary.of_update(updated, counts, run.dropped, len(updated.products) - len(old.products))
    return updated


def _exports(
    reviews: Sources,
    columns: Mapping[str, str] | None,
    reading: Reading,
    model: StrPath,
    cluster: str | None,
) -> list[ReviewFile]:
    if isinstance(reviews, pd.Series):
        reviews = reviews.to_frame("text")
    given = [reviews] if isinstance(reviews, str | PathLike | pd.DataFrame) else list(reviews)
    frames = [source for source in given if isinstance(source, pd.DataFrame)]
    names = expand((s for s in given if not isinstance(s, pd.DataFrame)), but=model)
    if cluster is not None:
        if STDIN in names:
            raise InputError("A cluster cannot read standard input. Give it files.")
        names = [name if "://" in name else str(Path(name).absolute()) for name in names]
    return [ReviewFile(source, columns or {}, reading) for source in (*names, *frames)]

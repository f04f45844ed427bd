"""`train`, `update` and `upgrade`: read the exports, learn from a sample, score, commit."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd
from more_itertools import unique_everseen

from corpora.cells.values import fold
from corpora.errors import InputError
from corpora.language import load_language
from corpora.messages import Notice
from corpora.reading.locations import STDIN, StrPath, expand
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from corpora.schemas.reviews import KEPT_ROLES, ReviewFile, read_products
from opinion.model import Model
from opinion.pipeline import learning_pass, reading_pass, scoring_pass, summary, theme_pass
from opinion.pipeline.executors import Progress, Workers, no_progress, workers
from opinion.pipeline.reading_pass import Intake
from opinion.polarity.methods import method_named
from opinion.polarity.prior import own_words
from opinion.settings import MethodName, Settings
from opinion.storage.draft import Draft
from opinion.storage.model_folder import drafting
from opinion.storage.tables import PRODUCTS, to_parquet
from opinion.text.names import word_list
from opinion.themes.theme import Theme

Sources: TypeAlias = Source | Sequence[Source]
Notify = Callable[[Notice], None]

log = logging.getLogger(__name__)


def to_log(notice: Notice) -> None:
    notice.log(log)


def train(
    reviews: Sources,
    model: StrPath,
    *,
    products: Source | None = None,
    columns: Mapping[str, str] | None = None,
    keep: str | Sequence[str] = (),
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
    notify: Notify = to_log,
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
    kept = _kept((), keep)
    exports = _exports(reviews, columns, kept, reading, model, cluster)
    listed = None if products is None else read_products(products, reading)
    with drafting(model) as folder, workers(cluster, progress) as pool:
        intake = _read(exports, None, listed, folder, pool, notify)
        reading_pass.require_kept(intake.staged, kept)
        intake = reading_pass.without_small_products(intake, settings)
        if intake.rows.empty:
            raise InputError(
                f"There are no reviews to learn from. {summary.dropped(intake.dropped)}"
            )
        draft = learning_pass.learn(intake, spoken, settings, folder, pool)
        draft, counts = scoring_pass.score(intake, draft, pool)
        _with_products(draft, intake).noting(
            trained=dict(counts), kept=_found(intake, kept)
        ).commit()
        trained = Model(model)
    _tell(summary.of_training(trained, counts, intake.dropped), notify)
    return trained


def update(
    reviews: Sources,
    model: StrPath,
    *,
    products: Source | None = None,
    columns: Mapping[str, str] | None = None,
    keep: str | Sequence[str] = (),
    cluster: str | None = None,
    reading: Reading = Reading(),
    progress: Progress = no_progress,
    notify: Notify = to_log,
) -> Model:
    """Add the reviews that a model doesn't hold yet, scored by what it has already learned."""
    Model(model)  # refuse a folder that is no model before anything is written to it
    listed = None if products is None else read_products(products, reading)
    with drafting(model) as folder, workers(cluster, progress) as pool:
        old = Model(model)
        kept = _kept(old.manifest.kept, keep)
        exports = _exports(reviews, columns, kept, reading, model, cluster)
        intake = _read(exports, old.products, listed, folder, pool, notify)
        reading_pass.require_kept(intake.staged, kept[len(old.manifest.kept) :])
        intake = reading_pass.without_held(intake, old.stored_reviews)
        counts: Counter[str] = Counter()
        opened: Sequence[Theme] = ()
        if len(intake.rows) or not intake.products.equals(old.products):
            draft, upgraded = draft_of(old, folder, pool)
            draft, counts = scoring_pass.score(intake, draft, pool)
            draft, opened = theme_pass.renew(
                draft, old.products, intake.products, counts["reviews"], pool
            )
            added = counts + Counter(old.manifest.added)
            _with_products(draft, intake).noting(
                added=dict(added), kept=_found(intake, kept)
            ).commit()
            _tell(upgraded, notify)
        updated = Model(model)
    new_products = len(updated.products) - len(old.products)
    _tell(summary.of_update(updated, counts, intake.dropped, new_products), notify)
    _tell(summary.of_opened(updated, opened), notify)
    return updated


def upgrade(
    model: StrPath,
    *,
    cluster: str | None = None,
    progress: Progress = no_progress,
    notify: Notify = to_log,
) -> Model:
    """Bring an earlier release's model to the current format, from the text that it holds."""
    Model(model)  # refuse a folder that is no model before anything is written to it
    with drafting(model) as folder, workers(cluster, progress) as pool:
        old = Model(model)
        draft, upgraded = draft_of(old, folder, pool)
        if upgraded:
            theme_pass.with_leads(draft, old.products).commit()
        _tell(upgraded or [Notice("up_to_date", "The model's format is up to date.")], notify)
        return Model(model)


def _kept(already: Sequence[str], keep: str | Sequence[str]) -> list[str]:
    """The columns that are stored with each review: those so far, then the new ones."""
    names = [fold(name) if fold(name) in KEPT_ROLES else name for name in word_list(keep)]
    return list(unique_everseen([*already, *names], key=fold))


def _found(intake: Intake, kept: Sequence[str]) -> list[str]:
    """With those that are kept by default, where an export has them. A product has a city too."""
    roles = [role for role in KEPT_ROLES if any(role in file.kept for file in intake.staged)]
    return _kept(["city", *kept], roles)


def _read(
    exports: Sequence[ReviewFile],
    known: pd.DataFrame | None,
    listed: pd.DataFrame | None,
    folder: Path,
    pool: Workers,
    notify: Notify,
) -> Intake:
    staged = reading_pass.stage_exports(exports, known, folder, pool)
    _tell(summary.of_columns(staged), notify)
    intake = reading_pass.take_in(staged, known, listed)
    _tell(summary.of_join(intake.products, listed), notify)
    return intake


def draft_of(old: Model, folder: Path, pool: Workers) -> tuple[Draft, list[Notice]]:
    """A model as a draft in the current format, and a notice if that took an upgrade."""
    draft = Draft(folder, old.manifest)
    if not old.contents.outdated:
        return draft, []
    draft, counts = scoring_pass.reindex(old.contents, old.products, draft, pool)
    return draft, [summary.of_upgrade(counts)]


def _with_products(draft: Draft, intake: Intake) -> Draft:
    draft = draft.with_contents({PRODUCTS: to_parquet(intake.products.reset_index())})
    return theme_pass.with_leads(draft, intake.products)


def _tell(notices: Iterable[Notice], notify: Notify) -> None:
    for notice in notices:
        notify(notice)


def _exports(
    reviews: Sources,
    columns: Mapping[str, str] | None,
    kept: Sequence[str],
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
    keep = [name for name in kept if name not in KEPT_ROLES]
    return [ReviewFile(source, columns or {}, reading, keep) for source in (*names, *frames)]

"""`train`, `update` and `upgrade`: read the exports, learn from a sample, score, commit."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from corpora.errors import InputError
from corpora.language import load_language
from corpora.layouts.codebook import read_codebook
from corpora.messages import Notice, Notify, Parameter
from corpora.reading.locations import StrPath
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from corpora.schemas.review_columns import Chosen
from opinion.model import Model
from opinion.pipeline import (
    learning_pass,
    reading_pass,
    removal,
    replacing,
    scoring_pass,
    summary,
)
from opinion.pipeline.executors import Progress, Workers, no_progress, workers
from opinion.pipeline.intake.exports import Exports, Sources
from opinion.pipeline.intake.intake import Intake
from opinion.pipeline.intake.settling import Rules
from opinion.pipeline.summing_pass import with_sums
from opinion.pipeline.surveys import respondents
from opinion.pipeline.themes import learning, linking, relearning, renewal
from opinion.pipeline.themes.learning import AUTO, Edits, EncoderChoice
from opinion.pipeline.themes.relearning import Change
from opinion.polarity.methods import method_named
from opinion.polarity.prior import check_own_words
from opinion.settings import MethodName, Settings
from opinion.storage.draft import Draft
from opinion.storage.model_folder import drafting
from opinion.storage.passed_over import passed_over_file, read_passed_over
from opinion.storage.tables import LISTED, PRODUCTS, to_parquet
from opinion.storage.tombstones import tombstones_file
from opinion.text.names import word_list
from opinion.themes.theme import Theme

log = logging.getLogger(__name__)


def to_log(notice: Notice) -> None:
    notice.log(log)


def train(
    reviews: Sources,
    model: StrPath,
    *,
    products: Source | None = None,
    product: str | None = None,
    columns: Chosen | None = None,
    keep: str | Sequence[str] = (),
    scale: str | tuple[float, float] | None = None,
    skip_bad_rows: bool = False,
    language: StrPath | None = None,
    positive: str | Sequence[str] = (),
    negative: str | Sequence[str] = (),
    aspects: str | Sequence[str] = (),
    codebook: Source | None = None,
    use_stars: bool = False,
    semantic: bool = False,
    encoder: StrPath = AUTO,
    method: MethodName = "default",
    seed: int = 0,
    replace: bool = False,
    cluster: str | None = None,
    reading: Reading = Reading(),
    progress: Progress = no_progress,
    notify: Notify = to_log,
) -> Model:
    """Learn from reviews (files, folders or DataFrames), and save the model in a folder.

    A model that is there keeps its removals, theme edits, codebook and labels. If the new one would
    lack many of its reviews, that takes `replace`.
    """
    spoken = None if language is None else load_language(language)
    settings = Settings(
        language is not None,
        word_list(positive),
        word_list(negative),
        word_list(aspects),
        method=method,
        use_stars=use_stars,
        semantic=semantic,
        seed=seed,
        tuning=method_named(method).tuning,
    )
    # These refuse a mistake in the words, the codebook or the encoder, before the long read.
    check_own_words(settings)
    if codebook is not None and method == "classic":
        raise InputError("{} takes no {}.", Parameter("method", method), Parameter("codebook"))
    rows = [] if codebook is None else read_codebook(codebook, Reading())
    choice = EncoderChoice.of(encoder, semantic)
    exports = Exports(
        reviews, products, product, columns or {}, keep, scale, skip_bad_rows, reading
    )
    with drafting(model) as folder, workers(cluster, progress) as pool:
        previous = replacing.previous_model(model, notify)
        listed = learning.listed_for(
            previous, learning.with_masked_examples(rows), settings.aspects
        )
        sought = None if previous is None else replacing.sought(previous)
        fewest = settings.tuning.fewest_product_reviews
        rules = Rules(afresh=replace, fewest=fewest, method=settings.method, sought=sought)
        intake = reading_pass.read(exports, previous, rules, folder, pool, notify)
        if not intake.parts:
            raise InputError(
                f"There are no reviews to learn from. {summary.dropped(intake.dropped)}"
            )
        afresh = previous is not None and replacing.starts_afresh(
            previous, sought, intake, replace, notify
        )
        draft, samples = learning_pass.learn_words(intake, spoken, settings, folder, pool)
        draft = learning.learn_themes(
            draft, samples, choice, Edits.of(previous, listed, afresh), progress, notify
        )
        draft, counts = scoring_pass.score(intake, draft, pool)
        draft = linking.link(draft, (), pool)
        if previous is not None and len(previous.check.labels.table):
            draft = relearning.recounted(
                draft, previous.check.labels, intake.products, pool, Change.ENTRIES
            )
        _completed(draft, intake, pool).noting(trained=dict(counts)).commit()
        trained = Model(model)
    _tell(summary.of_training(trained, counts, intake.dropped), notify)
    return trained


def update(
    reviews: Sources,
    model: StrPath,
    *,
    products: Source | None = None,
    product: str | None = None,
    columns: Chosen | None = None,
    keep: str | Sequence[str] = (),
    scale: str | tuple[float, float] | None = None,
    skip_bad_rows: bool = False,
    cluster: str | None = None,
    reading: Reading = Reading(),
    progress: Progress = no_progress,
    notify: Notify = to_log,
) -> Model:
    """Add the reviews that a model doesn't hold yet, scored by what it has already learned."""
    Model(model)  # refuse a folder that is no model before anything is written to it
    exports = Exports(
        reviews, products, product, columns or {}, keep, scale, skip_bad_rows, reading
    )
    with drafting(model) as folder, workers(cluster, progress) as pool:
        old = Model(model)
        intake = reading_pass.read(exports, old, Rules(adding=True), folder, pool, notify)
        replaced = intake.replaced
        replaced_ids = old.stored_reviews.texts(replaced)["review_id"].tolist()
        counts: Counter[str] = Counter()
        opened: Sequence[Theme] = ()
        changed = intake.parts or len(replaced) or intake.silent is not None
        if changed or not intake.products.equals(old.products):
            draft, upgraded = draft_of(old, folder, pool)
            draft = removal.without(draft, replaced, pool)
            draft, counts = scoring_pass.score(intake, draft, pool)
            draft, opened = renewal.renew(
                draft, old.products, intake.products, counts["reviews"], pool
            )
            if opened or len(draft.manifest.languages) > len(old.manifest.languages):
                draft = linking.link(draft, opened, pool)
            added = counts + Counter(old.manifest.added)
            _completed(draft, intake, pool).noting(added=dict(added)).commit()
            _tell(upgraded, notify)
        updated = Model(model)
    new_products = len(updated.products) - len(old.products)
    _tell(summary.of_update(updated, counts, intake.dropped, new_products, replaced_ids), notify)
    _tell([*summary.of_opened(updated, opened), *summary.of_labels(updated)], notify)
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
            with_sums(draft, old.products, pool).commit()
        _tell(upgraded or [Notice("up_to_date", "The model's format is up to date.")], notify)
        return Model(model)


@contextmanager
def revising(
    model: StrPath, cluster: str | None, progress: Progress, notify: Notify
) -> Iterator[tuple[Model, Draft, Workers]]:
    """A model whose themes are to change, as it is and as a draft, in the current format."""
    opened = Model(model)  # refuse a folder that is no model before anything is written to it
    opened.evidence.require_clauses()
    with drafting(model) as folder, workers(cluster, progress) as pool:
        old = Model(model)
        draft, upgraded = draft_of(old, folder, pool)
        yield old, with_sums(draft, old.products, pool) if upgraded else draft, pool
    _tell(upgraded, notify)


def draft_of(old: Model, folder: Path, pool: Workers) -> tuple[Draft, list[Notice]]:
    """A model as a draft in the current format, and a notice if that took an upgrade."""
    draft = Draft(folder, old.manifest)
    if not old.contents.outdated:
        return draft, []
    converted = {name: old.contents.read(name) for name in old.contents.converted}
    draft = renewal.upgrade(old, draft.with_contents(converted), pool)
    draft = scoring_pass.reindex(old.products, draft, pool)
    return draft, [summary.of_upgrade(old.stored_reviews.size)]


def _completed(draft: Draft, intake: Intake, pool: Workers) -> Draft:
    """With all else that the run has read beside the reviews, and summed up."""
    draft = draft.noting(**intake.noted)
    draft = draft.with_contents({PRODUCTS: to_parquet(intake.products.reset_index())})
    draft = draft.with_contents(tombstones_file(*intake.tombstones))
    earlier = read_passed_over(draft.read, draft.manifest)
    draft = draft.with_contents(passed_over_file(earlier, *intake.passed_over))
    if intake.listed is not None:
        draft = draft.with_contents({LISTED: to_parquet(intake.listed.reset_index())})
    draft = respondents.stored(draft, intake.silent)
    return with_sums(draft, intake.products, pool)


def _tell(notices: Iterable[Notice], notify: Notify) -> None:
    for notice in notices:
        notify(notice)

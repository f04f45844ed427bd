"""`set_codebook`: a trained model adopts a codebook, and counts again."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from corpora.layouts.codebook import CodebookRow, read_codebook
from corpora.messages import Notify
from corpora.reading.locations import StrPath
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from opinion.model import Model
from opinion.pipeline import summary
from opinion.pipeline.executors import Progress, Workers, no_progress
from opinion.pipeline.summing_pass import with_sums
from opinion.pipeline.teaching import reporting
from opinion.pipeline.themes import relearning
from opinion.pipeline.themes.learning import with_masked_examples
from opinion.pipeline.training import revising, to_log
from opinion.storage.draft import Draft
from opinion.themes.teaching.adoption import Adoption
from opinion.themes.theme import NO_SIDE, Theme, ThemeList


def set_codebook(
    codebook: Source,
    model: StrPath,
    *,
    cluster: str | None = None,
    reading: Reading = Reading(),
    progress: Progress = no_progress,
    notify: Notify = to_log,
) -> Model:
    """Adopt a codebook, such as an edited copy of `Model.codebook`, and count again."""
    rows = with_masked_examples(read_codebook(codebook, reading))
    return adopt(lambda _: rows, model, notify, cluster=cluster, progress=progress)


def adopt(
    rows_for: Callable[[ThemeList], Sequence[CodebookRow]],
    model: StrPath,
    notify: Notify,
    *,
    whole: bool | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
) -> Model:
    """`rows_for` is given the model's entries, which no other writer can change meanwhile."""
    with revising(model, cluster, progress, notify) as (old, draft, pool):
        before = ThemeList.stored(draft.read)
        adopted(rows_for(before), old, draft, pool, notify, whole).commit()
        new = Model(model)
    for notice in (
        *reporting.of_edits(before, new.theme_store.listed),
        *reporting.of_teaching(old, new),
        *summary.of_codebook(new),
    ):
        notify(notice)
    return new


def adopted(
    rows: Sequence[CodebookRow],
    old: Model,
    draft: Draft,
    pool: Workers,
    notify: Notify,
    whole: bool | None = None,
) -> Draft:
    """`whole` is as `Adoption.adopt` takes it."""
    before = ThemeList.stored(draft.read)
    adoption = Adoption(before, old.languages.main.entry.name, old.entries.is_quote)
    listed = adoption.adopt(rows, whole)
    if list(map(_as_counted, listed.all)) == list(map(_as_counted, before.all)):
        return draft.with_contents(listed.files())
    draft = relearning.with_codebook(draft, listed, old.products, pool, notify)
    return with_sums(draft, old.products, pool)


def _as_counted(entry: Theme) -> Theme:
    """Without what no stored count depends on. An aspect is stored by its name."""
    name = entry.own_name if entry.side == NO_SIDE else None
    return replace(entry, in_codebook=False, own_name=name)

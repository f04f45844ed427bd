"""`remove` and `edit_theme`: the user's own say in a model's reviews and themes."""

from collections.abc import Sequence

from corpora.errors import InputError
from corpora.messages import Notice, Notify, Parameter
from corpora.reading.locations import StrPath
from opinion.model import Model
from opinion.pipeline import erasing, removal
from opinion.pipeline.executors import Progress, no_progress, workers
from opinion.pipeline.summing_pass import with_sums
from opinion.pipeline.themes import relearning
from opinion.pipeline.themes.relearning import Change
from opinion.pipeline.training import draft_of, revising, to_log
from opinion.storage import history
from opinion.storage.model_folder import drafting
from opinion.themes.theme import Theme, ThemeList


def remove(
    review_ids: str | Sequence[str],
    model: StrPath,
    *,
    product: str | None = None,
    progress: Progress = no_progress,
    notify: Notify = to_log,
) -> Model:
    """Take reviews out of a model, erase their text and labels, and keep them from coming back."""
    ids = [review_ids] if isinstance(review_ids, str) else list(map(str, review_ids))
    Model(model)  # refuse a folder that is no model before anything is written to it
    with drafting(model) as folder, workers(None, progress) as pool:
        old = Model(model)
        notices: list[Notice] = []
        reviews = removal.find(old, ids, product)
        labels = erasing.without_labels(old, reviews, ids)
        # What could be undone may hold an earlier version of a review, and goes with any write.
        undoable = history.steps_of(old.store.manifest)
        loses_labels = len(labels.table) < len(old.check.labels.table)
        if len(reviews) or loses_labels or undoable:
            draft, notices = draft_of(old, folder, pool)
            draft = removal.without(removal.remembering(draft, old, reviews), reviews, pool)
            draft = erasing.without_examples(draft, old.stored_reviews.texts(reviews)["text"])
            taught = len(labels.answered) < len(old.check.labels.answered)
            change = Change.ENTRIES if taught else Change.NOTHING
            draft = relearning.recounted(draft, labels, old.products, pool, change)
            with_sums(erasing.without_unused_words(draft), old.products, pool).commit()
        edited = Model(model)
    for notice in notices:
        notify(notice)
    notify(Notice("removed", "Reviews removed: {reviews:,}.", reviews=len(reviews)))
    return edited


def edit_theme(
    model: StrPath,
    theme: str,
    *,
    name: str | None = None,
    merge_into: str | None = None,
    hide: bool = False,
    restore: bool = False,
    notify: Notify = to_log,
) -> Model:
    """Rename, merge or hide a theme, given by its id or name, or undo all that. Updates keep it."""
    if [name is not None, merge_into is not None, hide, restore].count(True) != 1:
        edits = map(Parameter, ("name", "merge_into", "hide", "restore"))
        raise InputError("Give one of {}, {}, {} and {}.", *edits)
    with revising(model, None, no_progress, notify) as (old, draft, pool):
        listed = ThemeList.stored(draft.read)
        number = listed.number(theme)
        if name is not None:
            listed = listed.renamed(number, name)
        elif merge_into is not None:
            listed = listed.merged(number, listed.number(merge_into, listed.all[number].side))
        else:
            listed = listed.hiding(number) if hide else listed.restored(number)
        # Entries that the user described compete, and labels go by what themes are counted as.
        if name is None and any(one.in_codebook or one.definition for one in listed.all):
            draft = relearning.with_codebook(draft, listed, old.products, pool, notify)
        else:
            draft = draft.with_contents(listed.files())
        with_sums(draft, old.products, pool).commit()
        edited = Model(model)
    notify(_edit_notice(listed.all[number]))
    return edited


def _edit_notice(theme: Theme) -> Notice:
    if theme.hidden:
        state = "hidden"
    elif theme.merged_into:
        state = f"merged into {theme.merged_into}"
    else:
        state = "listed under that name"
    template = "{theme_id}, {name!r}, is now {}."
    return Notice("theme_edited", template, state, theme_id=theme.id, name=theme.name)

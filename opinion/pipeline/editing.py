"""`remove` and `edit_theme`: the user's own say in a model's reviews and themes."""

from collections.abc import Sequence

from corpora.errors import InputError
from corpora.messages import Notice, Notify, Parameter
from corpora.reading.locations import StrPath
from opinion.model import Model
from opinion.pipeline import erasing, removal
from opinion.pipeline.executors import Progress, no_progress, workers
from opinion.pipeline.summing_pass import with_sums
from opinion.pipeline.training import draft_of, to_log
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
    """Take reviews out of a model, erase their text, and keep updates from adding them again."""
    ids = [review_ids] if isinstance(review_ids, str) else list(map(str, review_ids))
    Model(model)  # refuse a folder that is no model before anything is written to it
    with drafting(model) as folder, workers(None, progress) as pool:
        old, notices = Model(model), list[Notice]()
        if len(reviews := removal.find(old, ids, product)):
            draft, notices = draft_of(old, folder, pool)
            draft = removal.without(removal.remembering(draft, old, reviews), reviews, pool)
            with_sums(erasing.without_unused_words(draft), old.products, pool).commit()
        edited = Model(model)
    for notice in (
        *notices,
        Notice("removed", "Reviews removed: {reviews:,}.", reviews=len(reviews)),
    ):
        notify(notice)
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
    Model(model).evidence.require_clauses()  # before anything is written to the folder
    with drafting(model) as folder, workers(None, no_progress) as pool:
        old = Model(model)
        draft, notices = draft_of(old, folder, pool)
        listed = ThemeList.stored(draft.read)
        number = listed.number(theme)
        if name is not None:
            listed = listed.renamed(number, name)
        elif merge_into is not None:
            listed = listed.merged(number, listed.number(merge_into, listed.all[number].side))
        else:
            listed = listed.hiding(number) if hide else listed.restored(number)
        with_sums(draft.with_contents(listed.files()), old.products, pool).commit()
        edited = Model(model)
    for notice in (*notices, _now(listed.all[number])):
        notify(notice)
    return edited


def _now(theme: Theme) -> Notice:
    state = "listed under that name"
    if theme.merged_into or theme.hidden:
        state = "hidden" if theme.hidden else f"merged into {theme.merged_into}"
    return Notice(
        "theme_edited",
        "{theme_id}, {name!r}, is now {}.",
        state,
        theme_id=theme.id,
        name=theme.name,
    )

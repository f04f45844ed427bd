"""Shaping the themes, and undoing any change."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from fastapi import Body

from corpora.messages import Caution, Message, Notice, Notify
from opinion.answers.answer import Side
from opinion.model import Model
from opinion.pipeline.editing import edit_theme
from opinion.pipeline.teaching import shaping
from opinion.storage import model_folder
from opinion.themes.theme import Theme
from opinion.web.addresses import Address
from opinion.web.editing.editor import Editor
from opinion.web.editing.replies import Done, Field, ModelId, TheEditor, done, new_router

Fields = Annotated[list[str], Body(embed=True)]

router = new_router()


@router.post("/edit/rename")
def rename(editor: TheEditor, model: ModelId, theme: Field, name: Field) -> Done:
    own, name = _theme(editor, model, theme), shaping.checked_name(name)
    words = f"Renamed “{own.name}” to “{name}”"
    return _made(editor, model, words, lambda f, n: edit_theme(f, own.id, name=name, notify=n))


@router.post("/edit/describe")
def describe(editor: TheEditor, model: ModelId, theme: Field, description: Field) -> Done:
    own = _theme(editor, model, theme)
    words = f"Described “{own.name}”"
    return _made(editor, model, words, lambda f, n: shaping.describe(f, own.id, description, n))


@router.post("/edit/merge")
def merge(editor: TheEditor, model: ModelId, theme: Field, into: Field) -> Done:
    own, other = _theme(editor, model, theme), _theme(editor, model, into)
    words = f"Merged “{own.name}” into “{other.name}”"
    made = _made(
        editor, model, words, lambda f, n: edit_theme(f, own.id, merge_into=other.id, notify=n)
    )
    return made | {"go": _page_of(other)}


@router.post("/edit/split")
def split(
    editor: TheEditor, model: ModelId, theme: Field, names: Fields, descriptions: Fields
) -> Done:
    own = _theme(editor, model, theme)
    parts = [part for part in zip(names, descriptions, strict=False) if "".join(part).strip()]
    words = f"Split “{own.name}”"
    made = _made(editor, model, words, lambda f, n: shaping.split(f, own.id, parts, n))
    return made | {"go": _list_of(own)}


@router.post("/edit/regroup")
def regroup(editor: TheEditor, model: ModelId, theme: Field, topic: Field) -> Done:
    own = _theme(editor, model, theme)
    words = f"Moved “{own.name}” to " + (f"“{topic.strip()}”" if topic.strip() else "no topic")
    return _made(editor, model, words, lambda f, n: shaping.regroup(f, own.id, topic, n))


@router.post("/edit/hide")
def hide(editor: TheEditor, model: ModelId, theme: Field) -> Done:
    own = _theme(editor, model, theme)
    words = f"Hid “{own.name}”"
    made = _made(editor, model, words, lambda f, n: edit_theme(f, own.id, hide=True, notify=n))
    return made | {"go": _list_of(own)}


@router.post("/edit/show")
def show(editor: TheEditor, model: ModelId, theme: Field) -> Done:
    own = _theme(editor, model, theme)
    words = f"Separated “{own.name}”" if own.merged_into else f"Showed “{own.name}” again"
    return _made(editor, model, words, lambda f, n: shaping.show(f, own.id, n))


@router.post("/edit/add")
def add(
    editor: TheEditor,
    model: ModelId,
    side: Annotated[Side, Body()],
    name: Field,
    description: Field,
) -> Done:
    name = shaping.checked_name(name)
    words = f"Added “{name}”"
    made = _made(editor, model, words, lambda f, n: shaping.add(f, side, (name, description), n))
    return made | {"go": _page_of(_theme(editor, model, name, side))}


@router.post("/edit/undo")
def undo(editor: TheEditor, model: ModelId, step: Field) -> Done:
    editor.require_idle()
    return done([Message("Undone: {}.", model_folder.undo(editor.folder(model), step))])


def _made(editor: Editor, model: str, words: str, write: Callable[[Path, Notify], Model]) -> Done:
    notices: list[Notice] = []
    editor.change(model, words, lambda folder: write(folder, notices.append))
    told = [one for one in notices if isinstance(one, Caution) or one.kind == "counts_changed"]
    return done([Message("{}.", words), *told])


def _theme(editor: Editor, model: str, called: str, side: Side | None = None) -> Theme:
    listed = Model(editor.folder(model)).theme_store.listed
    return listed.all[listed.number(called, side)]


def _page_of(theme: Theme) -> str | None:
    return Address().page("/theme", id=theme.id)


def _list_of(theme: Theme) -> str | None:
    return Address().page("/themes", side=theme.side)

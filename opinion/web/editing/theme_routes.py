"""Shaping the themes, and undoing any change."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import Body

from corpora.messages import Caution, Message
from opinion.answers.answer import Side
from opinion.model import Model
from opinion.pipeline.editing import edit_theme
from opinion.pipeline.teaching import shaping
from opinion.storage import model_folder
from opinion.themes.theme import Definition, Theme
from opinion.web.addresses import Address
from opinion.web.editing.editor import Writer
from opinion.web.editing.replies import Done, Field, TheWriter, done, new_router

Fields = Annotated[list[str], Body()]

router = new_router()


@router.post("/edit/rename")
def rename(writer: TheWriter, theme: Field, name: Field) -> Done:
    own = writer.theme(theme)
    name = shaping.checked_name(name)
    write = partial(edit_theme, theme=own.id, name=name)
    return done(_apply(writer, f"Renamed “{own.name}” to “{name}”", write))


@router.post("/edit/describe")
def describe(writer: TheWriter, theme: Field, description: Field, examples: Field = "") -> Done:
    own = writer.theme(theme)
    definition = Definition(description, tuple(examples.splitlines()))
    write = partial(shaping.describe, theme=own.id, definition=definition)
    return done(_apply(writer, f"Described “{own.name}”", write, defines=True))


@router.post("/edit/merge")
def merge(writer: TheWriter, theme: Field, into: Field) -> Done:
    own, other = writer.theme(theme), writer.theme(into)
    write = partial(edit_theme, theme=own.id, merge_into=other.id)
    return done(_apply(writer, f"Merged “{own.name}” into “{other.name}”", write), _page_of(other))


@router.post("/edit/split")
def split(writer: TheWriter, theme: Field, names: Fields, descriptions: Fields) -> Done:
    own = writer.theme(theme)
    parts = [part for part in zip(names, descriptions, strict=False) if "".join(part).strip()]
    write = partial(shaping.split, theme=own.id, parts=parts)
    return done(_apply(writer, f"Split “{own.name}”", write, defines=True), _list_of(own))


@router.post("/edit/regroup")
def regroup(writer: TheWriter, theme: Field, topic: Field) -> Done:
    own = writer.theme(theme)
    place = f"“{topic.strip()}”" if topic.strip() else "no topic"
    write = partial(shaping.regroup, theme=own.id, parent=topic)
    return done(_apply(writer, f"Put “{own.name}” under {place}", write))


@router.post("/edit/hide")
def hide(writer: TheWriter, theme: Field, stay: Annotated[bool, Body()] = False) -> Done:
    """A list can `stay` where it is, but the theme's own page is gone."""
    own = writer.theme(theme)
    write = partial(edit_theme, theme=own.id, hide=True)
    return done(_apply(writer, f"Hid “{own.name}”", write), None if stay else _list_of(own))


@router.post("/edit/show")
def show(writer: TheWriter, theme: Field) -> Done:
    own = writer.theme(theme)
    words = f"Separated “{own.name}”" if own.merged_into else f"Showed “{own.name}” again"
    return done(_apply(writer, words, partial(shaping.show, theme=own.id)))


@router.post("/edit/add")
def add(
    writer: TheWriter,
    side: Annotated[Side, Body()],
    name: Field,
    description: Field,
    examples: Field = "",
) -> Done:
    name = shaping.checked_name(name)
    definition = Definition(description, tuple(examples.splitlines()))
    write = partial(shaping.add, side=side, name=name, definition=definition)
    said = _apply(writer, f"Added “{name}”", write, defines=True)
    return done(said, _page_of(writer.theme(name, side)))


@router.post("/edit/undo")
def undo(writer: TheWriter, step: Field) -> Done:
    return done([Message("Undone: {}.", model_folder.undo(writer.folder, step))])


def _apply(
    writer: Writer, words: str, write: Callable[..., Model], defines: bool = False
) -> list[Message]:
    """Make the change, and say so. Cautions concern descriptions, so only `defines` shows them."""
    _, notices = writer.change(words, write)
    counts = [one for one in notices if one.kind == "counts_changed"]
    cautions = [one for one in notices if defines and isinstance(one, Caution)]
    return [Message("{}.", words), *counts, *cautions]


def _page_of(theme: Theme) -> str | None:
    return Address().page("/theme", id=theme.id)


def _list_of(theme: Theme) -> str | None:
    return Address().page("/themes", side=theme.side)

"""One change to the codebook at a time, as if the user had edited a printed one and adopted it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from corpora.errors import InputError
from corpora.layouts.codebook import NONE, SEPARATOR, CodebookRow, one_line, parts_of
from corpora.limits import ENTRIES, ENTRY_CHARACTERS, NAME_CHARACTERS
from corpora.messages import Notify
from corpora.reading.locations import StrPath
from opinion.answers.answer import Side
from opinion.model import Model
from opinion.pipeline.teaching.codebook import adopt
from opinion.pipeline.themes.learning import with_masked_examples
from opinion.themes.theme import Definition, Theme, ThemeList

_WHERE = "The themes"  # in place of a file and a line


def add(model: StrPath, side: Side, name: str, definition: Definition, notify: Notify) -> Model:
    return _with_rows(model, None, lambda _: [_new_row(name, side, definition)], notify)


def split(model: StrPath, theme: str, parts: Sequence[tuple[str, str]], notify: Notify) -> Model:
    """The parts, each a name and a description, take its place under its parent."""
    if len(parts) < 2:
        raise InputError("Name at least two parts.")

    def rows(whole: Theme) -> list[CodebookRow]:
        own = (_new_row(name, whole.side, Definition(words)) for name, words in parts)
        return [replace(row, parent=whole.aspect) for row in own]

    return _with_rows(model, theme, rows, notify)


def describe(model: StrPath, theme: str, definition: Definition, notify: Notify) -> Model:
    """From then on it is matched by these words, though it was discovered."""
    return _with_rows(model, theme, lambda one: [_defined(_row(one), definition)], notify)


def regroup(model: StrPath, theme: str, parent: str, notify: Notify) -> Model:
    """Under an aspect, which may be new. An empty name puts it under none."""
    name = checked_name(parent) if one_line(parent) else ""
    return _with_rows(model, theme, lambda one: [replace(_row(one), parent=name)], notify)


def show(model: StrPath, theme: str, notify: Notify) -> Model:
    """List a hidden or merged theme by itself again, under the name that it last had."""
    return _with_rows(model, theme, lambda one: [_row(one)], notify)


def checked_name(name: str) -> str:
    """As a codebook's file could hold it."""
    if (name := one_line(name)) in ("", NONE):
        raise InputError("Give it a name.")
    if SEPARATOR in name or len(name) > NAME_CHARACTERS:
        raise InputError("A name has up to {} characters, and no {}.", NAME_CHARACTERS, SEPARATOR)
    return name


def _defined(row: CodebookRow, definition: Definition) -> CodebookRow:
    examples = SEPARATOR.join(definition.examples)
    if max(len(definition.description), len(examples)) > ENTRY_CHARACTERS:
        template = "A description has up to {:,} characters, and so have the examples."
        raise InputError(template, ENTRY_CHARACTERS)
    row = replace(row, description=one_line(definition.description), examples=parts_of(examples))
    return with_masked_examples([row])[0]


def _with_rows(
    model: StrPath, theme: str | None, rows_for: Callable[..., list[CodebookRow]], notify: Notify
) -> Model:
    """`rows_for` is given that theme, and its rows stand in the place of the theme's own."""

    def codebook(listed: ThemeList) -> list[CodebookRow]:
        number = None if theme is None else listed.number(theme)
        rows = [_row(one) for at, one in listed.entries.items() if at != number]
        for row in rows_for(None if number is None else listed.all[number]):
            # Rows of one name would be merged. Only two families' themes may share one.
            is_listed = row.ids and number in listed.entries
            if not is_listed and any(_are_namesakes(row, other) for other in rows):
                raise InputError("Another theme is called {!r}.", row.name)
            rows.append(row)
        if len(rows) > max(ENTRIES, len(listed.entries)):
            raise InputError("A model has up to {} themes. Merge or hide some first.", ENTRIES)
        return rows

    return adopt(codebook, model, notify, whole=True)


def _are_namesakes(one: CodebookRow, other: CodebookRow) -> bool:
    return (one.name.casefold(), one.side) == (other.name.casefold(), other.side)


def _row(entry: Theme) -> CodebookRow:
    """One that changes nothing."""
    return CodebookRow(_WHERE, entry.name, entry.side, ids=(entry.id,))


def _new_row(name: str, side: str, definition: Definition) -> CodebookRow:
    return _defined(CodebookRow(_WHERE, checked_name(name), side), definition)

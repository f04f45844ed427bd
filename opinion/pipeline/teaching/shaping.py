"""One change to the codebook at a time, as if its print had been edited and adopted."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from corpora.errors import InputError
from corpora.layouts.codebook import NONE, SEPARATOR, Row, one_line
from corpora.limits import ENTRIES, ENTRY_CHARACTERS, NAME_CHARACTERS
from corpora.messages import Notify
from corpora.reading.locations import StrPath
from opinion.answers.answer import Side
from opinion.model import Model
from opinion.pipeline.teaching.codebook import adopt
from opinion.themes.theme import Theme, ThemeList

Described = tuple[str, str]  # a name, and what belongs to it

_WHERE = "The themes"  # in place of a file and a line


def add(model: StrPath, side: Side, described: Described, notify: Notify) -> Model:
    return _with_rows(model, None, lambda _: [_new_row(described, side)], notify)


def split(model: StrPath, theme: str, parts: Sequence[Described], notify: Notify) -> Model:
    """The parts take its place, under its parent."""
    if len(parts) < 2:
        raise InputError("Name at least two parts.")

    def rows(whole: Theme) -> list[Row]:
        return [replace(_new_row(part, whole.side), parent=whole.aspect) for part in parts]

    return _with_rows(model, theme, rows, notify)


def describe(model: StrPath, theme: str, description: str, notify: Notify) -> Model:
    """From then on it is matched by these words, though it was discovered."""
    words = _checked_description(description)
    return _with_rows(model, theme, lambda one: [replace(_row(one), description=words)], notify)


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


def _checked_description(description: str) -> str:
    if len(description) > ENTRY_CHARACTERS:
        raise InputError("A description has up to {:,} characters.", ENTRY_CHARACTERS)
    return one_line(description)


def _with_rows(
    model: StrPath, theme: str | None, rows_for: Callable[..., list[Row]], notify: Notify
) -> Model:
    """`rows_for` is given that theme, and its rows stand in the place of the theme's own."""

    def codebook(listed: ThemeList) -> list[Row]:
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


def _are_namesakes(one: Row, other: Row) -> bool:
    return (one.name.casefold(), one.side) == (other.name.casefold(), other.side)


def _row(entry: Theme) -> Row:
    """One that changes nothing."""
    return Row(_WHERE, entry.name, entry.side, ids=(entry.id,))


def _new_row(described: Described, side: str) -> Row:
    name, description = described
    return Row(_WHERE, checked_name(name), side, _checked_description(description))

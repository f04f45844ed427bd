"""A recommender's tables, found among files or DataFrames by their names or else their columns."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
from more_itertools import peekable

from corpora.cells.values import fold
from corpora.errors import InputError, unknown
from corpora.layouts.layout import Layout, has_no_names
from corpora.messages import and_more, column_for
from corpora.reading.grids import Fit
from corpora.reading.locations import TABLE_SUFFIXES, split_name
from corpora.reading.nesting import flattened
from corpora.reading.sources import Reading
from corpora.reading.tables import Source, listed, read_chunks, source_name
from corpora.schemas.review_columns import Chosen, column_list

Named: TypeAlias = Mapping[str, Source]  # by the names of their tables
Data: TypeAlias = Source | Named | Sequence[Source | Named]
Tables: TypeAlias = Mapping[str, pd.DataFrame]
Chunks: TypeAlias = "peekable[pd.DataFrame]"

IGNORED_SHOWN = 15  # columns or files, in a message
_NUMBERED = re.compile(r"(?:column_)?\d{1,3}")  # a longer number is a name, such as a year


@dataclass(frozen=True)
class _Offer:
    source: Source
    stem: str
    in_folder: bool  # so it may be something else altogether


@dataclass(frozen=True)
class Found:
    tables: dict[str, pd.DataFrame]  # by the names of their layouts
    files: list[dict[str, Any]]  # the `attrs` of each that was read
    unread: list[str]  # the other tables of a folder
    settled: Chosen  # by name, the main table's columns that were guessed or given by position

    @property
    def date_order(self) -> str | None:
        """The last that was given, or that a file showed."""
        return next(filter(None, (file.get("date_order") for file in self.files[::-1])), None)

    def mappings(self) -> Iterator[str]:
        """For each file, the roles of its columns and those that were ignored."""
        for file in self.files:
            pairs = file["columns"].items()
            read = ", ".join(r if fold(r) == fold(name) else f"{r}={name}" for r, name in pairs)
            line = file["source"]
            if file["guessed"]:
                line += " has no header, so its columns are read by what they hold"
            line += f": {read}."
            if ignored := file["ignored"]:
                more = and_more(len(ignored), IGNORED_SHOWN)
                line += f" Ignored: {listed(ignored[:IGNORED_SHOWN])}{more}."
            yield line
        if self.unread:
            yield f"Not read: {', '.join(self.unread[:IGNORED_SHOWN])}. To read a file, name it."


def read_tables(
    data: Data,
    layouts: Sequence[Layout],
    reading: Reading,
    chosen: Chosen | None = None,
    before: Chosen | None = None,
) -> Found:
    """A table goes to the first of the `layouts` that it fits. `before` has earlier choices."""
    chosen = chosen or {}
    for role in chosen:
        if not any(one.chosen_columns({role: ""}) for one in layouts):
            raise unknown("column role", role, (name for one in layouts for name in one.roles))
    usual = {**(before or {}), **chosen}
    offers = list(_offers(data))
    matched: Iterable[tuple[Layout, Chunks]] = _matched(offers, layouts, usual, reading)
    reserved: set[str] = set()
    positions: Chosen = {}
    if _numbered(usual):  # what a number means depends on the names in all the tables
        matched = list(matched)
        heads = [(layout, chunks.peek()) for layout, chunks in matched]
        reserved = _reserved(usual, chosen, layouts[0], heads)
        by_name = {role for head in heads for role in _named_by_number(usual, *head, reserved)}
        positions = {role: given for role, given in chosen.items() if role not in by_name}
    parts = defaultdict(list)
    placed: dict[str, str | Sequence[str]] = {}
    guessed: dict[str, str] = {}
    for layout, chunks in matched:
        main = layout is layouts[0]
        if main:
            own = {**usual, **_placed(positions, chunks.peek())}
        else:
            own = _by_name(usual) | _named_by_number(usual, layout, chunks.peek(), reserved)
        parts[layout.name].append(table := layout.read(chunks, own, reading))
        if main:
            placed |= {role: own[role] for role in own if own[role] != usual[role]}
            guessed |= table.attrs["columns"] if table.attrs["guessed"] else {}
    files = [table.attrs for own in parts.values() for table in own]
    read = [file["source"] for file in files]
    names = [source_name(offer.source) for offer in offers if offer.in_folder]
    unread = [name for name in names if not any(source.startswith(name) for source in read)]
    used = {fold(name) for file in files for name in file["columns"].values()}
    for role, given in ((role, placed.get(role, chosen[role])) for role in chosen):
        if files and (absent := [name for name in column_list(given) if fold(name) not in used]):
            raise InputError("No table has a column for {}.", column_for(role, absent[0]))
    tables = {one.name: reduce(one.joined, parts[one.name]) for one in layouts if one.name in parts}
    return Found(tables, files, unread, guessed | placed)


def require(tables: Tables, layout: Layout) -> pd.DataFrame:
    if layout.name not in tables:
        template = "There is no {}.csv, nor another table with {}. To name a column, use {}."
        needed = list(layout.required)
        raise InputError(template, layout.name, needed, column_for(needed[0]))
    return tables[layout.name]


def _placed(chosen: Chosen, chunk: pd.DataFrame) -> Chosen:
    """The name of each column that is chosen by its position, unless the number is a name there."""
    at = {str(position): name for position, name in enumerate(chunk.columns, 1)}
    at = {position: name for position, name in at.items() if position not in chunk}
    return {role: at[own] for role in chosen for own in column_list(chosen[role]) if own in at}


def _numbered(chosen: Chosen) -> Chosen:
    """The choices such as `2` and `column_2`, which may be positions in the main table."""
    return {
        role: given
        for role, given in chosen.items()
        if any(map(_NUMBERED.fullmatch, column_list(given)))
    }


def _by_name(chosen: Chosen) -> dict[str, str | Sequence[str]]:
    """The choices that can only be names."""
    from_pandas = any("0" in column_list(given) for given in chosen.values())
    numbered = {} if from_pandas else _numbered(chosen)
    return {role: given for role, given in chosen.items() if role not in numbered}


def _named_by_number(
    chosen: Chosen, layout: Layout, chunk: pd.DataFrame, reserved: Collection[str]
) -> dict[str, str | Sequence[str]]:
    """The numbered choices for a layout's roles that are the very names of this table's columns."""
    return {
        role: given
        for role, given in _numbered(chosen).items()
        if layout.chosen_columns({role: given})
        and _has(chunk, given)
        and not (role in reserved and has_no_names(chunk))
    }


def _reserved(
    usual: Chosen, chosen: Chosen, main: Layout, heads: Sequence[tuple[Layout, pd.DataFrame]]
) -> set[str]:
    """The choices that are the main table's, though any table without a header has a `column_2`.

    An update may bring no main table, so the remembered choices of its ids are among them.
    """
    reserved = set()
    for role, given in usual.items():
        own = main.chosen_columns({role: given})
        is_there = any(layout is main and _has(chunk, given) for layout, chunk in heads)
        is_remembered_id = role not in chosen and own.keys() <= {*main.required}
        if own and (is_there or is_remembered_id):
            reserved.add(role)
    return reserved


def _has(chunk: pd.DataFrame, given: str | Sequence[str]) -> bool:
    return all(name in chunk for name in column_list(given))


def _offers(data: Data) -> Iterator[_Offer]:
    if isinstance(data, Mapping):
        yield from (_Offer(source, name, True) for name, source in data.items())
    elif isinstance(data, pd.DataFrame):
        yield _Offer(data, "", False)
    elif not isinstance(data, str | os.PathLike):
        yield from (offer for source in data for offer in _offers(source))
    elif not Path(data).is_dir():
        yield _Offer(data, "", False)
    else:
        for path in sorted(Path(data).iterdir()):
            stem, suffix = split_name(path.name)
            if suffix in TABLE_SUFFIXES and not stem.startswith((".", "~$")):
                yield _Offer(path, stem, True)


def _matched(
    offers: list[_Offer], layouts: Sequence[Layout], chosen: Chosen, reading: Reading
) -> Iterator[tuple[Layout, Chunks]]:
    """Each table with its layout: first by the names of the files, and then by their columns."""
    given = chosen
    chosen = _by_name(given)
    by_position = chosen != given

    def opened(offer: _Offer, among: Sequence[Layout]) -> Chunks:
        def judge(names: Sequence[str]) -> Fit:
            return max(layout.fit(names, chosen) for layout in among)

        # Without a header or a telling name, a file in a folder could be anything.
        meant = len(among) == 1 or not offer.in_folder
        needs_header = not (meant and (by_position or any(layout.guess for layout in among)))
        chunks = read_chunks(offer.source, judge, reading, needs_header=needs_header)
        return peekable(map(flattened, chunks))

    named = {layout.name: _named(layout, offers) for layout in layouts}
    yield from ((one, opened(offer, [one])) for one in layouts if (offer := named[one.name]))
    recognisable = [layout for layout in layouts if layout.by_columns]
    taken: dict[str, _Offer] = {}
    for offer in (one for one in offers if all(one is not own for own in named.values())):
        if offer.in_folder and all(named[layout.name] for layout in recognisable):
            continue
        chunks = opened(offer, recognisable)
        try:
            first = chunks.peek()
        except InputError:
            if offer.in_folder:
                continue
            raise
        fits = {
            one.name: one.suits(first, chosen | _named_by_number(given, one, first, reserved=given))
            for one in recognisable
        }
        layout = max(recognisable, key=lambda one: fits[one.name])
        if offer.in_folder:
            if named[layout.name] or fits[layout.name] < Fit.FULLY:
                continue
            _refuse_both(taken.setdefault(layout.name, offer), offer)
        yield layout, chunks


def _named(layout: Layout, offers: list[_Offer]) -> _Offer | None:
    for stem in map(fold, [layout.name, *layout.stems.split()]):
        if found := [offer for offer in offers if fold(offer.stem) == stem]:
            _refuse_both(found[0], found[-1])
            return found[0]
    return None


def _refuse_both(first: _Offer, second: _Offer) -> None:
    if first is not second:
        names = (source_name(offer.source) for offer in (first, second))
        raise InputError("{} and {} could both be meant. Name the files to read.", *names)

"""A recommender's tables, found among files or DataFrames by their names or else their columns."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
from more_itertools import peekable

from corpora.cells.values import fold
from corpora.errors import InputError, unknown
from corpora.layouts.layout import Layout
from corpora.messages import column_for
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

IGNORED_SHOWN = 15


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

    def mappings(self) -> Iterator[str]:
        """For each file, the roles of its columns and those that were ignored."""
        for file in self.files:
            pairs = file["columns"].items()
            read = ", ".join(r if fold(r) == fold(name) else f"{r}={name}" for r, name in pairs)
            shown, more = file["ignored"][:IGNORED_SHOWN], len(file["ignored"]) - IGNORED_SHOWN
            ignored = f" Ignored: {listed(shown)}{f' and {more} more' * (more > 0)}." * bool(shown)
            yield f"{file['source']}: {read}.{ignored}"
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
    usual, parts = {**(before or {}), **chosen}, defaultdict(list)
    offers = list(_offers(data))
    for layout, chunks in _matched(offers, layouts, usual, reading):
        parts[layout.name].append(layout.read(chunks, usual, reading))
    files = [table.attrs for own in parts.values() for table in own]
    read = [file["source"] for file in files]
    names = [source_name(offer.source) for offer in offers if offer.in_folder]
    unread = [name for name in names if not any(source.startswith(name) for source in read)]
    used = {fold(name) for file in files for name in file["columns"].values()}
    for role, given in chosen.items():
        if files and (absent := [name for name in column_list(given) if fold(name) not in used]):
            raise InputError("No table has a column for {}.", column_for(role, absent[0]))
    tables = {one.name: reduce(one.joined, parts[one.name]) for one in layouts if one.name in parts}
    return Found(tables, files, unread)


def require(tables: Tables, layout: Layout) -> pd.DataFrame:
    if layout.name not in tables:
        template = "There is no {}.csv, nor another table with {}. To name a column, use {}."
        needed = list(layout.required)
        raise InputError(template, layout.name, needed, column_for(needed[0]))
    return tables[layout.name]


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
    def opened(offer: _Offer, among: Sequence[Layout]) -> Chunks:
        def judge(names: Sequence[str]) -> Fit:
            return max(layout.fit(names, chosen) for layout in among)

        return peekable(map(flattened, read_chunks(offer.source, judge, reading)))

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
        layout = max(recognisable, key=lambda one: one.suits(first, chosen))
        if offer.in_folder:
            if named[layout.name] or layout.suits(first, chosen) < Fit.FULLY:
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

"""What every recommender has: `fit`, `recommend`, `evaluate`, `save`, `load` and `update`."""

import json
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import asdict, dataclass, field, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, ParamSpec, Self

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from corpora.cells.values import as_id
from corpora.errors import InputError, check_top
from corpora.layouts.feedback import Meanings
from corpora.layouts.layout import Layout
from corpora.layouts.table_sets import Data, Found, Tables, read_tables
from corpora.reading.folders import SAMPLES
from corpora.reading.locations import StrPath
from corpora.reading.sources import Reading
from corpora.schemas.review_columns import Chosen
from opinion.answers.answer import Answer
from opinion.answers.text_fields import flat
from opinion.arrays import Array
from opinion.storage.model_folder import Store, drafting
from opinion.text.masking import without_emails
from opinion.text.names import word_list
from recsys.reasons import TEXT_FIELDS, Reason
from recsys.stored import storage
from recsys.stored.addresses import Spellings, respelled, without_addresses
from recsys.stored.forgetting import keys_in, rows_in, turned_away, user_keys, without_users
from recsys.stored.replacing import check_losses, forgotten_in
from recsys.stored.storage import Saved, State

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Query = ParamSpec("Query")
Texts = str | Sequence[str]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RecommenderSettings:
    """What the user chose. It is saved with the recommender, and its updates follow it."""

    method: str = "default"
    columns: Chosen = field(default_factory=dict)
    good: Sequence[str] = ()
    bad: Sequence[str] = ()
    scale: str | None = None
    min_count: float = 0  # for cities
    semantic: bool = False
    date_order: str | None = None
    forgotten: Sequence[str] = ()  # the keys of the users who were removed

    @property
    def meanings(self) -> Meanings:
        return Meanings(self.good, self.bad, self.scale)

    def after(self, found: Found) -> Self:
        """With how these tables were read, so that the next are read alike."""
        columns = {**self.columns, **found.settled}
        return replace(self, columns=columns, date_order=found.date_order or self.date_order)

    def forgetting(self, keys: Iterable[str]) -> Self:
        return replace(self, forgotten=sorted({*self.forgotten, *keys}))

    def judging(self, good: Texts, bad: Texts, scale: str | None) -> Self:
        """With these meanings, which prevail over the earlier ones."""
        good, bad = word_list(good), word_list(bad)
        return replace(
            self,
            good=[*(name for name in self.good if name not in (*good, *bad)), *good],
            bad=[*(name for name in self.bad if name not in (*good, *bad)), *bad],
            scale=scale or self.scale,
        )


class Recommender(ABC):
    """Plain fitted state: the tables that it was given, and what it learned from them.

    Nothing in it changes after `fit` or `load`, so threads can share it.
    """

    command: ClassVar[str]
    item: ClassVar[str]  # the column that names what is recommended
    layouts: ClassVar[Sequence[Layout]]
    sample: ClassVar[str]  # among the bundled ones
    methods: ClassVar[tuple[str, ...]] = ("default", "classic")
    recommend: Callable[..., pd.DataFrame]  # each has `as_table(answer)`

    def __init__(
        self, tables: Tables, settings: RecommenderSettings, learned: State | None = None
    ) -> None:
        """It is fitted now, unless what it `learned` is given."""
        if settings.method not in self.methods:
            raise InputError("The method is one of {}, not {!r}.", [*self.methods], settings.method)
        self.spellings: Spellings = {}  # of hashed ids. They are never saved.
        if learned is None:
            tables, self.spellings = without_addresses(tables, self.layouts)
        self.tables = tables
        self.settings = settings
        self.method = settings.method
        self.paths: list[Path] = []  # the files that it came from
        self._prepare(learned)
        if learned is None:
            # Most of the work is many small products, between which idle threads would spin.
            with threadpool_limits(1):
                learned = self._learn()
        self.learned = learned

    @classmethod
    def fit(
        cls,
        data: Data | None = None,
        *,
        method: str = "default",
        columns: Chosen | None = None,
        good: Texts = (),
        bad: Texts = (),
        scale: str | None = None,
        reading: Reading = Reading(),
        over: StrPath | None = None,
    ) -> Self:
        """Learn from files or DataFrames or, given none, from the bundled sample.

        If saving the result `over` that folder would be refused, so is this, before it learns.
        """
        settings = RecommenderSettings(method, columns or {}).judging(good, bad, scale)
        return cls._fitted(cls._read(data, settings.columns, reading), settings, over)

    def save(self, folder: StrPath, *, replace: bool = False) -> None:
        """Only with `replace` may much of the folder's recommender be lost. Its removals stand."""
        kind = storage.kind(self.command)
        with drafting(folder, kind) as draft:
            losses = check_losses(folder, kind, self.layouts, self.tables, replace)
            self._private(forgotten_in(folder))._commit(draft)
        for notice in losses:
            notice.log(log)

    @classmethod
    def load(cls, folder: StrPath) -> Self:
        store = Store(folder, storage.kind(cls.command))
        settings = RecommenderSettings(**store.manifest["settings"])
        loaded = cls(Saved(store, storage.GIVEN), settings, Saved(store, storage.LEARNED))
        loaded.paths = store.paths
        return loaded

    @classmethod
    def update(
        cls,
        data: Data,
        folder: StrPath,
        *,
        columns: Chosen | None = None,
        good: Texts = (),
        bad: Texts = (),
        scale: str | None = None,
        reading: Reading = Reading(),
    ) -> Self:
        """Add rows to a saved recommender, fit it again on all of them, and save it."""
        with drafting(folder, storage.kind(cls.command)) as draft:
            old = cls.load(folder)
            reading = replace(reading, earlier_date_order=old.settings.date_order)
            found = cls._read(data, columns or {}, reading, old.settings.columns)
            tables = old._joined(found.tables)
            settings = replace(old.settings, columns={**old.settings.columns, **(columns or {})})
            updated = cls(tables, settings.after(found).judging(good, bad, scale))
            updated._commit(draft)
        return updated

    @classmethod
    def remove(cls, users: Texts, folder: StrPath) -> Self:
        """Erase users from a saved recommender, and fit it again. No update brings them back."""
        names = [as_id(one) for one in ([users] if np.isscalar(users) else users)]
        with drafting(folder, storage.kind(cls.command)) as draft:
            old = cls.load(folder)
            keys = user_keys(names)
            known = keys_in(old.tables).union(old.settings.forgotten)
            for name, key in zip(names, keys, strict=True):
                if key not in known:
                    raise InputError("{} has no user {!r}, so nothing was removed.", folder, name)
            left = cls(without_users(old.tables, keys), old.settings.forgetting(keys))
            left._commit(draft)
        rows = rows_in(old.tables) - rows_in(left.tables)
        log.info("Users removed: %s. Their rows: %s.", f"{len({*keys}):,}", f"{rows:,}")
        return left

    @abstractmethod
    def answer(self, *query: Any, **details: Any) -> Answer:
        """The `top` rows of `rank`, the item, `score`, `reasons` and `fallback`. Never padded."""

    @abstractmethod
    def evaluate(self) -> pd.DataFrame:
        """One row per `method`, the default beside its baselines, on a split of the data."""

    def _prepare(self, learned: State | None) -> None:  # noqa: B027
        """Derive what is quick to derive. With nothing `learned` yet, say what the tables hold."""

    @abstractmethod
    def _learn(self) -> State:
        """All that takes long."""

    @classmethod
    def _read(
        cls, data: Data | None, columns: Chosen, reading: Reading, before: Chosen | None = None
    ) -> Found:
        if data is None:
            return read_tables(SAMPLES / cls.sample, cls.layouts, Reading(), columns)
        found = read_tables(data, cls.layouts, reading, columns, before)
        for mapping in found.mappings():
            log.info("%s", mapping)
        if not found.tables:
            needed = " and ".join(cls.layouts[0].required)
            raise InputError("No table with {} was found there. Name the files to read.", needed)
        return found

    @classmethod
    def _fitted(cls, found: Found, settings: RecommenderSettings, over: StrPath | None) -> Self:
        if over is not None:
            check_losses(over, storage.kind(cls.command), cls.layouts, found.tables)
            settings = settings.forgetting(forgotten_in(over))
        fitted = cls(turned_away(found.tables, settings.forgotten), settings.after(found))
        fitted.paths = [Path(file["source"]) for file in found.files]
        return fitted

    def _joined(self, given: Tables) -> Tables:
        """Its tables with the given rows that they lack, but for those of removed users."""
        held = {one.name: self._known(one.name) for one in self.layouts if one.name in given}
        known = {**self.tables, **{name: own for name, own in held.items() if own is not None}}
        tables = dict(without_addresses(known, self.layouts)[0])
        new = turned_away(without_addresses(given, self.layouts)[0], self.settings.forgotten)
        for layout in self.layouts:
            if (rows := new.get(layout.name)) is None:
                continue
            before = tables.get(layout.name, rows[:0])
            tables[layout.name] = layout.joined(before, rows)
            added = len(tables[layout.name]) - len(before)
            template = "Rows of %s: %s, of which %s are new."
            log.info(template, layout.name, f"{len(rows):,}", f"{added:,}")
        return tables

    def _known(self, table: str) -> pd.DataFrame | None:
        """What an update of this table adds to."""
        return self.tables.get(table)

    def _private(self, forgotten: Sequence[str]) -> Self:
        """A copy without these users or, if it is of format 1, addresses. It may need a new fit."""
        tables = self.tables
        settings = self.settings.forgetting(forgotten)
        if isinstance(tables, Saved):
            tables, _ = without_addresses(tables, self.layouts)
        tables = turned_away(tables, forgotten)
        if any(tables[name] is not self.tables[name] for name in tables):
            return type(self)(tables, settings)
        private = copy(self)
        private.settings = settings
        return private

    def _commit(self, draft: Path) -> None:
        kind = storage.kind(self.command)
        # Column names are masked too, since a row of data may have been taken for a header.
        text = json.dumps(asdict(self.settings), ensure_ascii=False)
        (settings,) = without_emails(pd.Series([text]))
        storage.commit(draft, kind, json.loads(settings), self.tables, self.learned)

    def _result(
        self,
        items: Any,
        scores: Array,
        reasons: Sequence[list[Reason]],
        fallback: Any,
        details: Mapping[str, Any] | None = None,
    ) -> pd.DataFrame:
        columns = {"rank": np.arange(1, len(scores) + 1), self.item: pd.array(items, "str")}
        last = {
            "reasons": pd.Series(reasons, dtype=object),
            "fallback": np.broadcast_to(fallback, len(scores)).astype(bool),
        }
        table = pd.DataFrame(columns | {"score": scores} | dict(details or {}) | last)
        return respelled(table, self.spellings)


def as_table(answer: Callable[Query, Answer]) -> Callable[Query, pd.DataFrame]:
    """The `recommend` of an `answer`, with the same parameters."""

    @wraps(answer, assigned=())
    def recommend(*query: Query.args, **details: Query.kwargs) -> pd.DataFrame:
        """`answer` as a flat table, with `why` for the reasons. The notices go to the log."""
        return flat(answer(*query, **details).announced(log), TEXT_FIELDS)

    return recommend


def ids_in(given: Any, is_id: Callable[[str], object]) -> list[str]:
    """From one entry or several. Each is an id if there is one such, and otherwise a list."""
    ids: list[str] = []
    for entry in map(as_id, [given] if np.isscalar(given) else given):
        ids += [entry] if is_id(entry) else word_list(entry.replace("|", ","))
    return ids


def best(scores: Array, top: int) -> Array:
    """Positions of the highest scores. Ties go to the earlier; -inf marks what may not be shown."""
    floor = np.partition(scores, -top)[-top] if check_top(top) < len(scores) else -np.inf
    chosen = np.flatnonzero((scores >= floor) & (scores > -np.inf))
    return chosen[np.argsort(-scores[chosen], kind="stable")][:top]


def normalise_rows(rows: "csr_array", norm: int = 2) -> "csr_array":
    """As scikit-learn's `normalize`, which takes a second to import. No value may be negative."""
    lengths = rows.power(norm).sum(axis=1) ** (1 / norm)
    each = np.repeat(np.where(lengths > 0, lengths, 1), np.diff(rows.indptr))
    return type(rows)((rows.data / each, rows.indices, rows.indptr), rows.shape)

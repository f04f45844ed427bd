"""A kind of table: its roles, the column names that stand for them, and how it is read."""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import pandas as pd

from corpora.cells.values import as_text, fold, refuse
from corpora.errors import InputError
from corpora.layouts.known_events import same_events
from corpora.messages import column_for
from corpora.reading.grids import Fit
from corpora.reading.headers import unnamed
from corpora.reading.nesting import flattened
from corpora.reading.sources import Reading
from corpora.reading.tables import Source, find_columns, listed, read_chunks, text_for
from corpora.schemas.column_names import parts_of
from corpora.schemas.review_columns import Chosen, column_list

# An id of one of these is not an item's.
_OCCASIONS = """order session review transaction event invoice basket cart visit row log rating
    store category interaction request device campaign brand seller user customer"""

REPEATED = 0.5  # of its ids, past which a table is a log

log = logging.getLogger(__name__)


def ids_of(subjects: str) -> str:
    """The usual names for an id of each subject, such as `movie_id`, then the subjects alone."""
    endings = "id", "uuid", "key", "code", "no", "number", ""
    return " ".join(subject + ending for ending, subject in product(endings, subjects.split()))


def names_of(subjects: str) -> str:
    """The usual names for the name of each subject, such as `movie_title`."""
    return " ".join(map("".join, product(subjects.split(), ("name", "title"))))


@dataclass(frozen=True)
class Layout:
    """Case, spaces and punctuation don't count in any of its names."""

    name: str
    roles: Mapping[str, str]  # each with its other names, best first
    required: Sequence[str]
    # From text, with a column for every role.
    parse: Callable[[pd.DataFrame, Reading], pd.DataFrame] = lambda table, _: table
    key: Sequence[str] = ()  # the roles that name a row. A log has none.
    details: Sequence[str] = ()  # the roles of a log in which two rows of one event may differ
    amount: str = ""  # the role that says how many events a row sums up
    stems: str = ""  # other names of its file
    by_columns: bool = True  # whether a file of any name may be taken for it
    any_id: str = ""  # the role of the one column left that is an id, such as `beer_id`
    reshape: Callable[[pd.DataFrame], pd.DataFrame] | None = None  # each chunk, before all else
    by_names_only: bool = False  # whether no option can name its columns, and none gives way
    # For a table without a header: the roles of its columns, beside some that are taken.
    guess: Callable[[pd.DataFrame, Collection[str]], dict[str, str]] | None = None

    def chosen_columns(self, chosen: Chosen) -> dict[str, list[str]]:
        """The choices for its roles. A role may go by any of its names: `ad_id` is `item_id`."""
        roles = {fold(n): role for role, names in self.roles.items() for n in names.split()}
        roles |= {fold(role): role for role in self.roles}
        return {
            roles[fold(role)]: column_list(chosen[role]) for role in chosen if fold(role) in roles
        }

    def recognise(self, names: Iterable[str], chosen: Chosen) -> dict[str, str]:
        """The column of each role that has one: the user's choices, then our own."""
        free = list(names)
        found: dict[str, str] = {}
        own = self.chosen_columns(chosen)

        def take(role: str, wanted: Sequence[str]) -> None:
            if role not in found and (columns := find_columns(free, wanted)):
                found[role] = columns[0]
                free.remove(columns[0])

        for role, wanted in own.items():
            take(role, wanted)
        left_open = [role for role in self.roles if own.get(role, True)]
        for role in left_open:
            take(role, [role, *self.roles[role].split()])
        if self.any_id in left_open and len(ids := list(filter(_names_an_item, free))) == 1:
            take(self.any_id, ids)
        return {role: found[role] for role in self.roles if role in found}

    def fit(self, names: Sequence[str], chosen: Chosen) -> Fit:
        found = self.recognise(names, chosen)
        if found.keys() >= {*self.required}:
            return Fit.FULLY
        return Fit.PARTLY if len(found) > 1 else Fit.NONE

    def suits(self, chunk: pd.DataFrame, chosen: Chosen) -> Fit:
        """As `fit`, but a list of things says something of each, and seldom repeats one."""
        chosen = self._with_guesses(chunk, chosen)
        found = self.recognise(chunk.columns, chosen)
        key = chunk[[found[role] for role in self.key if role in found]].astype("str")
        if self.key and (len(found) <= key.shape[1] or key.duplicated().mean() > REPEATED):
            return Fit.NONE
        named = [name for names in chosen.values() for name in column_list(names)]
        if self.key and {*find_columns(chunk.columns, named)} - {*found.values()}:
            return Fit.NONE  # the user has named a column of it that this has no use for
        return self.fit(list(chunk.columns), chosen)

    def roles_in(self, chunk: pd.DataFrame, chosen: Chosen) -> dict[str, str]:
        """As `recognise`, but a column that is mostly empty so far gives way to a fuller one."""
        if self.by_names_only:
            return self.recognise(chunk.columns, chosen)
        chosen = self._with_guesses(chunk, chosen)
        filled = {name: (as_text(chunk[name].dropna()) != "").sum() for name in chunk}
        every = found = self.recognise(chunk.columns, chosen)
        for least in (0, len(chunk) / 2):  # any cell filled, and then most
            better = self.recognise([name for name in chunk if filled[name] > least], chosen)
            found = {r: name for r, name in found.items() if name not in better.values()} | better
        found |= {role: every[role] for role in self.chosen_columns(chosen) if role in every}
        return {role: found[role] for role in self.roles if role in found}

    def load(self, source: Source, reading: Reading) -> pd.DataFrame:
        """`read`, for a source that can only be this table."""
        chunks = read_chunks(source, partial(self.fit, chosen={}), reading)
        return self.read(map(flattened, chunks), {}, reading)

    def read(
        self, chunks: Iterable[pd.DataFrame], chosen: Chosen, reading: Reading
    ) -> pd.DataFrame:
        """The table by its roles.

        `attrs` has its `source`, its `columns`, those `ignored`, and whether they were `guessed`.
        """
        parts: list[pd.DataFrame] = []
        for chunk in map(self.reshape, chunks) if self.reshape else chunks:
            if not parts:
                source = chunk.attrs["source"]
                found = self.roles_in(chunk, chosen)
                self._require(found, chunk)
                guessed = bool(self.guess) and has_no_names(chunk)
                ignored = [name for name in chunk if name not in found.values()]
            cells = chunk.reindex(columns=list(found.values()))
            parts.append(pd.DataFrame({role: _cells(cells[found[role]], role) for role in found}))
        table = pd.concat(parts)
        parts.clear()
        empty = pd.Series("", table.index, "str")  # one column, which all absent roles share
        table = pd.DataFrame({role: table.get(role, empty) for role in self.roles}, copy=False)
        origin = {"source": source, "columns": found, "ignored": ignored, "guessed": guessed}
        table.attrs = origin
        table = self.parse(table, reading)
        table.attrs = table.attrs | origin
        return table

    def joined(self, old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
        """With the rows that `old` lacks. In one that it has, the new filled cells prevail."""
        old = old.assign(**{role: "" for role in new if role not in old})  # an earlier release's
        both = pd.concat([old, new], ignore_index=True)
        if self.key:
            keys = both[list(self.key)]
        else:
            pairs = self._same_events(old, new)
            first, again = pairs["old"].to_numpy(), pairs["new"].to_numpy() + len(old)
            keys = pd.DataFrame({"event": both.index})
            keys.loc[again, "event"] = first
            if "time" in both:  # a re-export's clock doesn't prevail, unless it adds the hours
                kept = ~pairs["finer"].to_numpy() & both["time"].notna().to_numpy()[first]
                both.loc[again[kept], "time"] = both["time"].array[first[kept]]
        twice = keys.duplicated(keep=False)
        same = keys[twice].groupby(list(keys)).ngroup()
        latest = both[twice].replace("", None).groupby(same).transform("last")
        blanks = dict.fromkeys(both.select_dtypes("str"), "")
        both.loc[twice] = latest.fillna(blanks).astype(both.dtypes)
        return both[~keys.duplicated()].reset_index(drop=True)

    def lost(self, old: pd.DataFrame, new: pd.DataFrame) -> tuple[float, float]:
        """How much of `old` is not in `new`, and how much there is: in rows, or in its `amount`."""
        if self.amount:
            named = [role for role in self.required if role != self.amount]
            before, after = (t.groupby(named)[self.amount].sum() for t in (old, new))
            return float(before.sub(after, fill_value=0).clip(lower=0).sum()), float(before.sum())
        if self.key:
            kept = old[list(self.key)].merge(new[list(self.key)].drop_duplicates())
        else:
            kept = self._same_events(old, new, replacing=True)
        return len(old) - len(kept), len(old)

    def _with_guesses(self, chunk: pd.DataFrame, chosen: Chosen) -> Chosen:
        if self.guess is None or not has_no_names(chunk):
            return chosen
        taken = self.recognise(chunk.columns, chosen)
        left_out = [role for role, names in self.chosen_columns(chosen).items() if not names]
        rest = chunk.drop(columns=list(taken.values()))
        return {**chosen, **self.guess(rest, [*taken, *left_out])}

    def _same_events(
        self, old: pd.DataFrame, new: pd.DataFrame, replacing: bool = False
    ) -> pd.DataFrame:
        details = list(self.details)
        return same_events(old.drop(columns=details), new.drop(columns=details), replacing)

    def _require(self, found: Mapping[str, str], chunk: pd.DataFrame) -> None:
        if role := next((role for role in self.required if role not in found), None):
            source, has = chunk.attrs["source"], listed(chunk.columns)
            if self.by_names_only:
                raise InputError("{} has no {!r} column. It has: {}.", source, role, has)
            template = "{} has no {!r} column. Name it with {}. It has: {}."
            raise InputError(template, source, role, column_for(role), has)


def has_no_names(table: pd.DataFrame) -> bool:
    """Whether its columns go by their positions, as our reader or pandas writes those."""
    width = len(table.columns)
    return list(table) in (unnamed(width), list(map(str, range(width))))


def filled_in(table: pd.DataFrame, *roles: str) -> pd.DataFrame:
    """The table, if every row has a value for each of these."""
    for role in roles:
        if (empty := table[role] == "").any():
            template = "{}, line {}: {} is empty."
            raise InputError(template, table.attrs["source"], empty.idxmax(), role)
    return table


def with_ids(table: pd.DataFrame, *roles: str) -> pd.DataFrame:
    """Without the rows in which one of these is empty, as a guest's id is in a shop's log."""
    for role in roles:
        if (empty := table[role] == "").any():
            source = table.attrs["source"]
            if empty.all():
                raise InputError("{}: {} is empty in every row.", source, role)
            template = "%s: rows without a %s, set aside: %s, such as line %d."
            log.warning(template, source, role, f"{empty.sum():,}", empty.idxmax())
            table = table[~empty]
    return table


def listed_once(table: pd.DataFrame, role: str, things: str) -> pd.DataFrame:
    """A list of things, with one row for each id."""
    table = with_ids(table, role).drop_duplicates()
    refuse(table, role, table[role].duplicated(), "is listed twice, differently.")
    if table.empty:
        raise InputError("{} lists no {}.", table.attrs["source"], things)
    return table


def _cells(cells: pd.Series, role: str) -> pd.Series:
    if role == "time" and pd.api.types.is_datetime64_any_dtype(cells):
        return cells
    return text_for(role, cells)


def _names_an_item(column: str) -> bool:
    *subject, last = parts_of(column) or [""]
    return last == "id" and bool(subject) and {*subject}.isdisjoint(_OCCASIONS.split())

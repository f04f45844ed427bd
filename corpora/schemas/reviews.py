"""Review exports and product lists, in the columns that the engine works with."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from corpora.cells.dates import DateReader
from corpora.cells.ratings import RatingReader, in_stars
from corpora.cells.values import as_text, numbers, refuse
from corpora.errors import InputError
from corpora.limits import REVIEW_CHARACTERS
from corpora.messages import Notice, Parameter, column_for
from corpora.reading.locations import split_name
from corpora.reading.sources import Reading
from corpora.reading.tables import (
    Source,
    find_columns,
    read_chunks,
    read_table,
    source_name,
    wanting,
)
from corpora.schemas.review_columns import NAMES, recognise

KEPT = "kept:"  # before the name of an export's own column, so that it clashes with none of ours
KEPT_ROLES = ("city", "version", "country", "language")  # taken along without being asked for
_PAIR = r"^[\[(]\s*(\d+)\s*,\s*(\d+)\s*[\])]$|^(\d+)\s*(?:/|of)\s*(\d+)$"
_PRODUCT_NAMES = {
    "product_id": (*NAMES["product_id"], "id"),
    "title": (*NAMES["product_title"], "name"),
    "category": NAMES["category"],
    "city": NAMES["city"],
}


@dataclass(frozen=True)
class ColumnMapping:
    """The columns that were used, for the user to check."""

    roles: tuple[tuple[str, str], ...]
    scale_note: str
    names_products: bool

    def notice(self, source: str) -> Notice:
        used = [role if role == name else f"{role}={name}" for role, name in self.roles]
        notes = [self.scale_note] if self.scale_note else []
        if not self.names_products:
            notes.append("one product, unless you add {1}")
        template = "Columns in {source}: {0}" + (f" ({'; '.join(notes)})" if notes else "")
        facts = {"source": source, "columns": dict(self.roles)}
        return Notice("columns", template, used, column_for("product_id"), **facts)


@dataclass
class ReviewFile:
    """One export. `roles`, `kept`, `mapping` and `scale` are known once it has been read."""

    source: Source
    columns: Mapping[str, str] = field(default_factory=dict)
    reading: Reading = Reading()
    keep: Sequence[str] = ()  # further columns to take along as text, where the file has them
    roles: dict[str, str] = field(default_factory=dict, init=False)
    kept: set[str] = field(default_factory=set, init=False)
    _ratings: RatingReader = field(default_factory=RatingReader, init=False)

    @property
    def name(self) -> str:
        return source_name(self.source)

    @property
    def scale(self) -> int:
        return self._ratings.scale

    @property
    def names_products(self) -> bool:
        return "product_id" in self.roles or "product_title" in self.roles

    @property
    def mapping(self) -> ColumnMapping:
        return ColumnMapping(tuple(self.roles.items()), self._ratings.note, self.names_products)

    def chunks(self) -> Iterator[pd.DataFrame]:
        """The rows with their own columns."""
        header: list[str] = []
        names = NAMES | {role: [name] for role, name in self.columns.items() if name}
        for chunk in read_chunks(self.source, wanting(names, set(NAMES) - {"text"}), self.reading):
            if list(chunk.columns) != header:
                header, self.roles = list(chunk.columns), recognise(chunk, self.columns)
            yield chunk

    def cells(self, chunk: pd.DataFrame, role: str) -> pd.Series:
        if role not in self.roles:
            return pd.Series("", chunk.index, "str")
        return as_text(chunk[self.roles[role]])

    def texts(self, chunk: pd.DataFrame) -> pd.Series:
        """Each review's headline and body, on separate lines."""
        text = self.cells(chunk, "text")
        if "title" in self.roles:
            text = (self.cells(chunk, "title") + "\n" + text).str.strip("\n")
        too_long = text.str.len() > REVIEW_CHARACTERS
        refuse(chunk, self.roles["text"], too_long, f"is over {REVIEW_CHARACTERS:,} characters.")
        return text

    def product_ids(self, chunk: pd.DataFrame, unnamed: str = "") -> pd.Series:
        """A file with no product column is one product, called `unnamed` or after the file."""
        if self.names_products:
            return self.cells(
                chunk, "product_id" if "product_id" in self.roles else "product_title"
            )
        return pd.Series(unnamed or split_name(self.name)[0], chunk.index, "str")

    def categories(self, chunk: pd.DataFrame) -> pd.Series:
        return _leaves(self.cells(chunk, "category"))

    def reviews(self, unnamed: str = "") -> Iterator[pd.DataFrame]:
        """The rows under their roles' names. `in_stars` needs the whole file's `scale`."""
        dates = DateReader(self.reading.date_order)
        for chunk in self.chunks():
            plain = ("product_title", "city", "user_id", "review_id")
            table = pd.DataFrame({role: self.cells(chunk, role) for role in plain})
            table["product_id"] = self.product_ids(chunk, unnamed)
            table["category"] = self.categories(chunk)
            table["text"] = self.texts(chunk)
            table["date"] = pd.Series(pd.NaT, chunk.index, "datetime64[us]")
            if "date" in self.roles:
                table["date"] = dates.read(chunk, self.roles["date"])
            table["helpful_votes"], table["total_votes"] = self._votes(chunk)
            yield table.assign(**self._ratings_of(chunk), **self._kept_cells(chunk))

    def rated(self) -> pd.DataFrame:
        """The whole file's `text`, `product_id`, `category` and `stars`."""
        readers = {"text": self.texts, "product_id": self.product_ids, "category": self.categories}
        parts = [
            self._ratings_of(chunk).assign(**{role: read(chunk) for role, read in readers.items()})
            for chunk in self.chunks()
        ]
        table = pd.concat(parts, ignore_index=True)
        return table[list(readers)].assign(stars=in_stars(table, self.scale))

    def _kept_cells(self, chunk: pd.DataFrame) -> dict[str, pd.Series]:
        self.kept.update(role for role in KEPT_ROLES if role in self.roles)
        cells = {KEPT + role: self.cells(chunk, role) for role in KEPT_ROLES if role in self.roles}
        for name in self.keep:
            for column in find_columns(chunk.columns, [name])[:1]:
                if column == self.roles.get("user_id"):
                    template = "A model holds no authors, so leave {!r} out of {}."
                    raise InputError(template, column, Parameter("keep"))
                self.kept.add(name)
                cells[KEPT + name] = as_text(chunk[column])
        return cells

    def _ratings_of(self, chunk: pd.DataFrame) -> pd.DataFrame:
        if "stars" not in self.roles:
            return pd.DataFrame({"stars": np.nan, "bare_rating": np.nan}, chunk.index)
        return self._ratings.read(chunk, self.roles["stars"])

    def _votes(self, chunk: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
        """Helpful and total votes, from two columns or from one that holds `[6, 7]` or `6/7`."""
        helpful = self.cells(chunk, "helpful_votes")
        votes = pd.DataFrame({r: self.cells(chunk, r) for r in NAMES if r.endswith("_votes")})
        if (paired := helpful.str.match(_PAIR)).any():
            both = helpful[paired].str.extract(_PAIR)
            votes.loc[paired, "helpful_votes"] = both[0].fillna(both[2])
            votes.loc[paired, "total_votes"] = both[1].fillna(both[3])
        votes.attrs = chunk.attrs
        yes, total, no = (numbers(votes, role, counts=True) for role in votes.columns)
        return yes, total.fillna(yes + no)


def read_products(source: Source, reading: Reading) -> pd.DataFrame:
    """`title`, `category` and `city` by product id. Of two rows for one id, the last counts."""
    details = list(_PRODUCT_NAMES)[1:]
    table = read_table(source, _PRODUCT_NAMES, reading, optional=details)
    if (table[details] == "").all(axis=None):
        raise InputError(f"{source_name(source)} has no title, category or city for any product.")
    table["category"] = _leaves(table["category"])
    return table.drop_duplicates("product_id", keep="last").set_index("product_id")


def _leaves(categories: pd.Series) -> pd.Series:
    """Amazon gives paths, as in `[["Music", "Guitars"]]`: take the end of the first."""

    def leaf(text: str) -> str:
        try:
            path = json.loads(text)
        except (ValueError, RecursionError):
            return text
        path = path[0] if path and isinstance(path[0], list) else path
        return str(path[-1]) if path else ""

    paths = categories[categories.str.startswith("[")].unique()
    return (
        categories.map({path: leaf(path) for path in paths}).fillna(categories)
        if len(paths)
        else categories
    )

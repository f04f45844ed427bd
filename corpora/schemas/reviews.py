"""Review exports, in the columns that the engine works with."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import PurePath

import pandas as pd

from corpora.cells import worded_dates
from corpora.cells.categories import leaves
from corpora.cells.dates import DateReader
from corpora.cells.ratings import in_stars, read_ratings
from corpora.cells.scales import Scale
from corpora.cells.values import as_text, fold, is_missing, refuse, whole
from corpora.cells.votes import read_votes
from corpora.cells.zeros import TextScorer
from corpora.errors import DamagedRow, InputError
from corpora.limits import REVIEW_CHARACTERS
from corpora.messages import Message, Parameter, column_for
from corpora.reading.grids import stop
from corpora.reading.locations import split_name
from corpora.reading.nesting import flattened
from corpora.reading.sources import Reading
from corpora.reading.tables import Source, find_columns, read_chunks, source_name
from corpora.schemas.casting import products_of
from corpora.schemas.column_contents import NO_AUTHOR
from corpora.schemas.column_names import TEXT_ROLES, suggested
from corpora.schemas.habits import Habits
from corpora.schemas.own_words.cells import own_words
from corpora.schemas.review_columns import Chosen, Columns, column_list, fit
from corpora.schemas.review_findings import Findings
from corpora.schemas.surveys import answers
from corpora.schemas.surveys.header_rows import under_their_wording
from corpora.schemas.surveys.wording import is_question, side_of

KEPT = "kept:"  # before the name of an export's own column, so that it clashes with none of ours
KEPT_ROLES = ("city", "version", "country", "language")  # taken along without being asked for

# What sites and people write in a box that they have nothing for.
_PLACEHOLDER = (
    r"(?i)[ ./*_–—-]*(?:no (?:negative|positive|con|pro|comment)s?|n/?a|n\.a|no|nil|null|nan"
    r"|nada|rien|ras|nichts|keine|(?:none|nothing)(?: really| at all| so far| yet)?)?[ .!-]*"
)
_ROUNDED_ID = r"\d(?:[.,]\d+)?[Ee]\+\d+"  # a spreadsheet's 1.23E+17, which many ids have become
_ZERO_DATE = r"0[-0:/ .TZ]*"
_UNREAD = "is not {}. Correct it, or leave the {} out with {}"


@dataclass(frozen=True)
class ReviewFile:
    source: Source
    columns: Chosen = field(default_factory=dict)
    reading: Reading = Reading()
    keep: Sequence[str] = ()  # further columns to take along as text, where the file has them
    skip_bad_rows: bool = False
    habits: Habits = Habits()

    @property
    def name(self) -> str:
        return source_name(self.source)

    def tables(self) -> Iterator["ReviewTable"]:
        """The file's one table, or a workbook's sheets. Read each before the next."""
        damaged: dict[int, str] = {}
        judge = partial(fit, chosen=self.columns, habits=self.habits)
        on_damage = damaged.__setitem__ if self.skip_bad_rows else stop
        chunks = read_chunks(self.source, judge, self.reading, on_damage)
        chosen = (*self.columns.values(), *self.habits.chosen.values(), self.keep)
        named = [name for names in chosen for name in column_list(names)]
        for number, (sheet, own) in enumerate(groupby(chunks, lambda chunk: chunk.attrs["sheet"])):
            # A workbook's rows are never ragged, so only a file's one table has damage to share.
            yield ReviewTable(
                self, sheet, under_their_wording(own, named), {} if number else damaged
            )


class ReviewTable:
    """A file or a sheet. Its `findings` are complete once it has been read."""

    def __init__(
        self, file: ReviewFile, sheet: str, chunks: Iterator[pd.DataFrame], damaged: dict[int, str]
    ) -> None:
        self._file = file
        self._chunks = chunks
        self._dates = DateReader(file.reading.date_order)
        self.columns = Columns(file.columns, file.habits)
        name = f"{file.name}[{sheet}]" if sheet else file.name
        self.findings = Findings(name, sheet or split_name(file.name)[0], self.columns, damaged)
        self.short_name = PurePath(name).name

    def chunks(self) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        """The rows with their own columns, and the same with inner objects' fields as columns."""
        for chunk in self._chunks:
            flat = flattened(chunk)
            flat.attrs = chunk.attrs
            self.columns.recognise(flat)
            yield chunk, flat

    def texts(self, chunk: pd.DataFrame) -> pd.DataFrame:
        """Each reviewer's own `text`, without replies or unticked boxes, and its `answers` note."""
        return self._joined(chunk, own_words)

    def _joined(self, chunk: pd.DataFrame, read: Callable[[pd.Series], pd.Series]) -> pd.DataFrame:
        """Each review's headline and texts, on separate lines, which end their passages."""
        roles = self.columns.roles
        names = [name for role in TEXT_ROLES for name in roles.get(role, ())]
        text = self.columns.cells(chunk, "title")
        note = pd.Series("", chunk.index, "str")
        for name in (name for name in names if name in chunk):
            cells = read(_prose(chunk[name]))
            if name not in roles.get("text", ()) or len(roles["text"]) > 1:
                cells = cells.mask(cells.str.fullmatch(_PLACEHOLDER), "")
            header = chunk.attrs.get("wording", {}).get(name, name)
            if len(names) > 1 or is_question(header) or side_of(header):
                note += answers.noted(header, text, cells)
            alone = "title" not in roles and len(names) == 1
            text = cells if alone else (text + "\n" + cells).str.strip("\n")
        too_long = text.str.len() > REVIEW_CHARACTERS
        self._damaged(chunk, names[0], too_long, f"is over {REVIEW_CHARACTERS:,} characters.")
        return pd.DataFrame({"text": text, "answers": note})

    def products(self, chunk: pd.DataFrame) -> pd.DataFrame:
        """`product_id` and `category`. A row without an id goes by its title, or by the table's."""
        ids = products_of(chunk, self.columns.roles).replace("", self.findings.stem)
        return pd.DataFrame({"product_id": ids, "category": self._categories(chunk)})

    def reviews(self) -> Iterator[pd.DataFrame]:
        """The rows under their roles' names. `in_stars` needs the whole table's scale.

        `exported_text` is the text with nothing cut, by which earlier releases knew a review.
        """
        for _, chunk in self.chunks():
            cells = partial(self.columns.cells, chunk)
            table = pd.DataFrame(
                {role: cells(role) for role in ("product_id", "product_title", "city")}
            )
            author = cells("user_id")
            own_id = whole(cells("review_id"))
            table["user_id"] = author.mask(author.str.fullmatch(NO_AUTHOR), "")
            table["review_id"] = own_id.mask(
                is_missing(own_id) | own_id.str.fullmatch(_ROUNDED_ID), ""
            )
            table["category"] = self._categories(chunk)
            table = table.assign(**self.texts(chunk), headed=cells("title") != "")
            table["exported_text"] = self._joined(chunk, lambda cells: cells)["text"]
            table["date"], table["revised"] = self._moments(chunk)
            ratings = self._ratings(chunk, table["text"])
            table = table.assign(**self._votes(chunk), **ratings, **self._kept(chunk))
            damaged = self.findings.damaged
            yield table[~table.index.isin(damaged)] if damaged else table
        self.findings.rated_texts.close()

    def rated(self, scale: Scale | None, score: TextScorer) -> pd.DataFrame:
        """The whole table's `text`, `headed`, `product_id`, `category` and `stars`."""
        parts = []
        for _, chunk in self.chunks():
            texts = self.texts(chunk)
            headed = self.columns.cells(chunk, "title") != ""
            ratings = self._ratings(chunk, texts["text"])
            parts.append(self.products(chunk).assign(**texts, headed=headed, **ratings))
        table = pd.concat(parts)
        self.findings.settle_scale(scale, self._file.habits.scales, score)
        return table.assign(stars=in_stars(table, self.findings.scale))

    def _ratings(self, chunk: pd.DataFrame, texts: pd.Series) -> pd.DataFrame:
        ratings = read_ratings(self.columns.cells(chunk, "stars"))
        for column in self.columns.roles.get("stars", ()):
            problem = Message(_UNREAD, "a rating", "ratings", column_for("stars", ""))
            self._damaged(chunk, column, ratings["unread"], problem)
            self.findings.ratings += Counter(ratings["bare_rating"].value_counts().to_dict())
            self.findings.rated_texts.add(ratings["bare_rating"], texts)
        return ratings.drop(columns="unread")

    def _categories(self, chunk: pd.DataFrame) -> pd.Series:
        return leaves(self.columns.cells(chunk, "category"))

    def _moments(self, chunk: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
        """When each review was written, and when it was last changed."""
        dates = edited = pd.Series(pd.NaT, chunk.index, "datetime64[us]")
        roles = self.columns.roles
        for column in (column for column in roles.get("date", ()) if column in chunk):
            dates = self._dates.parse(chunk, column)
            text = as_text(chunk[column][dates.isna()])
            text = text[~is_missing(text) & ~text.str.fullmatch(_ZERO_DATE)]
            relative = text.map(worded_dates.is_relative).astype(bool)
            self.findings.set_aside["relative_dates"] += int(relative.sum())
            problem = Message(_UNREAD, "a date or a time", "dates", column_for("date", ""))
            self._damaged(chunk.loc[text.index], column, ~relative, problem)
        for column in (column for column in roles.get("edited", ()) if column in chunk):
            with suppress(InputError):  # an unclear order of day and month is worth no refusal here
                edited = self._dates.parse(chunk, column)
        return dates, edited.where(edited > dates, dates.fillna(edited))

    def _votes(self, chunk: pd.DataFrame) -> pd.DataFrame:
        roles = ("helpful_votes", "total_votes", "unhelpful_votes")
        votes = read_votes(*(self.columns.cells(chunk, role) for role in roles))
        self.findings.set_aside["votes"] += int(votes.pop("unread").sum())
        return votes

    def _kept(self, chunk: pd.DataFrame) -> dict[str, pd.Series]:
        roles = self.columns.roles
        cells = {role: self.columns.cells(chunk, role) for role in KEPT_ROLES if role in roles}
        for name in self._file.keep:
            for column in find_columns(chunk.columns, [name])[:1]:
                if "user_id" in suggested(column) or column in roles.get("user_id", ()):
                    template = "A model holds no authors, so leave {!r} out of {}."
                    raise InputError(template, column, Parameter("keep"))
                cells[name] = as_text(chunk[column])
        taken = set(map(fold, cells))
        for column in self.columns.segments:
            if fold(column) not in taken and column in chunk:
                cells[column] = as_text(chunk[column])
        self.findings.kept.update(cells)
        return {KEPT + name: column for name, column in cells.items()}

    def _damaged(
        self, chunk: pd.DataFrame, column: str, bad: pd.Series, problem: Message | str
    ) -> None:
        if self._file.skip_bad_rows:
            self.findings.damaged.update(dict.fromkeys(chunk.index[bad], f"has a bad {column}."))
        else:
            refuse(chunk, column, bad, problem, DamagedRow)


def _prose(cells: pd.Series) -> pd.Series:
    """A list, as of pros, gives a line for each of its texts."""

    def lines(cell: object) -> object:
        if not pd.api.types.is_list_like(cell):
            return cell
        return "\n".join(item for item in cell if isinstance(item, str))  # type: ignore[attr-defined]

    return as_text(cells if pd.api.types.infer_dtype(cells) == "string" else cells.map(lines))

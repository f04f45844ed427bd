"""What reading a table of reviews found out, and how the user is told."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from corpora.cells import scales, zeros
from corpora.cells.scales import FIVE, TEN, YES_OR_NO, Scale
from corpora.cells.values import fold
from corpora.cells.zeros import RatedTexts, TextScorer
from corpora.errors import InputError
from corpora.messages import Caution, Notice, Parameter, and_more, column_for
from corpora.schemas.casting import column_of
from corpora.schemas.column_names import PRODUCT_ROLES
from corpora.schemas.review_columns import Columns
from corpora.schemas.surveys.measures import NPS, STARS

LINES_SHOWN = 50  # damaged ones, in a notice
UNUSED_SHOWN = 8  # columns, likewise
_YES_OR_NO = ("recommended", "recommendation", "votedup", "liked")
_OF_ZEROS = ":0"  # after a column's name, for the scale that its last zeros were on
_UNCLEAR_ZEROS = 'their texts don\'t show whether 0 is the lowest rating or means "not rated"'
_SET_ASIDE = {
    "votes": "Helpful votes that are no counts, set aside: {count:,}.",
    "ratings": "Ratings outside the scale, set aside: {count:,}.",
    "relative_dates": 'Left undated, since "3 months ago" or "Jun 1" names no day: {count:,}.',
}

Remembered: TypeAlias = Mapping[str, Sequence[str]]  # the scales that columns had before


@dataclass
class Findings:
    name: str
    stem: str  # the file's or the sheet's, which names the product if no column does
    columns: Columns
    damaged: dict[int, str]  # the problems of the rows that were passed over, by line
    kept: set[str] = field(default_factory=set)  # those of the columns to keep that it has
    set_aside: Counter[str] = field(default_factory=Counter)
    ratings: Counter[float] = field(default_factory=Counter)  # those that state no scale
    rated_texts: RatedTexts = field(default_factory=RatedTexts)
    zeros_settled: bool = False
    scale: Scale | None = None
    doubt: str = ""  # why it has none

    @property
    def names_products(self) -> bool:
        return any(role in self.columns.roles for role in PRODUCT_ROLES)

    @property
    def measure(self) -> str:
        """On a scale that the user has made another, the question of NPS gives only stars."""
        rescaled = self.scale is not None and scales.usual(self.scale) != TEN
        return STARS if self.columns.measure == NPS and rescaled else self.columns.measure

    @property
    def rating_column(self) -> str:
        """Folded, as a model remembers it."""
        return fold(column_of(self.columns.roles, "stars"))

    def settle_scale(self, given: Scale | None, remembered: Remembered, score: TextScorer) -> None:
        """`given` is the user's. `score` reads a few texts, and only if some are rated 0."""
        if not self.ratings:
            return
        earlier = [Scale.parse(scale) for scale in remembered.get(self.rating_column, ())]
        is_kept = given in earlier and given and given.holds_most(self.ratings)
        if given and not (is_kept or given.holds(self.ratings)):
            template = "{} has ratings from {:g} to {:g}, which {} doesn't hold."
            ends = min(self.ratings), max(self.ratings)
            raise InputError(template, self.name, *ends, Parameter("scale", given))
        if self.columns.measure == NPS and not given and TEN.holds(self.ratings):
            given = TEN
        if self.rating_column in _YES_OR_NO and self.ratings.keys() <= {0, 1}:
            given = given or YES_OR_NO
        # 0-5 and 1-5 are one scale here, and the wider stands for both.
        widest = {scales.usual(one): one for one in sorted(earlier, key=lambda one: -one.low)}
        found = given or scales.settle(self.ratings, list(widest.values()))
        if given:
            self.zeros_settled = 0 in self.ratings
        elif isinstance(found, Scale) and (found := scales.usual(found)) in scales.USUAL:
            last = map(Scale.parse, remembered.get(self.rating_column + _OF_ZEROS, ()))
            unusual = (one for one in earlier if one not in scales.USUAL)
            before = next((one for one in (*last, *unusual) if scales.usual(one) == found), None)
            found = self._with_zeros(found, before, score)
        if isinstance(found, str):
            self.doubt = found
        else:
            self.scale = found
            self.set_aside["ratings"] = found.outliers(self.ratings)

    def to_remember(self, known: Remembered) -> Remembered:
        """What this table adds to the `known` scales."""
        if not self.scale:
            return {}
        column, scale = self.rating_column, str(self.scale)
        of_zeros = {column + _OF_ZEROS: [scale]} if self.zeros_settled else {}
        return {column: sorted({*known.get(column, ()), scale}), **of_zeros}

    def _with_zeros(self, usual: Scale, before: Scale | None, score: TextScorer) -> Scale | str:
        if not self.rated_texts.counts[0]:
            return before or usual
        if settled := zeros.settle(usual, self.rated_texts, before, score):
            self.zeros_settled = True
            return settled
        return _UNCLEAR_ZEROS if zeros.matter(usual, self.rated_texts) else usual


def notices(tables: Sequence[Findings], product_given: bool = False) -> Iterator[Notice]:
    """Tables that were read alike share one notice of their columns."""
    alike: dict[str, list[Findings]] = {}
    for table in tables:
        alike.setdefault(repr((table.columns.roles, table.scale, table.doubt)), []).append(table)
    for first, *others in alike.values():
        source = first.name + and_more(len(others), shown=0)
        yield from _of_columns(first, source, product_given)
    for kind, count in sum((table.set_aside for table in tables), Counter[str]()).items():
        yield Caution(f"{kind}_set_aside", _SET_ASIDE[kind], count=count)
    for table in (table for table in tables if table.damaged):
        lines = sorted(table.damaged)
        more = and_more(len(lines), LINES_SHOWN)
        template = "Damaged rows of {source}, passed over: lines {}{}. Line {} {}"
        shown = lines[:LINES_SHOWN], more, lines[0], table.damaged[lines[0]]
        yield Caution("rows_skipped", template, *shown, source=table.name, lines=lines)


def _of_columns(table: Findings, source: str, product_given: bool) -> Iterator[Notice]:
    roles = table.columns.roles
    used = [role if role == name else f"{role}={name}" for role in roles for name in roles[role]]
    notes = []
    if (scale := table.scale) and scale != FIVE:
        notes.append(f"ratings from {scale.low:g} to {scale.high:g}")
    if table.measure != STARS:
        notes.append(f"read as {table.measure.upper()}")
    if scale and scale.low == 1 and table.zeros_settled:
        notes.append('0 is "not rated"')
    if not (table.names_products or product_given):
        notes.append("one product, unless you add {1}")
    template = "Columns in {source}: {0}" + (f" ({'; '.join(notes)})" if notes else "")
    columns = {role: names if len(names) > 1 else names[0] for role, names in roles.items()}
    yield Notice(
        "columns", template, used, column_for("product_id"), source=source, columns=columns
    )
    if segments := table.columns.segments:
        template = "Kept as segments, for {} and {}: {columns}"
        options = Parameter("where"), Parameter("by")
        yield Notice("segments", template, *options, source=source, columns=segments)
    if unused := table.columns.unused:
        looks = [f"{name} ({role})" for name, role in unused.items()]
        more = and_more(len(looks), UNUSED_SHOWN)
        template = "Not used, though they look like dates, ratings or text: {}{}. Use one with {}."
        shown = looks[:UNUSED_SHOWN], more, column_for("ROLE")
        yield Notice("columns_unused", template, *shown, source=source, columns=unused)
    if table.doubt:
        template = "The ratings of {source} are left out: {reason}. Give their scale, as in {}."
        example = Parameter("scale", "LOW-HIGH")
        yield Caution("scale_doubtful", template, example, source=source, reason=table.doubt)

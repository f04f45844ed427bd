"""How training would read an export, judged from its first rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import pandas as pd

from corpora.cells.ratings import in_stars
from corpora.cells.scales import Scale
from corpora.errors import InputError
from corpora.messages import Notice
from corpora.reading.grids import stop
from corpora.reading.nesting import flattened
from corpora.reading.tables import read_chunks
from corpora.schemas import review_findings
from corpora.schemas.review_columns import column_list, fit
from corpora.schemas.reviews import ReviewFile, ReviewTable
from corpora.schemas.surveys.header_rows import under_their_wording
from corpora.schemas.surveys.measures import STARS
from opinion.answers.review_scores import lexicon_scores

ROWS = 200  # that are kept, so that a column which is mostly empty shows some cells too


@dataclass(frozen=True, eq=False)
class Preview:
    """What was understood before the `problem`, if there is one."""

    rows: pd.DataFrame = field(default_factory=pd.DataFrame)  # under the file's own columns
    roles: Mapping[str, Sequence[str]] = field(default_factory=dict)
    segments: Sequence[str] = ()  # a survey's closed questions, which are kept unasked
    measure: str = STARS
    reviews: pd.DataFrame | None = None  # as `ReviewTable.reviews` gives them
    notices: Sequence[Notice] = ()
    problem: InputError | None = None


def preview(file: ReviewFile, scale: Scale | None) -> Preview:
    """It judges by the rows that training judges by, which are the first chunk."""
    seen = Preview()
    damaged: dict[int, str] = {}
    try:
        chunk = _first_chunk(file, damaged)
        seen = Preview(flattened(chunk)[:ROWS])
        table = ReviewTable(file, chunk.attrs["sheet"], iter([chunk]), damaged)
        try:
            (reviews,) = table.reviews()
        finally:
            columns = table.columns
            seen = replace(
                seen, roles=columns.roles, segments=columns.segments, measure=columns.measure
            )
        table.findings.settle_scale(scale, file.habits.scales, lexicon_scores)
    except InputError as error:
        return replace(seen, problem=error)
    reviews = reviews.assign(stars=in_stars(reviews, table.findings.scale))
    return replace(
        seen,
        reviews=reviews[reviews["text"] != ""][:ROWS],
        notices=list(review_findings.notices([table.findings])),
    )


def _first_chunk(file: ReviewFile, damaged: dict[int, str]) -> pd.DataFrame:
    judge = partial(fit, chosen=file.columns, habits=file.habits)
    on_damage = damaged.__setitem__ if file.skip_bad_rows else stop
    chosen = (*file.columns.values(), *file.habits.chosen.values(), file.keep)
    named = [name for names in chosen for name in column_list(names)]
    return next(
        under_their_wording(read_chunks(file.source, judge, file.reading, on_damage), named)
    )

"""`mark`: labels that speak of some themes only, and leave the rest of a review's label alone."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import pandas as pd

from corpora.errors import InputError
from corpora.messages import Notify
from corpora.reading.locations import StrPath
from opinion.model import Model
from opinion.pipeline.executors import no_progress
from opinion.pipeline.summing_pass import with_sums
from opinion.pipeline.teaching import label_table, reporting
from opinion.pipeline.teaching.labelling import with_scope
from opinion.pipeline.themes import relearning
from opinion.pipeline.training import revising
from opinion.themes.teaching.labels import PERSON, Labels
from opinion.themes.theme import ThemeList

# By a theme's id, whether the review has it. None takes an earlier answer back.
Marks = Mapping[str, bool | None]
# How the reviews were chosen: by the user, as instructive ones, or in the check's random order.
Use = Literal["correct", "teach", "check"]


class _Cells(NamedTuple):
    """Those of a label that hold ids."""

    themes: str
    scope: str
    corrected: str


def mark(model: StrPath, marks: Mapping[int, Marks], use: Use, notify: Notify) -> Model:
    """Give a person's marks to the reviews with these keys, and count again."""
    with revising(model, None, no_progress, notify) as (old, draft, pool):
        listed, held = ThemeList.stored(draft.read), old.check.labels
        rows = _blank_rows(old, list(marks), use)
        given = [_by_number(marks[int(key)], listed) for key in rows["key"]]
        earlier = rows[["key", "check", "by"]].merge(held.table, how="left")
        cells = earlier[list(_Cells._fields)].fillna("").to_numpy()
        rows[list(_Cells._fields)] = [
            _amended(_Cells(*own), answers, use, listed)
            for own, answers in zip(cells, given, strict=True)
        ]
        # As with a table of labels, a model without a codebook takes its themes as one.
        scope = {*label_table.usual_scope(listed), *(number for own in given for number in own)}
        draft = relearning.relabelled(
            with_scope(draft, sorted(scope)),
            _with_rows(held, rows),
            rows["key"],
            old.products,
            pool,
        )
        with_sums(draft, old.products, pool).commit()
        new = Model(model)
    for notice in reporting.of_counts(old, new):
        notify(notice)
    return new


def _blank_rows(model: Model, keys: list[int], use: Use) -> pd.DataFrame:
    """A review that a check has drawn stays in it, and one that a person has labelled stays out."""
    stored, held = model.stored_reviews.ranked["key"], model.check.labels
    reviews = stored[stored.isin(pd.Index(keys, "uint64"))].drop_duplicates().index
    if len(reviews) < len(keys):
        raise InputError("That review is no longer in the model.")
    rows = label_table.blank_rows(model, reviews).assign(by=PERSON)
    known = rows["key"].isin(held.teaching["key"][held.teaching["by"] == PERSON])
    return rows.assign(check=rows["key"].isin(held.drawn["key"]) | (~known & (use == "check")))


def _by_number(marks: Marks, listed: ThemeList) -> dict[int, bool | None]:
    numbered = {listed.number(theme): answer for theme, answer in marks.items()}
    if gone := [listed.all[number].name for number in numbered if number not in listed.entries]:
        raise InputError("{!r} has been merged or hidden meanwhile.", gone[0])
    return numbered


def _amended(
    cells: _Cells, marks: Mapping[int, bool | None], use: Use, listed: ThemeList
) -> _Cells:
    """A mark also replaces what was said of the themes that are merged into its own."""

    def is_marked(theme_id: str) -> bool:
        return listed.has(theme_id) and listed.counted_as[listed.position(theme_id)] in marks

    answers = {listed.all[at].id: has for at, has in marks.items() if has is not None}
    # To correct an answer that teaches or checks is to answer it better, and it goes on doing so.
    asked = {*cells.scope.split()} - {*cells.corrected.split()}
    added = _Cells(
        themes=" ".join(one for one, has in answers.items() if has),
        scope=" ".join(answers),
        corrected=" ".join(one for one in answers if use == "correct" and one not in asked),
    )
    return _Cells._make(
        " ".join([*(one for one in cell.split() if not is_marked(one)), *ids.split()])
        for cell, ids in zip(cells, added, strict=True)
    )


def _with_rows(held: Labels, rows: pd.DataFrame) -> Labels:
    """A label whose last answer was taken back is gone, but its review stays drawn."""
    answered = rows["scope"] != ""
    place = ["key", "check", "by"]
    withdrawn = pd.MultiIndex.from_frame(held.table[place]).isin(
        pd.MultiIndex.from_frame(rows.loc[~answered, place])
    )
    rows = rows.assign(by=rows["by"].where(answered, ""))[answered | rows["check"]]
    return Labels(held.table[~withdrawn]).with_rows(rows)

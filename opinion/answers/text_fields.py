"""The flat view of an answer: each list as one line of text, for tables, CSV and DataFrames."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import pandas as pd


class TextField(NamedTuple):
    name: str
    to_text: Callable[[list[Any]], str | None]


def _aspect_counts(counts: list[dict[str, Any]]) -> str | None:
    return ", ".join(map(_aspect_count, counts)) or None


def _aspect_count(one: dict[str, Any]) -> str:
    """An aspect's count is out of its mentions, and a theme's out of all the reviews."""
    if one["theme_id"]:
        return "{aspect} ({reviews} of {mentions} reviews)".format(**one)
    return "{aspect} ({reviews} of {mentions})".format(**one)


def _need_scores(scores: list[dict[str, Any]]) -> str:
    return ", ".join(map(_need_score, scores))


def _need_score(one: dict[str, Any]) -> str:
    if one["score"] is None:
        return "{need}: not discussed".format(**one)
    if not one["mentions"]:
        return "{need} {score:+z.2f} (in other words)".format(**one)
    if not one["evidence"]:
        return "{need} {score:+z.2f} ({mentions}, no praise)".format(**one)
    return "{need} {score:+z.2f} ({mentions})".format(**one)


# By the column of lists that each is made from.
TEXT_FIELDS = {
    "pro_counts": TextField("pros", _aspect_counts),
    "con_counts": TextField("cons", _aspect_counts),
    "need_scores": TextField("needs", _need_scores),
    "words": TextField("words", ", ".join),
    "nearest": TextField("neighbours", ", ".join),
}
REVIEW_FIELDS = {
    "aspects": TextField("aspects", ", ".join),
    "aspect_scores": TextField(
        "aspect_scores", lambda scores: ", ".join(f"{s:.2f}" for s in scores)
    ),
    "themes": TextField("themes", ", ".join),
    "theme_ids": TextField("theme_ids", ", ".join),
}
THEME_FIELDS = {
    "words": TEXT_FIELDS["words"],
    "quotes": TextField("quotes", " | ".join),
    "review_ids": TextField("review_ids", " | ".join),
}


def flat(rows: pd.DataFrame, fields: Mapping[str, TextField] = TEXT_FIELDS) -> pd.DataFrame:
    """The rows with text fields in place of their lists."""
    present = {lists: field for lists, field in fields.items() if lists in rows}
    worded = {
        lists: pd.Series(list(map(field.to_text, rows[lists])), rows.index, "str")
        for lists, field in present.items()
    }
    return rows.assign(**worded).rename(columns={k: field.name for k, field in present.items()})


def with_text(rows: pd.DataFrame, fields: Mapping[str, TextField]) -> pd.DataFrame:
    """The rows with text fields beside their lists."""
    return flat(rows, fields).assign(**rows.filter(list(fields)))


def contributions(parts: pd.DataFrame, reviews: int) -> pd.Series:
    """Rows of `Scorer.explain` as one line for each review."""
    amounts = parts["contribution"].map(" {:+.2f}".format).astype("str")
    lines = (parts["word"].astype("str") + amounts).groupby(parts["review"]).agg(", ".join)
    return lines.reindex(range(reviews)).fillna("no evidence")

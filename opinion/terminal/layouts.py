"""How the opinion engine's answers look in a terminal."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from corpora.messages import some_of
from opinion.answers.product_lookup import labels_of
from opinion.terminal.printing import View, quoted

WORDS_SHOWN = 8  # of an aspect's, so that they fit on a line
CONTEXT = 100  # characters on each side of a passage, which is about a line
_EFFECTS = ["nps_gain", "stars_gain", "impact"]
_CHECKED = ["estimate", "interval", "precision", "recall"]
_SIGNS = {"pro": "+", "con": "-"}


def _reasons(row: Any, sides: tuple[str, str] = ("pro", "con")) -> Iterator[str]:
    has_title = isinstance(row.title, str)  # otherwise the id stands in the row already
    fields = ("product_id", "category", "city") if has_title else ("category", "city")
    details = [getattr(row, name, None) for name in fields]
    yield " · ".join(one for one in details if isinstance(one, str))
    yield getattr(row, "needs", "")
    for side in sides:
        bullet = _SIGNS[side]
        if isinstance(listed := getattr(row, f"{side}s"), str):
            yield f"{bullet} {listed}"
            bullet = " "
        if quote := quoted(getattr(row, f"{side}_quote"), getattr(row, f"{side}_review_id")):
            yield f"{bullet} {getattr(row, f'{side}_aspect')}: {quote}"


def _aspect_notes(row: Any) -> Iterator[str]:
    if quote := quoted(row.quote, row.review_id):
        yield f"{row.product_id}: {quote}" if isinstance(row.title, str) else quote
    if row.is_first:
        yield f"Covers {some_of(row.words, WORDS_SHOWN)}."


def _marked(row: Any) -> list[str]:
    """The passage between marks, in as much of its review as fits in a few lines."""
    if not isinstance(row.passage, str):
        return [_shortened(row.text, 2 * CONTEXT)]
    before, found, after = row.text.partition(row.passage)
    if not found:
        return [f"«{row.passage}»"]
    ending = _shortened(before[::-1], CONTEXT)[::-1]
    return [f"{ending}«{row.passage}»{_shortened(after, CONTEXT)}"]


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most].rsplit(" ", 1)[0] + "…"


def _dated(table: pd.DataFrame) -> pd.DataFrame:
    table = _with_product(table.assign(category=None))
    return table.assign(date=table["date"].dt.strftime("%Y-%m-%d"))


def _quotes(row: Any) -> Iterator[str]:
    return map(quoted, row.quotes, row.review_ids)


def _with_scope(table: pd.DataFrame) -> pd.DataFrame:
    """A scope that names a language is always shown, since the model has others."""
    names_language = (table["scope"].str.replace(":.*", "", regex=True) == table["language"]).any()
    return table if names_language or table["scope"].nunique() > 1 else table.drop(columns="scope")


def _with_interval(table: pd.DataFrame) -> pd.DataFrame:
    if "estimate" not in table:
        return table
    low, high = (
        table[name].map("{:,.0f}".format, na_action="ignore").astype("str")
        for name in ("low", "high")
    )
    # The names need the room.
    return table.assign(interval=low + " to " + high).drop(columns=["aspect"], errors="ignore")


def _with_one_effect(table: pd.DataFrame) -> pd.DataFrame:
    """Of `_EFFECTS`, only the first that has values. A gain is shown with its margin of error."""
    for name, digits in (("nps_gain", 1), ("stars_gain", 2)):
        if table[name].notna().any():
            gain, half = table[name], table[f"{name}_high"] - table[name]
            cells = [f"{a:+z.{digits}f} ±{b:.{digits}f}" for a, b in zip(gain, half, strict=True)]
            shown = table.drop(columns=_EFFECTS).assign(**{name: cells})
            return shown.assign(**{name: shown[name].where(gain.notna())})
    return table


def _as_tree(table: pd.DataFrame) -> pd.DataFrame:
    below = (table["kind"] == "theme") & table["aspect"].notna()
    return _with_scope(table).assign(name=table["name"].mask(below, "· " + table["name"]))


def _rises(table: pd.DataFrame) -> pd.DataFrame:
    """`when` joins a rise's start and end. `in` names its group, unless that is a span of time."""
    when = table["since"].where(
        table["since"] == table["until"], table["since"] + " to " + table["until"]
    )
    groups = table.iloc[:, table.columns.get_loc("side") + 1 : table.columns.get_loc("since")]
    groups = groups.drop(columns=["month", "version"], errors="ignore")
    if "product_id" in groups and groups["product_id"].nunique() == 1 and "version" in table:
        groups = groups.drop(columns="product_id")
    group = groups.iloc[:, 0] if len(groups.columns) else None
    return _with_scope(table).assign(when=when, **{"in": group})


def _across(table: pd.DataFrame) -> pd.DataFrame:
    """A line for each group, and a column for each theme."""
    by = table.iloc[:, table.columns.get_loc("reviews") - 1]
    cells = table["reviews"].map("{:,}".format) + table["share"].map(" ({:.0%})".format)
    heads = table["theme_id"] + " " + table["name"]
    wide = cells.set_axis([by.to_numpy(), heads.to_numpy()]).unstack()
    return wide.loc[by.unique(), heads.unique()].reset_index(names=by.name)


def _contrasts(table: pd.DataFrame) -> pd.DataFrame:
    table = _with_product(table.assign(category=None))
    return table.assign(theme_id=table["theme_id"].fillna("aspect"))


def _with_product(table: pd.DataFrame) -> pd.DataFrame:
    """One name for each row: its product's label or, failing that, the category."""
    return table.assign(product=labels_of(table).fillna(table["category"]).fillna("all"))


def _ranked(table: pd.DataFrame) -> pd.DataFrame:
    """The score of a product without a rank is only a guess, so it is not shown."""
    scores = table[["score", "low", "high"]].where(table["rank"].notna(), axis=0)
    return _with_product(table).assign(**scores)


RANKING = View(["rank", "product", "score", "low", "high", "reviews", "stars"], _reasons, _ranked)
WORST = View(RANKING.columns, partial(_reasons, sides=("con", "pro")), _ranked)
ASPECTS = View(
    [
        "aspect",
        "language",
        "product",
        "score",
        "mentions",
        "praise",
        "complaints",
        "before",
        "lately",
    ],
    _aspect_notes,
    lambda table: _with_product(table.assign(is_first=~table["aspect"].duplicated())),
)
REVIEWS = View(["review_id", "product", "date", "stars", "score", "side"], _marked, _dated)
THEMES = View(
    ["theme_id", "name", "scope", "aspect", "reviews", *_CHECKED, "share", "stars", *_EFFECTS],
    _quotes,
    lambda table: _with_one_effect(_with_interval(_with_scope(table))),
)
CODEBOOK = View(
    ["theme_id", "name", "side", "parent", "reviews", *_CHECKED, "support"],
    lambda row: [row.description],
    _with_interval,
)
TREE = View(
    ["theme_id", "name", "scope", "reviews", "share", "stars", *_EFFECTS],
    prepare=lambda table: _with_one_effect(_as_tree(table)),
)
RISES = View(
    ["theme_id", "name", "scope", "in", "when", "ongoing", "reviews", "share", "before", "chance"],
    _quotes,
    _rises,
)
THEMES_ACROSS = View(prepare=_across)
CONTRASTS = View(
    ["theme_id", "name", "language", "side", "product", "reviews", "share", "others", "chance"],
    prepare=_contrasts,
)
SCORES = View(["score", "polarity", "review"], lambda row: [getattr(row, "why", "")])
METHODS = View(["method", "auc", "balanced_accuracy", "product_spearman", "reviews"])
WORDS = View(["word", "tag", "weight", "count", "neighbours"])

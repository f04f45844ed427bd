"""How the opinion engine's answers look in a terminal."""

from collections.abc import Iterator
from typing import Any

from corpora.messages import some_of
from opinion.answers.product_lookup import labels_of
from opinion.terminal.printing import View, quoted

WORDS_SHOWN = 8  # of an aspect's
_EFFECTS = ["nps_gain", "stars_gain", "impact"]
CONTEXT = 100  # characters on each side of a passage


def _reasons(row: Any, step: int = 1) -> Iterator[str]:
    names = [getattr(row, name, None) for name in ("product_id", "category", "city")]
    yield " · ".join(n for n in names[not isinstance(row.title, str) :] if isinstance(n, str))
    yield getattr(row, "needs", "")
    for sign, side in (("+", "pro"), ("-", "con"))[::step]:
        listed = getattr(row, f"{side}s")
        quote = quoted(getattr(row, f"{side}_quote"), getattr(row, f"{side}_review_id"))
        if isinstance(listed, str):
            yield f"{sign} {listed}"
        about = getattr(row, f"{side}_aspect")
        yield quote and f"{' ' if isinstance(listed, str) else sign} {about}: {quote}"


def _quote(row: Any) -> list[str]:
    titled = isinstance(row.title, str) and isinstance(row.quote, str)
    covers = f"Covers {some_of(row.words, WORDS_SHOWN)}." * row.is_first
    return [f"{row.product_id}: " * titled + quoted(row.quote, row.review_id), covers]


def _marked(row: Any) -> list[str]:
    """The passage between marks, in as much of its review as fits in a few lines."""
    if not isinstance(row.passage, str):
        return [_shortened(row.text, 2 * CONTEXT)]
    before, found, after = row.text.partition(row.passage)
    before, after = (before, after) if found else ("", "")
    return [f"{_shortened(before[::-1], CONTEXT)[::-1]}«{row.passage}»{_shortened(after, CONTEXT)}"]


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most].rsplit(" ", 1)[0] + "…"


def _dated(table: Any) -> Any:
    table = _with_product(table.assign(category=None))
    return table.assign(date=table["date"].dt.strftime("%Y-%m-%d"))


def _quotes(row: Any) -> Iterator[str]:
    return map(quoted, row.quotes, row.review_ids)


def _with_scope(table: Any) -> Any:
    """A scope that names a language is always shown, since the model has others."""
    marked = (table["scope"].str.replace(":.*", "", regex=True) == table["language"]).any()
    return table if marked or table["scope"].nunique() > 1 else table.drop(columns="scope")


def _with_interval(table: Any) -> Any:
    if "estimate" not in table:
        return table
    low, high = (
        table[name].map("{:,.0f}".format, na_action="ignore").astype("str")
        for name in ("low", "high")
    )
    # The names need the room.
    return table.assign(interval=low + " to " + high).drop(columns=["aspect"], errors="ignore")


def _with_one_effect(table: Any) -> Any:
    """The first that these reviews have. A gain stands with half its interval."""
    for name, digits in (("nps_gain", 1), ("stars_gain", 2)):
        if table[name].notna().any():
            gain, half = table[name], table[f"{name}_high"] - table[name]
            cells = [f"{a:+z.{digits}f} ±{b:.{digits}f}" for a, b in zip(gain, half, strict=True)]
            shown = table.drop(columns=_EFFECTS).assign(**{name: cells})
            return shown.assign(**{name: shown[name].where(gain.notna())})
    return table


def _as_tree(table: Any) -> Any:
    below = (table["kind"] == "theme") & table["aspect"].notna()
    return _with_scope(table).assign(name=table["name"].mask(below, "· " + table["name"]))


def _rises(table: Any) -> Any:
    """One column says when. A group that is no span of time keeps its own."""
    when = table["since"].where(
        table["since"] == table["until"], table["since"] + " to " + table["until"]
    )
    groups = table.iloc[:, table.columns.get_loc("side") + 1 : table.columns.get_loc("since")]
    groups = groups.drop(columns=["month", "version"], errors="ignore")
    if "product_id" in groups and groups["product_id"].nunique() == 1 and "version" in table:
        groups = groups.drop(columns="product_id")
    return _with_scope(table).assign(
        when=when, **{"in": groups.iloc[:, 0] if groups.shape[1] else None}
    )


def _across(table: Any) -> Any:
    """A line for each group, and a column for each theme."""
    by = table.iloc[:, table.columns.get_loc("reviews") - 1]
    cells = table["reviews"].map("{:,}".format) + table["share"].map(" ({:.0%})".format)
    heads = table["theme_id"] + " " + table["name"]
    wide = cells.set_axis([by.to_numpy(), heads.to_numpy()]).unstack()
    return wide.loc[by.unique(), heads.unique()].reset_index(names=by.name)


def _contrasts(table: Any) -> Any:
    table = _with_product(table.assign(category=None))
    return table.assign(theme_id=table["theme_id"].fillna("aspect"))


def _with_product(table: Any) -> Any:
    """One name for each row: its product's label or, failing that, the category."""
    return table.assign(product=labels_of(table).fillna(table["category"]).fillna("all"))


def _ranked(table: Any) -> Any:
    """The score of a product without a rank is only a guess, so it is not shown."""
    scores = table[["score", "low", "high"]].where(table["rank"].notna(), axis=0)
    return _with_product(table).assign(**scores)


RANKING = View(["rank", "product", "score", "low", "high", "reviews", "stars"], _reasons, _ranked)
WORST = View(RANKING.columns, lambda row: _reasons(row, -1), _ranked)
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
    _quote,
    lambda table: _with_product(table.assign(is_first=~table["aspect"].duplicated())),
)
REVIEWS = View(["review_id", "product", "date", "stars", "score", "side"], _marked, _dated)
_CHECKED = ["estimate", "interval", "precision", "recall", "support"]
THEMES = View(
    ["theme_id", "name", "scope", "aspect", "reviews", *_CHECKED[:-1], "share", "stars", *_EFFECTS],
    _quotes,
    lambda table: _with_one_effect(_with_interval(_with_scope(table))),
)
CODEBOOK = View(
    ["theme_id", "name", "side", "parent", "reviews", *_CHECKED],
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

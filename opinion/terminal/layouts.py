"""How the opinion engine's answers look in a terminal."""

from collections.abc import Iterator
from typing import Any

from opinion.terminal.printing import View, quoted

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
    titled = isinstance(row.title, str)
    return [f"{row.product_id}: " * titled + quoted(row.quote, row.review_id)]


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


def _with_product(table: Any) -> Any:
    """One name for each row: the title or, failing that, the id or the category."""
    name = table["title"].fillna(table["product_id"]).fillna(table["category"])
    return table.assign(product=name.fillna("all"))


RANKING = View(
    ["rank", "product", "score", "low", "high", "reviews", "stars"], _reasons, _with_product
)
WORST = View(RANKING.columns, lambda row: _reasons(row, -1), _with_product)
ASPECTS = View(
    ["aspect", "product", "score", "mentions", "praise", "complaints", "before", "lately"],
    _quote,
    _with_product,
)
REVIEWS = View(["review_id", "product", "date", "stars", "score", "side"], _marked, _dated)
SCORES = View(["score", "polarity", "review"], lambda row: [getattr(row, "why", "")])
METHODS = View(["method", "auc", "balanced_accuracy", "product_spearman", "reviews"])

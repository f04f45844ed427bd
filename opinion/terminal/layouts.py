"""How the opinion engine's answers look in a terminal."""

from collections.abc import Iterator
from typing import Any

from opinion.terminal.printing import View, quoted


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
SCORES = View(["score", "polarity", "review"], lambda row: [getattr(row, "why", "")])
METHODS = View(["method", "auc", "balanced_accuracy", "product_spearman", "reviews"])

"""What reviews praise in each item: features for its description, and quotes for its reasons."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from corpora.layouts.events import PRAISE, REVIEWED
from opinion.arrays import Array
from recsys.reasons import Reason, reason
from recsys.review_models import known_for, praised_themes, praising

if TYPE_CHECKING:
    from opinion.model import Model

MOST_THEMES = 5  # of an item. The mean of more would be alike for all items.


def tables_of(model: "Model") -> dict[str, pd.DataFrame]:
    """A review model's products, and the themes that each is most praised for."""
    from opinion.answers.themes.question import quoted

    model.evidence.require_clauses()
    members, products = praised_themes(model), model.catalogue.numbered
    cells = known_for(praising(members), model)
    cells = cells.sort_values("praising", ascending=False, kind="stable")
    cells = cells.groupby("product").head(MOST_THEMES).reset_index(drop=True)
    quotes = quoted(members.merge(cells.reset_index(names="cell")), model.evidence, most=1)
    cells = cells.loc[sorted(quotes)]
    praise = {
        "item_id": products["product_id"].loc[cells["product"]].array,
        "theme": cells["feature"].array,
        "quote": [quotes[cell][0].text for cell in cells.index],
        "review_id": [quotes[cell][0].review_id for cell in cells.index],
    }
    listed = products[["product_id", "title", "category"]]
    return {
        REVIEWED.name: listed.set_axis(["item_id", "name", "category"], axis=1),
        PRAISE.name: pd.DataFrame(praise),
    }


class Praise:
    def __init__(self, table: pd.DataFrame, items: pd.Index) -> None:
        self._table = {name: table[name].to_numpy() for name in ("theme", "quote", "review_id")}
        self._item = items.get_indexer(table["item_id"])
        self._rows = pd.Series(self._item).groupby(self._item).indices

    def reasons(self, items: Array, own: Array) -> list[list[Reason]]:
        """For each item, the theme that most of a user's `own` items share, or else its first."""
        themes = self._table["theme"]
        shared = Counter(themes[np.isin(self._item, own)])
        chosen = (
            max(self._rows.get(item, ()), key=lambda row: shared[themes[row]], default=None)
            for item in items
        )
        return [[] if row is None else [self._reason(row)] for row in chosen]

    def _reason(self, row: int) -> Reason:
        return reason("praised", **{name: cells[row] for name, cells in self._table.items()})

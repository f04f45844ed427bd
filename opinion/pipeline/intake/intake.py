"""What a run has read, as the later passes take it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from opinion.arrays import Array
from opinion.pipeline.intake.staging import Chosen, Staged
from opinion.reasons.sample import labels

SETTLED = ["key", "product", "date", "revised", "stars"]  # only once all tables have been read


@dataclass(frozen=True)
class Intake:
    """What a run has read. The text stays on disk."""

    staged: Sequence[Staged]
    products: pd.DataFrame  # all that the model will have
    listed: pd.DataFrame | None  # what products files have said of those
    rows: pd.DataFrame  # the keys, `size` and `product` of each review to add, by staged position
    dropped: Counter[str]  # how many other rows there were, by reason
    noted: dict[str, Any]  # for the manifest

    def without(self, reason: str, rows: pd.Series | Array) -> Self:
        dropped = self.dropped + Counter({reason: int(rows.sum())})
        return replace(self, rows=self.rows[~rows], dropped=dropped)

    def by_part(self, rows: pd.DataFrame) -> Iterator[Chosen]:
        """Some of `rows`, in their order, grouped by the staged part that holds them."""
        first = 0
        for file in self.staged:
            for path, staged in zip(file.paths, file.rows, strict=True):
                own = rows.loc[first : first + len(staged) - 1, SETTLED]
                own = own.assign(**labels(self.products, own["product"]))
                if len(own):
                    yield Chosen(path, own.set_axis(own.index - first))
                first += len(staged)

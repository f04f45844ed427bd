"""What the user gave `train` or `update` to read, and how."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd
from more_itertools import unique_everseen

from corpora.cells.scales import Scale
from corpora.cells.values import fold
from corpora.errors import InputError
from corpora.layouts.products import read_products
from corpora.reading.locations import STDIN, expand, place
from corpora.reading.sources import Reading
from corpora.reading.tables import Source
from corpora.schemas.habits import Habits
from corpora.schemas.review_columns import Chosen
from corpora.schemas.reviews import KEPT_ROLES, ReviewFile
from opinion.text.names import word_list

Sources: TypeAlias = Source | Sequence[Source]


@dataclass(frozen=True, eq=False)
class Exports:
    reviews: Sources
    products: Source | None
    product: str | None
    columns: Chosen
    keep: str | Sequence[str]
    scale: str | tuple[float, float] | None
    skip_bad_rows: bool
    reading: Reading

    def given_scale(self) -> Scale | None:
        return None if self.scale is None else Scale.parse(self.scale)

    def listed(self) -> pd.DataFrame | None:
        return None if self.products is None else read_products(self.products, self.reading)

    def kept(self, already: Sequence[str]) -> list[str]:
        """The columns that are stored with each review: those so far, then the new ones."""
        names = [fold(name) if fold(name) in KEPT_ROLES else name for name in word_list(self.keep)]
        return list(unique_everseen([*already, *names], key=fold))

    def files(
        self, model: Path, kept: Sequence[str], habits: Habits, on_cluster: bool
    ) -> list[ReviewFile]:
        reviews = self.reviews
        if isinstance(reviews, pd.Series):
            reviews = reviews.to_frame("text")
        given = [reviews] if isinstance(reviews, str | PathLike | pd.DataFrame) else list(reviews)
        frames = [source for source in given if isinstance(source, pd.DataFrame)]
        names = expand((s for s in given if not isinstance(s, pd.DataFrame)), but=model)
        # One file by itself may be both the reviews and the list of their products.
        if isinstance(self.products, str | PathLike) and len(names) + len(frames) > 1:
            names = [name for name in names if place(name) != place(self.products)]
        if on_cluster:
            if STDIN in names:
                raise InputError("A cluster cannot read standard input. Give it files.")
            names = [name if "://" in name else str(Path(name).absolute()) for name in names]
        keep = [name for name in kept if name not in KEPT_ROLES]
        return [
            ReviewFile(source, self.columns, self.reading, keep, self.skip_bad_rows, habits)
            for source in (*names, *frames)
        ]

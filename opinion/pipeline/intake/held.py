"""A run's rows against what the model's folder holds, has replaced, and was told to remove."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from opinion.arrays import Array
from opinion.model import Model
from opinion.pipeline.intake import deduplication, versions
from opinion.pipeline.intake.deduplication import SHORT_TEXT, TIME_ZONE_GAP
from opinion.storage.keys import IDENTITY, NO_KEY
from opinion.storage.review_store import TEXT_COLUMNS
from opinion.storage.tombstones import read_tombstones

ABSENT = -1  # in place of the number of a product that a run doesn't have
_KEYS = ("id_key", "text_key", "body_key")


@dataclass(frozen=True, eq=False)
class Held:
    """What a model holds. Products go by the run's numbers, which need not be the model's."""

    folder: Path
    numbers: pd.Series  # by the model's number of a product, the run's
    tombstones: pd.DataFrame

    @classmethod
    def of(cls, model: Model, products: pd.Series, renamed: pd.Series) -> Self:
        """`products` maps the run's product ids to numbers, and `renamed` former ids to new."""

        def current(ids: pd.Series) -> pd.Series:
            return ids.map(renamed).astype("str").fillna(ids)

        def numbered(ids: pd.Series) -> Array:
            return products.reindex(ids, fill_value=ABSENT).to_numpy()

        tombstones = read_tombstones(model.contents.read, model.manifest)
        tombstones["product_id"] = current(tombstones["product_id"])
        tombstones["product"] = numbered(tombstones["product_id"])
        # Their labels are below zero, so that they are no stored review's number.
        tombstones.index = -1 - np.arange(len(tombstones))
        numbers = pd.Series(numbered(current(model.products.index.to_series())))
        return cls(model.store.folder.absolute(), numbers, tombstones)

    def without_versions(self) -> Self:
        return replace(self, tombstones=self.tombstones[~self.tombstones["replaced"]])

    def of_products(self, products: pd.Index) -> Self:
        """What one shard needs."""
        return replace(
            self,
            numbers=self.numbers[self.numbers.isin(products)],
            tombstones=self.tombstones[self.tombstones["product"].isin([*products, ABSENT])],
        )

    @cached_property
    def _model(self) -> Model:
        return Model(self.folder)

    def stored(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The stored reviews that share a key or the period with these rows, by number."""
        wanted = {key: rows[key] for key in _KEYS}
        wanted["body_key"] = pd.concat([rows["body_key"], rows["former_key"]])
        known = {key: pd.Index(own[own != NO_KEY].unique()) for key, own in wanted.items()}
        first, last = rows["date"].min() - TIME_ZONE_GAP, rows["date"].max() + TIME_ZONE_GAP

        def near(part: pd.DataFrame) -> Array:  # only those are kept in memory
            shared = [keys.get_indexer(part[key]) >= 0 for key, keys in known.items()]
            outside = (part["date"] < first) | (part["date"] > last)
            ours = part["product"].isin(self.numbers.index)
            return (ours & (np.any(shared, axis=0) | ~outside)).to_numpy()

        found = self._model.stored_reviews.holding(self.numbers.index).scores(IDENTITY, near)
        return found.assign(product=self.numbers.loc[found["product"]].to_numpy(np.int32))

    def up_to_date(self, rows: pd.DataFrame, stored: pd.DataFrame, fill: bool) -> pd.DataFrame:
        """Without the versions that the model has replaced.

        If `fill`, the stored version takes the place of each, under the label in `stored_as`.
        """
        replaced = self.tombstones[self.tombstones["replaced"]]
        outdated = versions.outdated(_as_known(rows, replaced), replaced)
        current = versions.successors(outdated, stored) if fill else pd.Series([], dtype=np.int64)
        rows = rows.drop(outdated.index.difference(current.index)).assign(stored_as=ABSENT)
        rows.loc[current.index, IDENTITY] = stored.loc[current].set_axis(current.index)
        rows.loc[current.index, "stored_as"] = current
        return rows

    def filled(self, part: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
        """With the stored id and text of those `rows` whose place a stored version has taken."""
        reviews = rows["stored_as"].loc[part.index].loc[lambda number: number != ABSENT]
        part, texts = part.copy(), self._model.stored_reviews.texts(reviews)
        part.loc[reviews.index, TEXT_COLUMNS] = texts.set_axis(reviews.index)
        return part.assign(own_id=part["id_key"] != NO_KEY)

    def without_removed(
        self, rows: pd.DataFrame, stored: pd.DataFrame, dropped: Counter[str]
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The other rows, and their pairs with the `stored` reviews."""
        removed = _with_products(self.tombstones[~self.tombstones["replaced"]], rows)
        # Together, since all of them show whether a table is a re-export.
        known = pd.concat([stored, removed[IDENTITY]])
        compared = _as_known(rows, known)
        pairs = deduplication.pair(known, compared)
        gone = pairs["old"].isin(removed.index)
        # However its author and date are given now, a removed text of some length is that review.
        left = compared.drop(pairs["new"])
        again = left[left["size"] > SHORT_TEXT].reset_index(names="row")
        again = again.merge(removed.drop(pairs["old"][gone])[["product", "body_key"]])["row"]
        labels = pd.Index(pairs["new"][gone]).union(again.unique())
        dropped["removed from the model"] += len(labels)
        return rows.drop(labels), pairs[~gone]


def _as_known(rows: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """With its former key, where that is how a text is known. The author's key was made from it."""
    former = (rows["former_key"] != NO_KEY) & ~rows["body_key"].isin(known["body_key"])
    former &= rows["former_key"].isin(known["body_key"])
    return rows.assign(
        body_key=rows["body_key"].mask(former, rows["former_key"]),
        author_key=rows["author_key"].mask(former, NO_KEY),
    )


def _with_products(removed: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """A removed review whose product the run lacks is looked for under any product."""
    absent, rows = removed[removed["product"] == ABSENT], _as_known(rows, removed)
    pairs = absent.drop(columns="product").reset_index(names="label")
    pairs = pairs.merge(rows, on="body_key", suffixes=("", "_now"))
    same = pairs["size"] > SHORT_TEXT
    for key in ("id_key", "author_key"):
        same |= (pairs[key] != NO_KEY) & (pairs[key] == pairs[f"{key}_now"])
    found = pairs[same].groupby("label")["product"].first()
    placed = [removed.drop(absent.index), absent.loc[found.index].assign(product=found)]
    return pd.concat(placed).astype({"product": np.int32})

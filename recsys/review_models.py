"""Review models among a recommender's files, and what their products are praised for."""

import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from opinion.storage.model_folder import REVIEW_MODEL, kind_of

if TYPE_CHECKING:
    from opinion.model import Model

FEWEST_PRAISING = 2  # reviews, so that one person's remark makes no feature
FEW_REVIEWS = 10  # of a product, below which one remark has to do
_ROUNDING = 1e-9  # so that equal shares compare as equal


def with_models_read(data: Any, read: Callable[["Model"], Any]) -> Any:
    """The data, in which each review model or model folder is replaced by `read(model)`."""
    if isinstance(data, Mapping):
        named = {name: with_models_read(source, read) for name, source in data.items()}
        # Tables that come with names of their own keep those.
        return [own if isinstance(own, Mapping) else {name: own} for name, own in named.items()]
    if isinstance(data, list | tuple):
        return [with_models_read(one, read) for one in data]
    if data is None or isinstance(data, pd.DataFrame):
        return data
    is_path = isinstance(data, str | os.PathLike)
    if is_path and kind_of(data) != REVIEW_MODEL.name:
        return data
    from opinion.model import Model

    return read(Model(data) if is_path else data)


def praised_themes(model: "Model") -> pd.DataFrame:
    """A row for each review and theme of praise, whose name is its `feature`."""
    themes = model.theme_store
    members = themes.of(model.stored_reviews.ranked.index, "praise")
    return members.assign(feature=themes.listed.shown["name"].reindex(members["theme"]).array)


def praising(members: pd.DataFrame) -> pd.DataFrame:
    """By `product` and `feature`, how many reviews are `praising` it."""
    cells = members.groupby(["product", "feature"], as_index=False)
    return cells.agg(praising=("review", "nunique"))


def known_for(praise: pd.DataFrame, model: "Model") -> pd.DataFrame:
    """The rows of `praising` in which a product is praised at least as often as all are."""
    reviews = model.stored_reviews.ranked["product"].value_counts()
    own = reviews.reindex(praise["product"]).to_numpy()
    usual = praise.groupby("feature")["praising"].transform("sum") / reviews.sum()
    enough = (praise["praising"] >= FEWEST_PRAISING) | (own < FEW_REVIEWS)
    return praise[enough & (praise["praising"] / own >= usual - _ROUNDING)]

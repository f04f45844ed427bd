"""Who will order where: the learned ranker, and the published solution beside it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler

from corpora.errors import InputError
from opinion.arrays import Array
from recsys import metrics
from recsys.geography import distances
from recsys.orders.features import LOCATION_TYPES, Evidence, Places

FOLDS = 5
MOST_NEGATIVES = 300_000
CLASSIC_ROWS, CLASSIC_THRESHOLD = 60_000, 0.8
_CELLS = 500_000  # places × vendors in memory at once


class Ranker:
    """Gradient boosting. Each training row's features come from the other folds' customers."""

    def __init__(self, places: Places, ordered: Array, vendors: Places) -> None:
        fold = metrics.folds(places.table["customer_id"].tolist(), FOLDS)
        _require_orders(len(np.unique(fold[ordered.any(axis=1)])) > 2 and not ordered.all())
        self.evidence, self._vendors = Evidence(places, ordered, vendors), len(vendors)
        kept = min(MOST_NEGATIVES / (~ordered).sum(), 1)
        used = ordered | (np.random.default_rng(0).random(ordered.shape) < kept)
        rows, order = [], []
        for number in np.unique(fold):
            others, own = np.flatnonzero(fold != number), np.flatnonzero(fold == number)
            evidence = Evidence(places[others], ordered[others], vendors)
            for block in _blocks(places[own], len(vendors)):
                rows.append(evidence.features(places[own[block]])[used[own[block]]])
                order.append(own[block])
        at = np.concatenate(order)
        self._x, self._y = np.concatenate(rows), ordered[at][used[at]]
        self._fold, self._weight = (
            np.repeat(fold[at], used[at].sum(axis=1)),
            np.where(self._y, 1, 1 / kept),
        )
        self._x[:, np.isnan(self._x).all(axis=0)] = 0
        self._model = self._fit(np.full(len(self._y), True))

    def chances(self, places: Places) -> Array:
        def rows(block: Places) -> Array:
            features = self.evidence.features(block)
            return features.reshape(-1, features.shape[-1])

        return _predict(self._model, rows, places, self._vendors)

    @cached_property
    def threshold(self) -> float:
        """The best for F1 on held-out customers. One fold will do if it has many orders."""
        scores = np.full(len(self._y), np.nan)
        for number in np.unique(self._fold):
            held = self._fold == number
            scores[held] = self._fit(~held).predict_proba(self._x[held])[:, 1]
            if self._y[np.isfinite(scores)].sum() > 5_000:
                break
        tried = np.isfinite(scores)
        return metrics.best_threshold(scores[tried], self._y[tried], self._weight[tried])

    def _fit(self, rows: Array) -> Any:
        x, y = self._x[rows], self._y[rows]
        x[:, np.isnan(x).all(axis=0)] = 0  # scikit-learn cannot bin a column with no values
        model = HistGradientBoostingClassifier(
            learning_rate=0.05,
            max_iter=150,
            max_leaf_nodes=int(np.clip(y.sum() // 300, 6, 40)),
            min_samples_leaf=int(np.clip(len(y) // 1000, 10, 200)),
            l2_regularization=10,
            max_features=0.4,
            early_stopping=False,
            random_state=0,
        )
        return model.fit(x, y, self._weight[rows])


class Classic:
    """Nearest neighbours by cosine, on rows balanced by SMOTE."""

    threshold = CLASSIC_THRESHOLD

    def __init__(self, places: Places, ordered: Array, vendors: Places) -> None:
        from imblearn.over_sampling import SMOTE

        self._vendors = vendors
        drawn = np.random.default_rng(0).permutation(len(places))[
            : max(CLASSIC_ROWS // len(vendors), 50)
        ]
        x, y = self._rows(places[drawn]), ordered[drawn].ravel()
        _require_orders(min(y.sum(), (~y).sum()) > 5)
        self._typical = x.median().fillna(0)
        scaler = StandardScaler().fit(x.fillna(self._typical))
        balanced = SMOTE(random_state=0).fit_resample(scaler.transform(x.fillna(self._typical)), y)
        # On unit vectors the cosine and a tree's Euclidean metric choose the same neighbours.
        neighbours = make_pipeline(
            Normalizer(), KNeighborsClassifier(algorithm="kd_tree", n_jobs=-1)
        )
        self._model = make_pipeline(scaler, neighbours.fit(*balanced))

    def chances(self, places: Places) -> Array:
        def rows(block: Places) -> pd.DataFrame:
            return self._rows(block).fillna(self._typical)

        return _predict(self._model, rows, places, len(self._vendors))

    def _rows(self, places: Places) -> pd.DataFrame:
        table, vendors = places.table, self._vendors.table
        own = (table["latitude"], table["longitude"], table["location_type"].map(LOCATION_TYPES))
        columns = np.broadcast_arrays(
            distances(places.points, self._vendors.points),
            *(values.to_numpy(float)[:, None] for values in own),
            *(
                vendors[name].to_numpy(float)
                for name in ("latitude", "longitude", "vendor_rating", "delivery_charge")
            ),
        )
        return pd.DataFrame(np.stack(columns, axis=-1).reshape(-1, len(columns)))


def _predict(model: Any, rows: Callable[[Places], Any], places: Places, vendors: int) -> Array:
    """Place × vendor chances. `rows` gives the model's input for each vendor at some places."""
    chances = np.zeros((len(places), vendors))
    for block in _blocks(places, vendors):
        chances[block] = model.predict_proba(rows(places[block]))[:, 1].reshape(len(block), -1)
    return chances


def _blocks(places: Places, vendors: int) -> Iterator[Array]:
    """Positions of places, in groups that fit in memory and never split a customer."""
    customer = places.table["customer_id"].factorize()[0]
    block = customer % (len(places) * vendors // _CELLS + 1)
    return (np.flatnonzero(block == number) for number in np.unique(block))


def _require_orders(enough: bool) -> None:
    if not enough:
        raise InputError("There are too few orders to learn from. It takes ten customers or so.")

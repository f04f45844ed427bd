"""Who will order where: the learned ranker, and the published solution beside it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import lightgbm
import numpy as np
import pandas as pd

from corpora.errors import InputError
from opinion.arrays import Array, unit
from recsys import metrics
from recsys.geography import distances
from recsys.orders.features import LOCATION_TYPES, Locations, OrderStats
from recsys.stored.storage import State

FOLDS = 5  # of customers
FEWEST_FOLDS = 3  # with orders: one to hold out, one to learn from, and one for its features
TREES = 150  # the time to fit and to answer grows with them
THRESHOLD_ORDERS = 5_000  # enough to set a threshold by
MOST_NEGATIVES = 300_000  # rows without an order; more are sampled down, to bound time and memory
ORDERS_PER_LEAF = 300  # so that a small table gets small trees
CLASSIC_ROWS = 60_000  # places × vendors; the search for neighbours slows with more
CLASSIC_FEWEST_PLACES = 50  # however many vendors there are
CLASSIC_THRESHOLD = 0.8  # four of the five neighbours
SMOTE_NEIGHBOURS = 5  # as in the paper
_CELLS = 500_000  # places × vendors in memory at once


class Examples(NamedTuple):
    """A row for each place and vendor that was sampled."""

    features: Array
    ordered: Array
    fold: Array
    stands_for: Array


class Ranker:
    """Gradient boosting, kept as LightGBM's own text."""

    def __init__(self, stats: OrderStats, vendors: Locations, learned: State) -> None:
        self._stats = stats
        self._vendors = len(vendors)
        self._trees = lightgbm.Booster(model_str=learned["trees"])
        self.threshold = float(learned["threshold"])

    @staticmethod
    def learn(places: Locations, ordered: Array, vendors: Locations) -> State:
        examples = examples_of(places, ordered, vendors)
        trees = _boosted(examples, np.full(len(examples.fold), True))
        return {"trees": trees.model_to_string(), "threshold": np.array(_threshold(examples))}

    def probabilities(self, places: Locations) -> Array:
        def predict(block: Locations) -> Array:
            features = self._stats.features(block)
            rows = features.reshape(-1, features.shape[-1])
            return np.asarray(self._trees.predict(rows, num_threads=1))

        return _predict(predict, places, self._vendors)


def examples_of(places: Locations, ordered: Array, vendors: Locations) -> Examples:
    """Each row's features come from the other folds' customers."""
    fold = metrics.folds(places.table["customer_id"].tolist(), FOLDS)
    _require_orders(len(np.unique(fold[ordered.any(axis=1)])) >= FEWEST_FOLDS and not ordered.all())
    kept = min(MOST_NEGATIVES / (~ordered).sum(), 1)
    used = ordered | (np.random.default_rng(0).random(ordered.shape) < kept)
    rows, order = [], []
    for number in np.unique(fold):
        others, own = np.flatnonzero(fold != number), np.flatnonzero(fold == number)
        stats = OrderStats(places[others], ordered[others], vendors)
        for block in _blocks(places[own], len(vendors)):
            rows.append(stats.features(places[own[block]])[used[own[block]]])
            order.append(own[block])
    at = np.concatenate(order)
    truth, folds = ordered[at][used[at]], np.repeat(fold[at], used[at].sum(axis=1))
    return Examples(np.concatenate(rows), truth, folds, np.where(truth, 1, 1 / kept))


def _threshold(examples: Examples) -> float:
    """The best for F1 on held-out customers. One fold will do if it has many orders."""
    scores = np.full(len(examples.fold), np.nan)
    for number in np.unique(examples.fold):
        held = examples.fold == number
        scores[held] = _boosted(examples, ~held).predict(examples.features[held], num_threads=1)
        if examples.ordered[np.isfinite(scores)].sum() > THRESHOLD_ORDERS:
            break
    tried = np.isfinite(scores)
    return metrics.best_threshold(
        scores[tried], examples.ordered[tried], examples.stands_for[tried]
    )


def _boosted(examples: Examples, rows: Array) -> lightgbm.Booster:
    truth = examples.ordered[rows]
    settings = {
        "objective": "binary",
        "learning_rate": 0.05,
        "num_leaves": int(np.clip(truth.sum() // ORDERS_PER_LEAF, 6, 40)),
        "min_data_in_leaf": int(np.clip(len(truth) // 1000, 10, 200)),
        "lambda_l2": 10,
        "feature_fraction_bynode": 0.4,
        "num_threads": 1,  # on a busy machine, more of them spin and wait for each other
        "force_row_wise": True,
        "verbosity": -1,
        "seed": 0,
    }
    data = lightgbm.Dataset(examples.features[rows], truth, weight=examples.stands_for[rows])
    return lightgbm.train(settings, data, TREES)


class Classic:
    """Nearest neighbours by cosine, on rows balanced by SMOTE."""

    threshold = CLASSIC_THRESHOLD

    def __init__(self, stats: OrderStats, vendors: Locations, learned: State) -> None:
        from sklearn.neighbors import KNeighborsClassifier

        self._vendors = vendors
        self._typical, self._mean, self._spread = learned["scaling"]
        # On unit vectors the cosine and a tree's Euclidean metric choose the same neighbours.
        self._neighbours = KNeighborsClassifier(algorithm="kd_tree", n_jobs=-1)
        self._neighbours.fit(unit(learned["rows"]), learned["ordered"])

    @staticmethod
    def learn(places: Locations, ordered: Array, vendors: Locations) -> State:
        from sklearn.preprocessing import StandardScaler

        drawn = np.random.default_rng(0).permutation(len(places))
        drawn = drawn[: max(CLASSIC_ROWS // len(vendors), CLASSIC_FEWEST_PLACES)]
        x, y = _classic_rows(places[drawn], vendors), ordered[drawn].ravel()
        _require_orders(min(y.sum(), (~y).sum()) > SMOTE_NEIGHBOURS)
        typical = x.median().fillna(0)
        scaler = StandardScaler()
        rows, y = smote(scaler.fit_transform(x.fillna(typical)), y)
        scaling = np.stack([typical, scaler.mean_, scaler.scale_])
        return {"rows": rows, "ordered": y, "scaling": scaling}

    def probabilities(self, places: Locations) -> Array:
        def predict(block: Locations) -> Array:
            rows = _classic_rows(block, self._vendors).fillna(pd.Series(self._typical)).to_numpy()
            return self._neighbours.predict_proba(unit((rows - self._mean) / self._spread))[:, 1]

        return _predict(predict, places, len(self._vendors))


MODELS: dict[str, type[Ranker | Classic]] = {"default": Ranker, "classic": Classic}


def smote(rows: Array, labels: Array) -> tuple[Array, Array]:
    """Balance two classes with random points between neighbours of the rarer (Chawla et al.)."""
    from sklearn.neighbors import NearestNeighbors

    rarer_label = labels.sum() < (~labels).sum()
    rarer = rows[labels == rarer_label]
    missing = len(rows) - 2 * len(rarer)
    search = NearestNeighbors(n_neighbors=SMOTE_NEIGHBOURS + 1).fit(rarer)
    neighbours = search.kneighbors(rarer, return_distance=False)[:, 1:]  # the first is the row
    random = np.random.RandomState(0)  # it draws what imbalanced-learn's SMOTE draws
    start, nth = np.divmod(random.randint(neighbours.size, size=missing), SMOTE_NEIGHBOURS)
    steps = random.uniform(size=(missing, 1))
    made = rarer[start] + steps * (rarer[neighbours[start, nth]] - rarer[start])
    return np.vstack([rows, made]), np.append(labels, np.full(missing, rarer_label))


def _classic_rows(places: Locations, vendors: Locations) -> pd.DataFrame:
    table = places.table
    own = (table["latitude"], table["longitude"], table["location_type"].map(LOCATION_TYPES))
    theirs = ("latitude", "longitude", "vendor_rating", "delivery_charge")
    columns = np.broadcast_arrays(
        distances(places.points, vendors.points),
        *(values.to_numpy(float)[:, None] for values in own),
        *(vendors.table[name].to_numpy(float) for name in theirs),
    )
    return pd.DataFrame(np.stack(columns, axis=-1).reshape(-1, len(columns)))


def _predict(predict: Callable[[Locations], Array], places: Locations, vendors: int) -> Array:
    """Place × vendor probabilities. `predict` gives them for some places, one after the other."""
    probabilities = np.zeros((len(places), vendors))
    for block in _blocks(places, vendors):
        probabilities[block] = predict(places[block]).reshape(len(block), -1)
    return probabilities


def _blocks(places: Locations, vendors: int) -> Iterator[Array]:
    """Positions of places, in groups that fit in memory and never split a customer."""
    customer = places.table["customer_id"].factorize()[0]
    block = customer % (len(places) * vendors // _CELLS + 1)
    return (np.flatnonzero(block == number) for number in np.unique(block))


def _require_orders(enough: bool) -> None:
    if not enough:
        raise InputError("There are too few orders to learn from. It takes ten customers or so.")

"""Which restaurants will this address order from?"""

import logging
from functools import cached_property

import numpy as np
import pandas as pd

from corpora.cells.values import as_id
from corpora.errors import InputError, check_top
from corpora.layouts.orders import (
    DELIVERIES,
    KEY,
    KEY_SEPARATOR,
    KEYS,
    PLACE,
    TEST_LOCATIONS,
    deliveries,
    key_parts,
)
from corpora.layouts.table_sets import require
from corpora.messages import Caution, Notice
from opinion.answers.answer import Answer
from opinion.arrays import Array
from recsys import metrics
from recsys.base import Recommender, as_table, best
from recsys.geography import Point, are_degrees, distances, in_space, read_point
from recsys.orders.features import NARROW, WIDE, Locations, OrderStats
from recsys.orders.models import MODELS, Classic, Ranker
from recsys.reasons import Reason, reason
from recsys.stored.addresses import as_stored, hash_notices, respelled
from recsys.stored.storage import State

_POINT = ["latitude", "longitude"]
TEST_FOLDS = 5  # `evaluate` holds out one of so many folds of customers
TUNING_FOLDS = 3  # and, of the rest, one of so many for the baselines' thresholds

log = logging.getLogger(__name__)


class Orders(Recommender):
    command = "orders"
    item = "vendor_id"
    layouts = DELIVERIES
    sample = "orders"

    def _prepare(self, learned: State | None) -> None:
        self._data = data = deliveries(self.tables, self.settings.meanings, notify=learned is None)
        everything = pd.concat(
            [table[_POINT] for table in (data.vendors, data.train, data.test) if table is not None]
        )
        # Masked coordinates keep near things near, and nothing else. They are taken as a plane.
        self.degrees = are_degrees(everything.to_numpy(float))
        self._vendors = self._places(data.vendors)
        self._train = self._places(data.train.sort_values(PLACE, ignore_index=True))
        self._ordered = self._orders_at(self._train.table, PLACE) > 0
        self._open = data.vendors["enabled"].to_numpy() != 0
        self._stats = OrderStats(self._train, self._ordered, self._vendors)

    def _learn(self) -> State:
        data = self._data
        counts = len(data.orders), len(data.train), len(data.vendors), (~self._open).sum()
        template = "Orders: %s, at %s locations. Vendors: %s, of which %s are closed."
        log.info(template, *map("{:,}".format, counts))
        known = pd.MultiIndex.from_frame(pd.concat([data.train, data.test])[PLACE])
        if lost := int((~pd.MultiIndex.from_frame(data.orders[PLACE]).isin(known)).sum()):
            log.warning(
                "Orders at unlisted locations, used only as their customers' history: %d.", lost
            )
        return MODELS[self.method].learn(self._train, self._ordered, self._vendors)

    def answer(self, at: str | Point, *, top: int = 10, user: str | None = None) -> Answer:
        """The likeliest vendors for one point. `score` is the chance of an order."""
        check_top(top)
        user = None if user is None else as_id(user)
        point = dict(zip(_POINT, read_point(at, "at", self.degrees), strict=True))
        customer = "" if user is None else as_stored(user, self._customers)
        row = point | {"customer_id": customer, "location_number": "0", "location_type": ""}
        place = self._places(pd.DataFrame([row]).assign(verified=1.0, female=np.nan))
        gap = distances(place.points, self._vendors.points)[0]
        past = self._orders_at(place.table, ["customer_id"])[0]
        probabilities = self._with_history(self._model.probabilities(place)[0], past)
        chosen = best(np.where(self._open, probabilities, -np.inf), top)
        share = self._stats.nearby(place)[0][NARROW][0]
        notices: list[Notice] = []
        if stranger := user is not None and not past.any():
            template = "Customer {user!r} has no orders, so this is the list for anyone there."
            notices.append(Caution("unknown_user", template, user=user))
        if self._stats.is_remote(place.points[0]):
            template = "No known address is near that point. Is it latitude, then longitude?"
            notices.append(Caution("remote_point", template))
            share = np.zeros(len(share))

        reasons = [self._reasons(vendor, past, share, gap) for vendor in chosen]
        vendors = self._vendors.table.iloc[chosen]
        details = {
            "name": vendors["name"].to_numpy(),
            "tags": vendors["vendor_tag_name"].to_numpy(),
        }
        supported = (share > 0) | (past > 0)
        fallback = ~supported[chosen] | stranger
        return Answer(
            self._result(vendors.index, probabilities[chosen], reasons, fallback, details), notices
        )

    recommend = as_table(answer)

    def submission(self) -> pd.DataFrame:
        """A 0 or 1 `target` for each of the sample's keys or, without one, for all keys."""
        require(self.tables, TEST_LOCATIONS)
        test = self._data.test
        assert test is not None
        vendors = self._vendors.table
        if KEYS.name in self.tables:
            keys = key_parts(self.tables[KEYS.name])
        else:
            keys = test[PLACE].merge(vendors.index.to_series(name="vendor_id"), how="cross")
            others = keys[["location_number", "vendor_id"]]
            keys[KEY] = keys["customer_id"].str.cat(others, sep=KEY_SEPARATOR)
        listed = pd.concat([test, self._train.table]).drop_duplicates(PLACE)
        asked = keys[PLACE].drop_duplicates().merge(listed, how="left", indicator=True)
        vendor = vendors.index.get_indexer(keys["vendor_id"])
        unlisted_places = (asked["_merge"] == "left_only").sum()
        if lost := int(unlisted_places + keys["vendor_id"][vendor < 0].nunique()):
            log.warning("Locations and vendors that only the sample submission names: %d.", lost)
        probabilities = self._model.probabilities(self._places(asked))
        probabilities = self._with_history(probabilities, self._orders_at(asked, ["customer_id"]))
        yes = (probabilities >= self._model.threshold) | (self._orders_at(asked, PLACE) > 0)
        yes &= self._open
        place = keys.groupby(PLACE, sort=False).ngroup()
        target = (yes[place, vendor] & (vendor >= 0)).astype(int)
        for notice in hash_notices(asked["customer_id"], self.spellings):
            notice.log(log)
        return respelled(pd.DataFrame({KEY: keys[KEY].array, "target": target}), self.spellings)

    def evaluate(self) -> pd.DataFrame:
        """Precision, recall and F1 on a fifth of the customers, all fitted on the rest."""
        # The prefix makes this split independent of the folds that fitting uses.
        salted = [f"held out {name}" for name in self._train.table["customer_id"]]
        held = metrics.folds(salted, TEST_FOLDS) == 0
        if not self._ordered[held].any():
            raise InputError("There are too few customers with orders to hold any out.")
        test, truth = self._train[np.flatnonzero(held)], self._ordered[held]
        fit, ordered = self._train[np.flatnonzero(~held)], self._ordered[~held]
        stats = OrderStats(fit, ordered, self._vendors)
        models = {
            name: kind(stats, self._vendors, kind.learn(fit, ordered, self._vendors))
            for name, kind in MODELS.items()
        }
        said = {
            name: model.probabilities(test) >= model.threshold for name, model in models.items()
        }

        # The baselines' thresholds are tuned on held-out customers too.
        inner = metrics.folds(fit.table["customer_id"].tolist(), TUNING_FOLDS) == 0
        tuning = self._baselines(
            fit[np.flatnonzero(~inner)], ordered[~inner], fit[np.flatnonzero(inner)]
        )
        for name, scores in self._baselines(fit, ordered, test).items():
            said[name] = scores >= metrics.best_threshold(
                tuning[name].ravel(), ordered[inner].ravel()
            )
        rows = [
            (name, *metrics.precision_recall_f1(yes, truth), int(truth.sum()))
            for name, yes in said.items()
        ]
        return pd.DataFrame(rows, columns=["method", "precision", "recall", "f1", "true_keys"])

    @cached_property
    def _model(self) -> Ranker | Classic:
        return MODELS[self.method](self._stats, self._vendors, self.learned)

    @cached_property
    def _customers(self) -> pd.Index:
        return pd.Index(self._data.orders["customer_id"].unique())

    @cached_property
    def _repeat_rate(self) -> float:
        """How often a customer who has ordered from a vendor does so again, smoothed."""
        orders = self._data.orders
        return float((orders.duplicated(["customer_id", "vendor"]).sum() + 1) / (len(orders) + 2))

    def _reasons(self, vendor: int, past: Array, share: Array, gap: Array) -> list[Reason]:
        reasons = []
        if past[vendor]:
            reasons.append(reason("ordered_before", orders=int(past[vendor])))
        if share[vendor] > 0:
            reasons.append(reason("ordered_nearby", share=float(share[vendor])))
        if np.isfinite(gap[vendor]) and self.degrees:
            reasons.append(reason("distance", km=float(gap[vendor])))
        elif np.isfinite(gap[vendor]):
            reasons.append(reason("distance_rank", rank=int((gap < gap[vendor]).sum()) + 1))
        return reasons or [reason("popular")]

    def _with_history(self, probabilities: Array, past: Array) -> Array:
        """History is added here, because in training it would be the answers themselves."""
        if self.method == "classic":
            return probabilities
        return 1 - (1 - probabilities) * (1 - self._repeat_rate) ** np.log2(1 + past)

    def _baselines(self, known: Locations, ordered: Array, places: Locations) -> dict[str, Array]:
        stats = OrderStats(known, ordered, self._vendors)
        gap = pd.DataFrame(distances(places.points, self._vendors.points))
        popularity = -pd.Series(stats.popularity).rank(ascending=False, method="first").to_numpy()
        return {
            "popularity": np.broadcast_to(popularity, gap.shape),
            "nearest": -gap.rank(axis=1, method="first").fillna(gap.shape[1] + 1).to_numpy(),
            "geographic neighbours": np.nan_to_num(stats.nearby(places)[0][WIDE]),
        }

    def _orders_at(self, places: pd.DataFrame, by: list[str]) -> Array:
        """Place × vendor: the number of orders that agree with the place on `by`."""
        found = places[by].assign(place=np.arange(len(places))).merge(self._data.orders, on=by)
        counts = np.zeros((len(places), len(self._vendors)), np.int32)
        np.add.at(counts, (found["place"], found["vendor"]), 1)
        return counts

    def _places(self, table: pd.DataFrame) -> Locations:
        points = table[_POINT].to_numpy(float)
        points = np.where(np.isnan(points).any(axis=1, keepdims=True), np.nan, points)
        return Locations(table, in_space(points) if self.degrees else points)

"""What some customers' orders say about each vendor at other people's locations."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from corpora.layouts.orders import VENDOR_NUMBERS
from opinion.arrays import Array
from recsys.geography import distances

NEIGHBOURS = (10, 30, 100, 300)  # the sizes of the neighbourhoods, in addresses
NARROW = 30  # the one whose radius shows how dense a place is, and that a reason calls nearby
WIDE = 100  # the one that shows the local taste
# A point is remote if its nearest address is several times as far as nearly any address's tenth.
REMOTE_TIMES = 3
REMOTE_NEIGHBOUR = 10
REMOTE_QUANTILE = 0.99
REMOTE_SAMPLE = 2_000  # addresses, so that one query stays quick
REACHES = (0.5, 0.9)  # a vendor's reach is the distance that holds such a share of its customers
LOCATION_TYPES = {"home": 0, "work": 1, "other": 2}


@dataclass(frozen=True)
class Locations:
    """Locations, with positions in which a straight line is a distance. NaN if there is none."""

    table: pd.DataFrame
    points: Array

    def __getitem__(self, rows: Array) -> "Locations":
        return Locations(self.table.iloc[rows], self.points[rows])

    def __len__(self) -> int:
        return len(self.points)


class OrderStats:
    """Built from `known` places. To keep answers out of features, ask it about other customers."""

    def __init__(self, known: Locations, ordered: Array, vendors: Locations) -> None:
        self._vendors = vendors
        self.popularity = (ordered.sum(axis=0) + 0.5) / (len(known) + 1)
        placed = np.isfinite(known.points[:, 0])
        self._tree, self._ordered = KDTree(known.points[placed]), ordered[placed].astype(np.float32)
        place, vendor = np.nonzero(ordered)
        gaps = pd.Series(np.linalg.norm(known.points[place] - vendors.points[vendor], axis=1))
        by_vendor = (gaps.groupby(vendor).quantile(share) for share in REACHES)
        self._reach = [reach.reindex(range(len(vendors))).to_numpy() for reach in by_vendor]
        tags = vendors.table["vendor_tag_name"].str.lower().str.replace(r"\s*,\s*", ",", regex=True)
        tagged = tags.str.get_dummies(",").to_numpy(np.float32)
        self._tags = tagged / np.maximum(np.linalg.norm(tagged, axis=1, keepdims=True), 1)

    def nearby(self, places: Locations) -> tuple[dict[int, Array], Array]:
        """By number of neighbours, the share of them that ordered; and the `NARROW` radius."""
        placed = np.flatnonzero(np.isfinite(places.points[:, 0]))
        shares = {
            k: np.full((len(places), len(self._vendors)), np.nan, np.float32) for k in NEIGHBOURS
        }
        radius = np.full(len(places), np.nan)
        most = min(max(NEIGHBOURS), self._tree.n)
        if most and len(placed):
            gaps, nearest = self._tree.query(places.points[placed], range(1, most + 1))
            radius[placed] = gaps[:, min(NARROW, most) - 1]
            for k, share in shares.items():
                used = nearest[:, :k]
                starts = np.arange(len(placed) + 1) * used.shape[1]
                mean = np.full(used.size, 1 / used.shape[1], np.float32)
                share[placed] = (
                    csr_array((mean, used.ravel(), starts), (len(placed), self._tree.n))
                    @ self._ordered
                )
        return shares, radius

    def is_remote(self, point: Array) -> bool:
        if not self._tree.n:
            return True
        return bool(self._tree.query(point)[0] > REMOTE_TIMES * self._spacing)

    @cached_property
    def _spacing(self) -> float:
        sample = self._tree.data[:REMOTE_SAMPLE]
        gaps = self._tree.query(sample, [min(REMOTE_NEIGHBOUR, self._tree.n)])[0]
        return float(np.quantile(gaps, REMOTE_QUANTILE))

    def features(self, places: Locations) -> Array:
        """Place × vendor × feature. All of a customer's places must be passed together."""
        shares, radius = self.nearby(places)
        gap = distances(places.points, self._vendors.points)
        table, vendors = places.table, self._vendors.table
        customer = table["customer_id"].to_numpy()
        closest_own = pd.DataFrame(gap).groupby(customer).transform("min").to_numpy()
        by_place = [
            radius,
            shares[WIDE].sum(axis=1),
            table.groupby("customer_id")["customer_id"].transform("size"),
            pd.to_numeric(table["location_number"], errors="coerce"),
            table["location_type"].map(LOCATION_TYPES),
            table["verified"],
            table["female"],
        ]
        # The nearby share of orders, averaged over the vendors that serve the same things.
        similar_vendors = np.maximum((self._tags @ self._tags.T).sum(axis=0), 1)
        local_taste = shares[WIDE] @ self._tags @ self._tags.T / similar_vendors
        columns = [
            *shares.values(),
            local_taste,
            gap,
            pd.DataFrame(gap).rank(axis=1).to_numpy(),
            gap - closest_own,
            *(gap / (reach + 1e-6) for reach in self._reach),
            self.popularity,
            *(vendors[name].to_numpy(float) for name in VENDOR_NUMBERS),
            *(np.asarray(values, float)[:, None] for values in by_place),
        ]
        return np.stack(np.broadcast_arrays(*columns), axis=-1, dtype=np.float32)

"""The tables of Akeed's Restaurant Recommendation Challenge."""

import logging
from dataclasses import dataclass

import pandas as pd

from corpora.cells.values import flags, numbers, refuse, whole
from corpora.errors import InputError
from corpora.reading.folders import Folder, find_table, require_table
from corpora.reading.sources import Reading
from corpora.reading.tables import read_table

KEY = "CID X LOC_NUM X VENDOR"
PLACE = ["customer_id", "location_number"]
VENDOR_NUMBERS = [
    "vendor_rating",
    "delivery_charge",
    "serving_distance",
    "prepration_time",
    "discount_percentage",
]
TABLES = (
    "vendors",
    "orders",
    "train_customers",
    "train_locations",
    "test_customers",
    "test_locations",
    "SampleSubmission",
)
_POINT = {"latitude": ("lat",), "longitude": ("lon", "lng")}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Deliveries:
    vendors: pd.DataFrame  # by vendor id
    train: pd.DataFrame  # locations, each with its customer's details
    test: pd.DataFrame | None
    orders: pd.DataFrame  # customer_id, location_number, vendor (a position)


def read_deliveries(folder: Folder, reading: Reading) -> Deliveries:
    for name in TABLES[:4]:  # name what is missing before the long read
        require_table(folder, name)
    vendors, train = _vendors(folder, reading), _locations(folder, "train", reading)
    tested = find_table(folder, "test_locations") is not None
    names = {"customer_id": ("akeed_customer_id",), "location_number": (), "vendor_id": ()}
    orders = read_table(require_table(folder, "orders"), names, reading)
    orders["vendor"] = vendors.index.get_indexer(orders.pop("vendor_id"))
    if unlisted := int((orders["vendor"] < 0).sum()):
        log.warning("Orders left out because vendors.csv lacks their vendor: %d.", unlisted)
    test = _locations(folder, "test", reading) if tested else None
    return Deliveries(vendors, train, test, orders[orders["vendor"] >= 0])


def read_keys(folder: Folder, reading: Reading) -> pd.DataFrame | None:
    """The sample submission's keys, as they stand and in their three parts."""
    if (source := find_table(folder, "SampleSubmission")) is None:
        return None
    table = read_table(source, {KEY: ()}, reading)
    refuse(table, KEY, table[KEY].str.count(" X ") != 2, "is not a key such as A7B8IGM X 0 X 105.")
    for at, name in enumerate([*PLACE, "vendor_id"], 1):
        part = table[KEY].str.replace(r"^(.*) X (.*) X (.*)$", rf"\{at}", regex=True)
        table[name] = whole(part)
    return table


def _vendors(folder: Folder, reading: Reading) -> pd.DataFrame:
    names = {"id": ("vendor_id",), **_POINT, "vendor_tag_name": ("tags",), "name": ("vendor_name",)}
    names |= dict.fromkeys(VENDOR_NUMBERS, ()) | {"prepration_time": ("preparation_time",)}
    source = require_table(folder, "vendors")
    table = read_table(source, names, reading, optional=list(names)[1:], present=_POINT)
    table = table[~table.duplicated()]
    refuse(table, "id", table["id"].duplicated(), "is listed twice, differently.")
    if table.empty:
        raise InputError(f"{table.attrs['source']} lists no vendors.")
    values = {name: numbers(table, name) for name in (*_POINT, *VENDOR_NUMBERS)}
    return table.assign(**values).set_index("id")


def _locations(folder: Folder, side: str, reading: Reading) -> pd.DataFrame:
    """Every location, also of a customer whom the customer file lacks."""
    names = {
        "customer_id": ("akeed_customer_id",),
        "location_number": (),
        "location_type": (),
        **_POINT,
    }
    source = require_table(folder, f"{side}_locations")
    table = read_table(source, names, reading, optional=list(names)[2:], present=_POINT)
    table = table.assign(
        location_type=table["location_type"].str.lower(),
        **{name: numbers(table, name) for name in _POINT},
    )
    table.loc[table[list(_POINT)].isna().any(axis=1), list(_POINT)] = float("nan")
    table = table.drop_duplicates()
    refuse(table, "customer_id", table.duplicated(PLACE), "has two locations of one number.")
    return table.join(_customers(folder, side, reading), on="customer_id").reset_index(drop=True)


def _customers(folder: Folder, side: str, reading: Reading) -> pd.DataFrame:
    names = {"akeed_customer_id": ("customer_id",), "verified": (), "gender": ()}
    source = require_table(folder, f"{side}_customers")
    table = read_table(source, names, reading, optional=["verified", "gender"])
    female = table["gender"].str.lower().str[:1].map({"f": 1.0, "m": 0.0}).astype(float)
    table = table.assign(verified=flags(table, "verified"), female=female).drop(columns="gender")
    kept = table.sort_values("verified", ascending=False, kind="stable").drop_duplicates(
        "akeed_customer_id"
    )
    if len(kept) < len(table):
        log.info(
            "Repeated %s customers dropped, unverified first: %d.", side, len(table) - len(kept)
        )
    return kept.set_index("akeed_customer_id")

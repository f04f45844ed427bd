"""Vendors, addresses and orders, also under the names of Akeed's recommendation challenge."""

import logging
from dataclasses import dataclass, replace

import pandas as pd

from corpora.cells.values import flags, numbers, refuse, whole
from corpora.errors import InputError
from corpora.layouts import availability, feedback
from corpora.layouts.event_names import Meaning
from corpora.layouts.feedback import Meanings
from corpora.layouts.layout import Layout, ids_of, listed_once, names_of, with_ids
from corpora.layouts.table_sets import Tables, require
from corpora.messages import Parameter
from corpora.reading.sources import Reading

KEY = "CID X LOC_NUM X VENDOR"  # the column of a submission
KEY_SEPARATOR = " X "
PLACE = ["customer_id", "location_number"]
VENDOR_NUMBERS = {
    "vendor_rating": "rating stars",
    "delivery_charge": "delivery_fee",
    "serving_distance": "delivery_radius",
    "prepration_time": "preparation_time prep_time",
    "discount_percentage": "discount",
}
_POINT = {
    "latitude": "lat delivery_latitude delivery_lat",
    "longitude": "lon lng long delivery_longitude delivery_lon delivery_lng",
}
_SELLERS = "vendor restaurant merchant store shop business venue"
_CUSTOMER = f"akeed_customer_id {feedback.USER}"
_PLACE = {"customer_id": _CUSTOMER, "location_number": "location_id address_id address_number"}

log = logging.getLogger(__name__)


def _vendors(table: pd.DataFrame, _: Reading) -> pd.DataFrame:
    table = listed_once(table, "vendor_id", "vendors")
    values = {name: numbers(table, name) for name in (*_POINT, *VENDOR_NUMBERS)}
    return availability.parse(table).assign(**values)


def _placed(table: pd.DataFrame) -> pd.DataFrame:
    """A point needs both of its numbers."""
    point = pd.DataFrame({name: numbers(table, name) for name in _POINT})
    return table.assign(**point.mask(point.isna().any(axis=1), axis=0))


def _locations(table: pd.DataFrame, _: Reading) -> pd.DataFrame:
    table = _placed(with_ids(table, "customer_id"))
    table = table.assign(location_type=table["location_type"].str.lower()).drop_duplicates()
    table["location_number"] = table["location_number"].replace("", "0")
    refuse(table, "customer_id", table.duplicated(PLACE), "has two locations of one number.")
    return table


def _customers(table: pd.DataFrame, _: Reading) -> pd.DataFrame:
    table = with_ids(table, "customer_id")
    female = table["gender"].str.lower().str[:1].map({"f": 1.0, "m": 0.0}).astype(float)
    table = table.assign(verified=flags(table, "verified"), female=female).drop(columns="gender")
    kept = table.sort_values("verified", ascending=False, kind="stable")
    kept = kept.drop_duplicates("customer_id")
    if len(kept) < len(table):
        log.info("Repeated customers dropped, unverified first: %d.", len(table) - len(kept))
    return kept


def _keys(table: pd.DataFrame, _: Reading) -> pd.DataFrame:
    malformed = table[KEY].str.count(KEY_SEPARATOR) != 2
    refuse(table, KEY, malformed, "is not a key such as A7B8IGM X 0 X 105.")
    return table


ORDERS = Layout(
    "orders",
    {**_PLACE, "vendor_id": ids_of(_SELLERS), **_POINT}
    | {
        "order_id": "akeed_order_id",
        "time": feedback.ROLES["time"],
        "event": feedback.STATUS,
    },
    ("customer_id", "vendor_id"),
    lambda table, _: _placed(with_ids(table, "customer_id", "vendor_id")),
    details=("event",),
)
LOCATIONS = Layout(
    "train_locations",
    {**_PLACE, "location_type": "address_type", **_POINT},
    ("customer_id", *_POINT),
    _locations,
    key=PLACE,
)
VENDORS = Layout(
    "vendors",
    {"vendor_id": f"id {ids_of(_SELLERS)}", **_POINT, "name": names_of(_SELLERS)}
    | {
        "vendor_tag_name": "tags cuisines cuisine categories",
        **VENDOR_NUMBERS,
        **availability.ROLES,
    },
    ("vendor_id", *_POINT),
    _vendors,
    key=("vendor_id",),
)
CUSTOMERS = Layout(
    "train_customers",
    {"customer_id": _CUSTOMER, "verified": "", "gender": ""},
    ("customer_id",),
    _customers,
    key=("customer_id",),
    by_columns=False,
)
TEST_LOCATIONS = replace(LOCATIONS, name="test_locations", by_columns=False)
TEST_CUSTOMERS = replace(CUSTOMERS, name="test_customers")
KEYS = Layout("SampleSubmission", {KEY: ""}, (KEY,), _keys, key=(KEY,), by_columns=False)
DELIVERIES = (ORDERS, LOCATIONS, VENDORS, CUSTOMERS, TEST_LOCATIONS, TEST_CUSTOMERS, KEYS)


@dataclass(frozen=True)
class Deliveries:
    vendors: pd.DataFrame  # by vendor id
    train: pd.DataFrame  # locations, each with its customer's details
    test: pd.DataFrame | None
    orders: pd.DataFrame  # customer_id, location_number, vendor (a position)


def deliveries(tables: Tables, meanings: Meanings, notify: bool) -> Deliveries:
    vendors = require(tables, VENDORS).set_index("vendor_id")
    orders = require(tables, ORDERS)
    orders = orders[feedback.judge_events(orders["event"], meanings, notify) == Meaning.LIKE]
    if orders.empty:
        template = "No order is left to learn from. Name the statuses of real orders with {}."
        raise InputError(template, Parameter("good"))
    if LOCATIONS.name in tables or orders["latitude"].isna().all():
        train = require(tables, LOCATIONS)
        orders = orders.assign(location_number=orders["location_number"].replace("", "0"))
    else:  # each order says where it went
        points = orders.groupby(["customer_id", *_POINT], dropna=False).ngroup()
        number = points - points.groupby(orders["customer_id"]).transform("min")
        orders = orders.assign(location_number=number.astype("str"))
        train = orders[[*PLACE, *_POINT]].drop_duplicates(PLACE).assign(location_type="")
    orders = orders[PLACE].assign(vendor=vendors.index.get_indexer(orders["vendor_id"]))
    if notify and (unlisted := int((orders["vendor"] < 0).sum())):
        log.warning("Orders left out because their vendor isn't listed: %d.", unlisted)
    test = tables.get(TEST_LOCATIONS.name)
    return Deliveries(
        vendors,
        _with_customers(train, tables.get(CUSTOMERS.name)),
        None if test is None else _with_customers(test, tables.get(TEST_CUSTOMERS.name)),
        orders[orders["vendor"] >= 0],
    )


def key_parts(keys: pd.DataFrame) -> pd.DataFrame:
    """The sample submission's keys, as they stand and in their three parts."""
    parts = enumerate([*PLACE, "vendor_id"], 1)
    shape = r"^(.*) X (.*) X (.*)$"
    return keys.assign(
        **{name: whole(keys[KEY].str.replace(shape, rf"\{at}", regex=True)) for at, name in parts}
    )


def _with_customers(locations: pd.DataFrame, customers: pd.DataFrame | None) -> pd.DataFrame:
    """Every location, also of a customer whom the customer file lacks."""
    if customers is None:
        return locations.assign(verified=float("nan"), female=float("nan")).reset_index(drop=True)
    return locations.merge(customers, how="left")

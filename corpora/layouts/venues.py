"""Venues, visits and batches of queries."""

import numpy as np
import pandas as pd

from corpora.cells.dates import DateReader
from corpora.cells.values import is_missing, numbers, parse_numbers, refuse, whole
from corpora.errors import InputError
from corpora.reading.sources import Reading
from corpora.reading.tables import Source, read_table

_VENUES = {
    "venue_id": ("id",),
    "name": ("venue_name",),
    "features": ("tags",),
    "city": (),
    "price": (),
    "lat": ("latitude",),
    "lon": ("longitude", "lng"),
}
_VISITS = {
    "user_id": ("user",),
    "venue_id": (),
    "time": ("date", "timestamp"),
    "action": (),
    "rating": (),
}


def read_venues(source: Source, reading: Reading) -> pd.DataFrame:
    """By venue id, in the file's order. `features` holds lists."""
    table = read_table(source, _VENUES, reading, optional=list(_VENUES)[1:], present=["features"])
    table = table[~table.duplicated()]
    refuse(table, "venue_id", table["venue_id"].duplicated(), "is listed twice, differently.")
    if table.empty:
        raise InputError(f"{table.attrs['source']} lists no venues.")
    signs = table["price"].str.len().where(table["price"].str.fullmatch("[$€£]+"))
    price = parse_numbers(table["price"]).fillna(signs)
    refuse(table, "price", price.isna() & ~is_missing(table["price"]), "is not a price tier.")
    lat, lon = numbers(table, "lat"), numbers(table, "lon")
    refuse(table, "lat", lat.abs() > 90, "is not a latitude.")
    refuse(table, "lon", lon.abs() > 180, "is not a longitude.")
    name = table["name"].mask(table["name"] == "", table["venue_id"])
    features = table["features"].map(split_list).astype(object)
    return table.assign(name=name, price=price, lat=lat, lon=lon, features=features).set_index(
        "venue_id"
    )


def read_visits(source: Source, venues: pd.Index, reading: Reading) -> pd.DataFrame:
    """`user_id`, `venue` (a position), `time`, `action` and `rating`."""
    table = read_table(source, _VISITS, reading, optional=["time", "action", "rating"])
    venue = venues.get_indexer(table["venue_id"])
    refuse(table, "venue_id", pd.Series(venue < 0), "is not among the venues.")
    return table.drop(columns="venue_id").assign(
        venue=venue.astype(np.int32),
        time=DateReader(reading.date_order).read(table, "time"),
        action=table["action"].str.lower(),
        rating=numbers(table, "rating"),
    )


def read_queries(source: Source, venues: pd.Index, reading: Reading) -> pd.DataFrame:
    """`user_id` and `liked`, a list of venue ids. No other column is looked at."""
    names = {"user_id": ("user",), "liked": ()}
    table = read_table(source, names, reading, optional=["liked"], present=["liked"])
    table["liked"] = whole(table["liked"]).map(split_list).astype(object)
    each = table.explode("liked").dropna()
    refuse(each, "liked", ~each["liked"].isin(venues), "is not among the venues.")
    return table


def split_list(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, text.split("|")))))

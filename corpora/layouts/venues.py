"""Venues, visits and batches of queries."""

import logging
import re
from collections.abc import Callable

import pandas as pd

from corpora.cells.prices import read_prices
from corpora.cells.ratings import read_ratings
from corpora.cells.values import is_missing, numbers, refuse, whole
from corpora.layouts import availability, feedback
from corpora.layouts.layout import Layout, filled_in, ids_of, listed_once, names_of, with_ids
from corpora.layouts.table_sets import Tables
from corpora.reading.sources import Reading
from corpora.reading.tables import Source

_PLACES = "venue business restaurant place hotel shop poi item product"
_DETAILS = {
    "name": f"{names_of(_PLACES)} title displayName.text",
    "features": "tags categories cuisines cuisine amenities types attributes category",
    "city": "town locality location.city",
    "price": """price_range price_level price_tier avg_price average_price cost average_cost
        average_cost_for_two attributes.RestaurantsPriceRange2""",
    "lat": "latitude coordinates.latitude location.latitude geometry.location.lat",
    "lon": "longitude lng long coordinates.longitude location.longitude geometry.location.lng",
}
_SEPARATORS = "|;,"  # between features. The first that the table uses is the one.
_CLOSED = r"(?i)(?:^|\|)(?:permanently )?closed(?: permanently)?(?:$|\|)"
_NAMED_CLOSED = r"(?i)[(\[](?:permanently )?closed[)\]]|- (?:permanently )?closed$"

log = logging.getLogger(__name__)


def _venues(table: pd.DataFrame, _: Reading) -> pd.DataFrame:
    """`features` have bars between them, and `price` stays text."""
    table = listed_once(table, "venue_id", "venues")
    prices = _prices(table)
    # A later file's amounts must not turn these numbers into amounts too.
    is_tier = prices["price"].notna() & prices["low"].isna()
    tiers = prices["price"].map("tier {:g}".format).where(is_tier)
    lat, lon = numbers(table, "lat"), numbers(table, "lon")
    refuse(table, "lat", lat.abs() > 90, "is not a latitude.")
    refuse(table, "lon", lon.abs() > 180, "is not a longitude.")
    ratings = read_ratings(table["rating"])
    return availability.parse(table).assign(
        features=_with_bars(table["features"]),
        lat=lat,
        lon=lon,
        rating=ratings["bare_rating"].fillna(ratings["stars"]),
        price=tiers.fillna(table["price"]).astype("str"),
    )


def _visits(table: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    table = with_ids(table, "user_id", "venue_id")
    return feedback.parse(table, reading, numbers(table, "quantity"))


VISITS = Layout(
    "visits",
    {"user_id": feedback.USER, "venue_id": ids_of(_PLACES), **feedback.ROLES, **_DETAILS},
    ("user_id", "venue_id"),
    _visits,
    details=(*_DETAILS, "outcome"),
    any_id="venue_id",
)
VENUES = Layout(
    "venues",
    {"venue_id": f"{ids_of(_PLACES)} id", **_DETAILS, **availability.ROLES}
    | {"rating": "stars avg_rating average_rating aggregate_rating rate"},
    ("venue_id",),
    _venues,
    key=("venue_id",),
    any_id="venue_id",
)
_QUERIES = Layout(
    "queries", {"user_id": "user", "liked": ""}, ("user_id", "liked"), by_names_only=True
)


def listed_venues(tables: Tables) -> pd.DataFrame:
    """The venues by id, in their order, with whether each is `enabled`."""
    venues = tables[VENUES.name] if VENUES.name in tables else venues_among(_visits_in(tables))
    _prices(venues)  # files that were joined may mix tiers and amounts
    marked = venues["features"].str.contains(_CLOSED) | venues["name"].str.contains(_NAMED_CLOSED)
    names = venues["name"].mask(venues["name"] == "", venues["venue_id"])
    venues = venues.assign(name=names, enabled=(venues["enabled"] != 0) & ~marked)
    return venues.set_index("venue_id")


def visits_to(venues: pd.DataFrame, tables: Tables, notify: bool) -> pd.DataFrame:
    """The visits to these venues, with `venue` as a position among them."""
    visits = _visits_in(tables)
    venue = pd.Series(venues.index.get_indexer(visits["venue_id"]), visits.index, "int32")
    if (venue < 0).all():
        refuse(visits, "venue_id", venue < 0, "is not among the venues, and nor is any other.")
    if notify and (unlisted := visits["venue_id"][venue < 0]).size:
        template = "Visits to venues that aren't listed, set aside: %s, such as to %r."
        log.warning(template, f"{len(unlisted):,}", unlisted.iloc[0])
    return visits.assign(venue=venue)[venue >= 0]


def _visits_in(tables: Tables) -> pd.DataFrame:
    if VISITS.name in tables:
        return tables[VISITS.name]
    return _visits(pd.DataFrame(columns=list(VISITS.roles), dtype="str"), Reading())


def venues_among(visits: pd.DataFrame) -> pd.DataFrame:
    """The venues as the visits describe them, for when there is no list."""
    said = visits[["venue_id", *_DETAILS]].replace("", None).groupby("venue_id").last()
    said = said.reset_index().reindex(columns=list(VENUES.roles)).astype("str").fillna("")
    said.attrs = {"source": "The visits"}
    return _venues(said, Reading())


def read_queries(source: Source, is_venue: Callable[[str], bool], reading: Reading) -> pd.DataFrame:
    """`user_id` and `liked`, a list of venue ids. No other column is looked at."""
    table = filled_in(_QUERIES.load(source, reading), "user_id")
    table["liked"] = whole(table["liked"]).map(split_list).astype(object)
    each = table.explode("liked").dropna()
    refuse(each, "liked", ~each["liked"].map(is_venue).astype(bool), "is not among the venues.")
    return table


def split_list(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, text.split("|")))))


def _prices(table: pd.DataFrame) -> pd.DataFrame:
    prices = read_prices(table["price"])
    unread = prices["price"].isna() & ~is_missing(table["price"])
    refuse(table, "price", unread, "is neither a price tier nor an amount.")
    tier = prices["price"].notna() & prices["low"].isna() & (prices["high"] > 0).any()
    refuse(table, "price", tier, "is a tier, and other prices are amounts. Use one kind.")
    return prices


def _with_bars(features: pd.Series) -> pd.Series:
    features = features.mask(is_missing(features), "")
    # A list as JSON or Python writes it.
    listed = features.str.fullmatch(r"\[.*\]")
    items = features.str.replace(r"""^\[\s*["']?|["']?\s*\]$""", "", regex=True)
    features = features.mask(listed, items.str.replace(r"""["'],\s*["']""", "|", regex=True))
    mark = next((one for one in _SEPARATORS if features.str.contains(re.escape(one)).any()), "|")
    return features.str.replace(mark, "|")

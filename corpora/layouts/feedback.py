"""What each row of a log says of its item: a like, a glance or a dislike."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd

from corpora.cells import scales
from corpora.cells.dates import DateReader
from corpora.cells.days import read_days, spell_day
from corpora.cells.ratings import read_ratings
from corpora.cells.scales import FIVE, Scale
from corpora.cells.values import fold, refuse
from corpora.errors import InputError, unknown
from corpora.layouts.event_names import Meaning, meaning_of
from corpora.layouts.layout import ids_of, names_of
from corpora.messages import Caution, Parameter
from corpora.reading.sources import Reading

_USERS = (
    "user customer visitor member client household reviewer author buyer shopper person account"
)
USER = f"""{ids_of(_USERS)} {names_of(_USERS)} uid cust_id profile_name email steamid author.steamid
    user_pseudo_id anonymous_id session_id"""
STATUS = "order_status financial_status status"
ROLES = {
    "time": """event_time timestamp event_timestamp datetime created_at ts uts unix_review_time
        timestamp_created rated_at ordered_at purchased_at occurred_at visited_at visit_time
        order_time date review_date order_date invoice_date purchase_date transaction_date
        visit_date event_date date_added created when at day""",
    "event": f"""action event_type event_name action_type behavior behaviour behavior_type
        interaction interaction_type activity {STATUS} type""",
    "outcome": STATUS,  # beside an event, which it may undo
    "rating": """stars star_rating overall user_rating review_rating book_rating rating_value
        score review_score liked is_liked like recommended is_recommended voted_up clicked click
        is_click purchased converted""",
    "quantity": "qty",
    "order_id": "invoice_no invoice transaction_id review_id event_id",
}


DISLIKED_BELOW = 0.4  # of the way up a scale: 1 and 2 of five stars
LIKED_FROM = 0.65  # likewise: 4 and 5
UNRATED = 10  # times as many zeros as ones, from which 0 of 10 means "not rated"
BLANK = "(blank)"  # an unknown event, in a file whose other rows name theirs
EVENTS_SHOWN = 20  # in a message

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Meanings:
    """What the user has said of the events and the ratings."""

    good: Sequence[str] = ()
    bad: Sequence[str] = ()
    scale: str | None = None

    def check(self, events: pd.Series) -> None:
        """A name that no event has is an error if it looks mistyped. It may yet come."""
        known = {fold(name): name for name in events.unique() if name}
        for name in (name for name in (*self.good, *self.bad) if fold(name) not in known):
            if not known or (meaning_of(name) is None and get_close_matches(fold(name), known)):
                raise unknown("event", name, known.values())
        if both := sorted({*map(fold, self.good)} & {*map(fold, self.bad)}):
            raise InputError(
                "{!r} is both {} and {}.", both[0], Parameter("good"), Parameter("bad")
            )

    def of_event(self, name: str) -> Meaning | None:
        for names, meaning in ((self.good, Meaning.LIKE), (self.bad, Meaning.DISLIKE)):
            if fold(name) in map(fold, names):
                return meaning
        return meaning_of(name)


def parse(table: pd.DataFrame, reading: Reading, quantity: pd.Series) -> pd.DataFrame:
    """`time` in days since 1970, `rating` as it stands, and `stars` where it states its scale.

    `attrs` gains the `date_order`, if that is certain.
    """
    ratings = read_ratings(table["rating"])
    refuse(table, "rating", ratings["unread"], "is not a rating.")
    column = fold(table.attrs.get("columns", {}).get("rating", ""))
    if "star" in column and ratings["bare_rating"].max() == 1 == ratings["bare_rating"].min():
        ratings = ratings.assign(stars=ratings["bare_rating"], bare_rating=np.nan)  # not "yes"
    dates = DateReader(reading.date_order, reading.earlier_date_order)
    table = table.assign(
        event=table["event"].replace("", BLANK if (table["event"] != "").any() else ""),
        time=read_days(table, dates),
        rating=ratings["bare_rating"],
        stars=ratings["stars"],
        quantity=quantity,
    )
    table.attrs["date_order"] = dates.orders[0] if len(dates.orders) == 1 else None
    return table


def judge(table: pd.DataFrame, meanings: Meanings, notify: bool) -> pd.Series:
    """Each row's `Meaning`. A bad event, outcome or quantity decides, and then a rating."""
    by_rating, scale = _by_rating(table, meanings.scale)
    by_event = judge_events(table["event"], meanings, notify and by_rating.isna().any())
    outcomes = {one: meanings.of_event(one) for one in table["outcome"].unique()}
    at_best = table["outcome"].map(outcomes).astype(float).fillna(Meaning.LIKE)
    bad = (by_event == Meaning.DISLIKE) | (table["quantity"] < 0)
    if by_rating.notna().any():
        by_event = by_event.mask(table["event"] == "", Meaning.LUKEWARM)
    judged = np.minimum(by_rating.fillna(by_event), at_best).mask(bad, Meaning.DISLIKE)
    if notify:
        _announce(judged, table["time"], scale)
    return judged.astype(np.int8)


def judge_events(events: pd.Series, meanings: Meanings, notify: bool) -> pd.Series:
    """A row that names no event is a like. An unknown event is a glance."""
    meanings.check(events)
    codes, names = events.factorize()
    known = {name: meanings.of_event(name) if name else Meaning.LIKE for name in names}
    if notify:
        _announce_events(events, known)
    judged = np.array([Meaning.GLANCE if one is None else one for one in known.values()], int)
    return pd.Series(judged[codes], events.index)


def _by_rating(table: pd.DataFrame, given: str | None) -> tuple[pd.Series, Scale | None]:
    """A rating outside the scale, such as -1 for "not rated", is a glance."""
    ratings = table["rating"]
    scale = None
    height = (table["stars"] - FIVE.low) / (FIVE.high - FIVE.low)
    if ratings.notna().any():
        counts = Counter(ratings.value_counts().to_dict())
        scale = _scale(counts) if given is None else Scale.parse(given)
        if not scale.holds(counts):
            template = "The ratings run from {:g} to {:g}, which {} doesn't hold."
            raise InputError(template, min(counts), max(counts), Parameter("scale", scale))
        height = height.fillna((ratings - scale.low) / (scale.high - scale.low))
    kinds = {
        Meaning.GLANCE: (height < 0) | (height > 1),
        Meaning.DISLIKE: (height < DISLIKED_BELOW) | (ratings < 0),
        Meaning.LUKEWARM: height < LIKED_FROM,
        Meaning.LIKE: height >= LIKED_FROM,
    }
    return pd.Series(np.select(list(kinds.values()), list(kinds), np.nan), table.index), scale


def _scale(counts: Counter[float]) -> Scale:
    """As `train` sees it or, where that is in doubt, the range that the ratings cover."""
    low, high = min(counts), max(counts)
    if low == high == 1:  # as implicit feedback is often written
        return scales.YES_OR_NO
    shown = scales.shown_by(counts)
    in_doubt = isinstance(shown, str)
    minus_one_is_unrated = low == -1 and high > 1 and not in_doubt
    if low < 0 and not minus_one_is_unrated:
        reach = max(-low, high, 1)
        return Scale(-reach, reach)
    if isinstance(shown, str):
        bottom = 0 if high <= 2 else 1
        top = 5 if 3 < high < 5 else max(high, 1)  # ratings that reach 4 are out of 5
        return Scale(min(low, bottom), top)
    if shown == scales.TEN and counts[0] > UNRATED * (counts[1] + 1):
        return Scale(1, shown.high)
    lowest = min((rating for rating in counts if rating > 0), default=shown.low)
    return Scale(min(lowest, shown.low), shown.high)  # half a star is on the scale


def _announce_events(events: pd.Series, known: dict[str, Meaning | None]) -> None:
    counts = events[events != ""].value_counts()
    strange = np.array([known[name] is None for name in counts.index], bool)
    told = [
        f"{name} is a {meaning.name.lower()} ({count:,})"
        for name, count in counts.head(EVENTS_SHOWN).items()
        if (meaning := known[name]) is not None
    ]
    if told:
        log.info("Events: %s.", ", ".join(told))
    if strange.any():
        template = "Unknown events, counted as glances: {events}. Judge them with {} or {}."
        listed = [f"{name} ({n:,})" for name, n in counts[strange].head(EVENTS_SHOWN).items()]
        flags = Parameter("good"), Parameter("bad")
        Caution("unknown_events", template, *flags, events=listed).log(log)


def _announce(judged: pd.Series, days: pd.Series, scale: Scale | None) -> None:
    counts = judged.value_counts()
    labels = "dislikes", "glances", "lukewarm", "likes"
    told = [f"{labels[m]} {counts.get(m, 0):,}" for m in reversed(Meaning)]
    rated = f" Ratings are on a scale of {scale.low:g} to {scale.high:g}." if scale else ""
    dated = (
        f"from {spell_day(days.min())} to {spell_day(days.max())}" if days.count() else "undated"
    )
    log.info("Rows: %s, %s: %s.%s", f"{len(judged):,}", dated, ", ".join(told), rated)

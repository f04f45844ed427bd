"""Users who were removed from a recommender. It keeps a hash of each, to turn their rows away."""

import logging
from collections.abc import Collection, Iterable

import pandas as pd

from corpora.layouts.known_events import USER_ROLES
from corpora.layouts.orders import KEY, key_parts
from corpora.layouts.table_sets import Tables
from opinion.storage.keys import fingerprints
from recsys.stored.addresses import stored_ids

log = logging.getLogger(__name__)


def user_keys(ids: Iterable[str]) -> list[str]:
    """The same for an e-mail address in any letter case, and for its hash."""
    return [f"{key:016x}" for key in fingerprints(stored_ids(ids)).tolist()]


def keys_in(tables: Tables) -> set[str]:
    """The keys of all the users that these tables name."""
    users = (_users(table) for table in tables.values())
    return {
        key for own in users if own is not None for key in user_keys(filter(None, own.unique()))
    }


def without_users(tables: Tables, keys: Collection[str]) -> Tables:
    """The tables without these users' rows. One that had none is not copied."""
    left = dict(tables)
    for name, table in tables.items():
        if keys and (users := _users(table)) is not None:
            distinct = pd.Series(users.unique())
            gone = distinct[pd.Series(user_keys(distinct)).isin(keys)]
            left[name] = table[~users.isin(gone)] if len(gone) else table
    return left


def turned_away(tables: Tables, keys: Collection[str]) -> Tables:
    """`without_users`, for rows that were offered again. It says how many there were."""
    left = without_users(tables, keys)
    if rows := rows_in(tables) - rows_in(left):
        log.info("Rows of users who were removed, set aside: %s.", f"{rows:,}")
    return left


def rows_in(tables: Tables) -> int:
    return sum(map(len, tables.values()))


def _users(table: pd.DataFrame) -> pd.Series | None:
    table = key_parts(table) if KEY in table else table
    return next((table[role] for role in USER_ROLES if role in table), None)

"""Whether a listed thing can be had: columns such as `status`, `is_open` and `closed`."""

import pandas as pd

from corpora.cells.values import NO, YES, is_missing, parse_numbers

ROLES = {
    "enabled": "status business_status is_open open active is_active available in_stock is_enabled",
    "closed": "is_closed permanently_closed is_permanently_closed disabled discontinued deleted",
}
_GONE = (
    "closed|inactive|disabled|discontinued|deleted|removed|expired|sold|suspended|unavailable"
    "|shut|out.of|defunct|archived"
)


def parse(table: pd.DataFrame) -> pd.DataFrame:
    """With one column, `enabled`, in place of both: 1, 0, or NaN where neither says."""
    enabled, closed = (table[role].str.lower() for role in ROLES)
    off = (parse_numbers(enabled) == 0) | enabled.isin(NO) | _says_gone(enabled)
    shut = (parse_numbers(closed) > 0) | closed.isin(YES) | _says_gone(closed)
    unsaid = is_missing(enabled) & is_missing(closed)
    return table.drop(columns="closed").assign(enabled=(1.0 - (off | shut)).mask(unsaid))


def _says_gone(status: pd.Series) -> pd.Series:
    words = status.str.replace("_", " ")
    denied = words.str.contains(r"\b(?:not|no longer)\b")
    return words.str.contains(rf"\b(?:{_GONE})") != denied

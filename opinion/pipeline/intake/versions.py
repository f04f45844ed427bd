"""Versions of a review that a newer one has replaced, and that older exports still hold."""

import pandas as pd

from opinion.pipeline.intake.deduplication import SHORT_TEXT, TIME_ZONE_GAP
from opinion.storage.keys import IDENTITY, NO_KEY

_NOW = ("", "_now")  # the suffixes of a version's columns, and of the later row's


def earlier(rows: pd.DataFrame, kept: pd.DataFrame) -> pd.DataFrame:
    """Those of `rows` whose review is among the `kept` with another text or other stars."""
    pairs = _with_review(rows).merge(_with_review(kept), on=["product", "review"], suffixes=_NOW)
    reworded = (pairs["id_key"] != NO_KEY) & (pairs["text_key"] != pairs["text_key_now"])
    differs = (reworded | _restarred(pairs)).groupby(pairs["label"]).all()
    return rows.loc[differs.index[differs], IDENTITY].drop_duplicates()


def outdated(rows: pd.DataFrame, replaced: pd.DataFrame) -> pd.DataFrame:
    """By the label of each row that is one of the `replaced` versions, that version."""
    now = rows[rows["body_key"].isin(replaced["body_key"])].reset_index(names="label")
    pairs = replaced[IDENTITY].merge(now, on=["product", "body_key"], suffixes=_NOW)
    both_have_ids = (pairs[["id_key", "id_key_now"]] != NO_KEY).all(axis=1)
    same_id = pairs["id_key"] == pairs["id_key_now"]
    same_text = pairs["text_key"] == pairs["text_key_now"]
    same_author = (pairs["author_key"] != NO_KEY) & (pairs["author_key"] == pairs["author_key_now"])
    same_day = (pairs["date"] - pairs["date_now"]).abs() <= TIME_ZONE_GAP
    same_without_ids = (pairs["size"] > SHORT_TEXT) | same_author | same_day
    same = (same_id & same_text).where(both_have_ids, same_without_ids)
    # A reviewer may go back to what they first wrote. The time of that edit shows it.
    reverted = pairs["revised_now"] > pairs["revised"] + TIME_ZONE_GAP
    found = pairs[same & ~_restarred(pairs) & ~reverted].drop_duplicates("label")
    return found.set_index("label")[IDENTITY]


def successors(versions: pd.DataFrame, stored: pd.DataFrame) -> pd.Series:
    """By the label of each version whose review is `stored`, that one's label."""
    current = _with_review(stored).drop_duplicates(["product", "review"], keep="last")
    pairs = _with_review(versions).merge(current, on=["product", "review"], suffixes=_NOW)
    return pairs.set_index("label")["label_now"]


def _with_review(rows: pd.DataFrame) -> pd.DataFrame:
    """`review` lasts through edits: the id or else, for an edit of the stars, the author's key."""
    review = rows["id_key"].mask(rows["id_key"] == NO_KEY, rows["author_key"])
    return rows[IDENTITY].assign(review=review)[review != NO_KEY].reset_index(names="label")


def _restarred(pairs: pd.DataFrame) -> pd.Series:
    return (pairs["stars"] - pairs["stars_now"]).abs() > 0

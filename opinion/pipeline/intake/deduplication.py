"""When two rows are one review, and which of two versions counts.

An id, within its product, is the review. Without ids, two rows are one review if they have the same
product and text, and agree on whatever both say of the author and the date. In a table that is a
re-export as a whole, the authors and the clock may differ.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product as pairings

import numpy as np
import pandas as pd

from corpora import reexports
from corpora.errors import InputError
from corpora.messages import column_for
from corpora.reexports import one_to_one
from opinion.storage.keys import IDENTITY, NO_KEY, body_keys, fingerprints, optional_keys, text_keys

SHORT_TEXT = 80  # characters; equal texts this short may well come from different buyers
TIME_ZONE_GAP = pd.Timedelta(days=1)  # how far two exports' dates for one moment may lie apart
FEWEST_REISSUED = 20  # reviews, for a re-export to show that it has given them all new ids
FEWEST_RENUMBERED = 5  # ids with another text and date; fewer may be ordinary edits
_FIRST_IDS = fingerprints(["0", "1"])  # of an export whose ids only count its rows
_KEY_STEP = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, which spreads keys evenly
_MARKS = ("id_key", "author_key", "day", "minute")  # what tells two rows with one text apart
_BY_ID = ["product", "id_key"]


@dataclass(frozen=True)
class Reconciled:
    fresh: pd.DataFrame  # the new rows, without those that the old ones already have
    replaced: pd.Index  # of the old rows: those of which there is a newer version


def identify(table: pd.DataFrame) -> pd.DataFrame:
    """Each row's keys and `size`. `key` gives a random order, which stars don't sway."""
    size = table["text"].str.len().to_numpy(np.int32)
    ids, authors = table["review_id"], table["user_id"]
    product = table["product_id"].mask(table["product_id"] == "", table["product_title"])
    signed = authors.mask((authors == "") & (size <= SHORT_TEXT), ids)
    moment = pd.Series(table["date"].to_numpy().view("i8"), table.index).astype("str")
    whole = product + "\0" + signed + "\0" + moment + "\0" + table["text"].str.replace("\r\n", "\n")
    body_key = pd.Series(body_keys(table["text"], table["headed"]), table.index)
    keys = {
        "key": fingerprints(whole.tolist()),
        "id_key": optional_keys(ids, ids != ""),
        "text_key": text_keys(table["text"]),
        "body_key": body_key,
        # With the text, so that no two reviews can be traced to one author.
        "author_key": optional_keys(authors + body_key.astype("str"), authors != ""),
    }
    return pd.DataFrame(keys | {"size": size}, table.index)


def distinct(rows: pd.DataFrame) -> tuple[pd.DataFrame, Counter[str]]:
    """Each review of a run's tables once, and how many other rows there were, by reason."""
    own_id = rows["id_key"] != NO_KEY
    signed = (rows["author_key"] != NO_KEY) | (rows["size"] > SHORT_TEXT)
    copies = rows.duplicated(
        ["table", *(name for name in IDENTITY if name != "stars")], keep="last"
    )
    once = rows[~(copies & (own_id | signed))]
    stale = superseded(once, ["table"])
    once, dropped = once.drop(stale), Counter({"older versions": len(stale)})
    if tables := [table for _, table in once.groupby("table")]:
        once = _merged(tables, dropped)
    dropped["duplicates"] = len(rows) - len(once) - dropped["older versions"]
    # The second "Great!" from nobody in particular is a second review, so it gets its own key.
    repeat = once.groupby("key").cumcount().to_numpy(np.uint64)
    return once.assign(key=once["key"].to_numpy() + repeat * _KEY_STEP), dropped


def superseded(rows: pd.DataFrame, within: Sequence[str] = ()) -> pd.Index:
    """Of the rows that share an id, all but the newest."""
    cell = [*within, *_BY_ID]
    versions = rows[(rows["id_key"] != NO_KEY) & rows.duplicated(cell, keep=False)]
    versions = versions.sort_values("revised", kind="stable", na_position="first")
    return versions.index[versions.duplicated(cell, keep="last")]


def reconcile(old: pd.DataFrame, new: pd.DataFrame, pairs: pd.DataFrame) -> Reconciled:
    """A new row replaces the old one of its pair if it says something else, unless it is older."""
    was, now = old.loc[pairs["old"]].reset_index(), new.loc[pairs["new"]].reset_index()
    newer = (_differs(was, now) & ~_is_older(was, now)).to_numpy()
    if new["id_key"].isin(_FIRST_IDS).any():
        _refuse_renumbering(was, now)
    # An edit in an export with fewer columns keeps what that doesn't say.
    known = was.loc[newer, ["date", "revised", "stars"]].set_axis(pairs["new"][newer])
    fresh = new.drop(pairs["new"][~newer]).fillna(known)
    return Reconciled(fresh, pd.Index(pairs["old"][newer]))


def _refuse_renumbering(was: pd.DataFrame, now: pd.DataFrame) -> None:
    """Ids that count each export's rows from 1 would make every export replace the last."""
    other = (was["body_key"] != now["body_key"]) & (was["date"] != now["date"])
    if other.sum() >= max(FEWEST_RENUMBERED, len(other) / 2):
        template = "The ids start again at 1, and stand for other reviews now. Drop them with {}."
        raise InputError(template, column_for("review_id", ""))


def _differs(was: pd.DataFrame, now: pd.DataFrame) -> pd.Series:
    """Rows without an id or an author may be two people's, and only fill in missing stars."""
    had_id, has_id = was["id_key"] != NO_KEY, now["id_key"] != NO_KEY
    signed = (now["author_key"] != NO_KEY) & (now["author_key"] == was["author_key"])
    restarred = now["stars"].notna() & (now["stars"] != was["stars"])
    redated = now["date"].notna() & ~((now["date"] - was["date"]).abs() <= TIME_ZONE_GAP)
    edited = (was["text_key"] != now["text_key"]) | restarred | redated
    differs_with_id = edited | ~had_id  # gaining an id is a change too
    differs_without_id = ~had_id & restarred & (signed | was["stars"].isna())
    return differs_with_id.where(has_id, differs_without_id)


def _is_older(was: pd.DataFrame, now: pd.DataFrame) -> pd.Series:
    """A date without a time may be any moment of its day."""
    day = now["revised"].dt.floor("D")
    # The reviews that haven't changed show how far this export's clock is from the other's.
    gap = (now["date"] - was["date"]).where(was["text_key"] == now["text_key"])
    zone = gap.where(gap.abs() <= TIME_ZONE_GAP).groupby(now["table"]).transform("median")
    then = was["revised"] + zone.fillna(pd.Timedelta(0))
    has_time = now["revised"] > day
    return (now["revised"] < then) & (has_time | (day < then.dt.floor("D")))


def pair(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """The labels of the `old` and the `new` rows that are one review, one to one."""
    same_id = one_to_one(old[old["id_key"] != NO_KEY], new[new["id_key"] != NO_KEY], _BY_ID)
    pairs = same_id.assign(sure=True)
    for key in ("text_key", "body_key"):
        found = _by_text(old.drop(pairs["old"]), new.drop(pairs["new"]), key)
        pairs = pd.concat([pairs, *found], ignore_index=True)
    # "Great!" in two files is one review only if the files are seen to overlap.
    table = new["table"].loc[pairs["new"]].to_numpy()
    by_table = pairs["sure"].groupby(table)
    most = by_table.transform("size") * 2 >= new["table"].value_counts().loc[table].to_numpy()
    pairs = pairs.loc[by_table.transform("any") | most, ["old", "new"]]

    old, new = old.drop(same_id["old"]), new.drop(same_id["new"])
    suspect = new["body_key"].isin(old["body_key"]) & ~new.index.isin(pairs["new"])
    for _, own in new[new["table"].isin(new["table"][suspect])].groupby("table"):
        by_marks = pairs["new"].isin(own.index)
        free = old[~old.index.isin(pairs["old"][~by_marks])]
        pairs = pd.concat([pairs[~by_marks], _as_reexport(free, own, pairs[by_marks])])
    return pairs.reset_index(drop=True)


def _as_reexport(old: pd.DataFrame, new: pd.DataFrame, by_marks: pd.DataFrame) -> pd.DataFrame:
    """The pairs for one table: those `by_marks`, unless more show it to be a re-export."""
    old, new = old[old["product"].isin(new["product"])], new[new["product"].isin(old["product"])]
    pairs = reexports.same_rows(_contents(old), _contents(new))
    kept = ~by_marks["old"].isin(pairs["old"]) & ~by_marks["new"].isin(pairs["new"])
    pairs = pd.concat([pairs, by_marks[kept]]) if len(pairs) > len(by_marks) else by_marks

    # Where the dates are missing, or are other dates altogether, only long texts can show it.
    before, after = old.drop(pairs["old"]), new.drop(pairs["new"])
    by_text = one_to_one(before, after, ["product", "body_key"])
    long = after["size"] > SHORT_TEXT
    dated = old["date"].notna().any() and new["date"].notna().any()
    sizes = [long.sum()] if dated else [long.sum(), long.mean() * len(before)]
    if reexports.are_most(long.loc[by_text["new"]].sum(), *sizes):
        pairs = pd.concat([pairs, by_text])

    old_ids = old["id_key"].loc[pairs["old"]].to_numpy()
    new_ids = new["id_key"].loc[pairs["new"]].to_numpy()
    reissued = (old_ids != NO_KEY) & (new_ids != NO_KEY)
    return pairs if reissued.sum() >= FEWEST_REISSUED else pairs[~reissued]


def _contents(rows: pd.DataFrame) -> pd.DataFrame:
    content = pd.util.hash_pandas_object(rows[["product", "body_key"]].astype("u8"), index=False)
    return pd.DataFrame({"content": content, "time": rows["date"]})


def _merged(tables: Sequence[pd.DataFrame], dropped: Counter[str]) -> pd.DataFrame:
    """By halves, so that a thousand files are not each set against all the earlier ones."""
    if len(tables) == 1:
        return tables[0]
    middle = len(tables) // 2
    old, new = _merged(tables[:middle], dropped), _merged(tables[middle:], dropped)
    outcome = reconcile(old, new, pair(old, new))
    dropped["older versions"] += len(outcome.replaced)
    return pd.concat([old.drop(outcome.replaced), outcome.fresh])


def _by_text(old: pd.DataFrame, new: pd.DataFrame, key: str) -> list[pd.DataFrame]:
    """Rows that share more marks pair first. A pair is `sure` unless it could be a coincidence."""
    old = old[old[key].isin(new[key])]
    new = new[new[key].isin(old[key])]
    if new.empty:
        return []
    short = new["size"] <= SHORT_TEXT
    # Exports differ in their time zones, so the minute counts only where the text proves little.
    befores, afters = _by_marks(old, timed=True), _by_marks(new, timed=short)
    found = []
    for had, has in sorted(
        pairings(befores, afters), key=lambda both: -len({*both[0]} & {*both[1]})
    ):
        shared = [mark for mark in had if mark in has]
        pairs = one_to_one(befores[had], afters[has], ["product", key, *shared])
        befores[had], afters[has] = befores[had].drop(pairs["old"]), afters[has].drop(pairs["new"])
        telling = not {"author_key", "minute"}.isdisjoint(shared)
        found.append(pairs.assign(sure=~short.loc[pairs["new"]].to_numpy() | telling))
    return found


def _by_marks(rows: pd.DataFrame, timed: pd.Series | bool) -> dict[tuple[str, ...], pd.DataFrame]:
    """The rows, grouped by which of `_MARKS` they have."""
    day = rows["date"].dt.floor("D")
    rows = rows.assign(
        day=day, minute=rows["date"].dt.floor("min").where((rows["date"] > day) & timed)
    )
    has = [rows[name] != NO_KEY if name.endswith("key") else rows[name].notna() for name in _MARKS]
    return {tuple(np.compress(flags, _MARKS).tolist()): own for flags, own in rows.groupby(has)}

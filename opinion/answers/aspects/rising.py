"""Complaints that have grown lately by more than chance explains."""

from collections.abc import Iterable

import pandas as pd

from corpora.errors import InputError
from corpora.messages import Parameter, column_for
from opinion.evidence import tallies
from opinion.statistics.proportions import adjusted_p_values, p_value_of_more

LATELY = 0.2  # the newest share of all dated reviews; the rest are the baseline
FALSE_DISCOVERIES = 0.05  # the expected share of the listed rises that are only chance
FEWEST_COMPLAINTS = 4  # fewer could not pass, and would only raise the bar for the others


def start_of_lately(reviews: pd.DataFrame) -> pd.Timestamp:
    """A whole day, so that the reviews since then can be asked for."""
    days = reviews["date"].dt.normalize()
    if days.nunique() < 2:
        raise InputError(
            "{} needs reviews with dates. Train with {}.", Parameter("rising"), column_for("date")
        )
    second_day = days[days > days.min()].min()  # so that there is a time before
    return max(days.quantile(1 - LATELY, "lower"), second_day)


def find_rising(
    tallied: pd.DataFrame, audiences: Iterable[tuple[pd.Index, pd.DataFrame]], since: pd.Timestamp
) -> pd.DataFrame:
    """Tallies of the time `since`, with `before` and `lately`: the share of reviews that complain.

    `tallied` is by review and topic, and `audiences` has the reviews that could have each topic.
    Fisher's exact test compares the two periods, and Benjamini and Hochberg's rule allows for the
    number of tests. `chance` is the adjusted p-value.
    """
    found = [
        _periods(tallied[tallied["topic"].isin(topics)], own, since) for topics, own in audiences
    ]
    if not found:  # there is no topic, and the empty tallies give the columns
        found = [_periods(tallied, tallied.assign(date=since), since)]
    table = pd.concat(found, ignore_index=True)
    has_enough = table["complaint"] + table["earlier"] >= FEWEST_COMPLAINTS
    has_baseline = table["new"] < table["all"]
    table = table[has_enough & has_baseline]
    earlier_reviews = table["all"] - table["new"]
    p_values = p_value_of_more(table["complaint"], table["new"], table["earlier"], earlier_reviews)
    table = table.assign(
        before=table["earlier"] / earlier_reviews,
        lately=table["complaint"] / table["new"],
        chance=adjusted_p_values(p_values),
    )
    table = table[table["chance"] <= FALSE_DISCOVERIES]
    return table.loc[(table["before"] - table["lately"]).sort_values(kind="stable").index]


def _periods(tallied: pd.DataFrame, reviews: pd.DataFrame, since: pd.Timestamp) -> pd.DataFrame:
    """The recent tallies, with the `earlier` complaints and the numbers of reviews."""
    dated = reviews[reviews["date"].notna()]
    new = dated["date"] >= since
    tallied = tallied[tallied["review"].isin(dated.index)]
    recent = new.loc[tallied["review"]].to_numpy()
    table = tallies.merge(tallied[recent])
    earlier = tallied[~recent].groupby(["product", "topic"])["complaint"].sum().rename("earlier")
    table = table.join(earlier, on=["product", "topic"]).fillna({"earlier": 0})
    return table.join(new.groupby(dated["product"]).agg(new="sum", all="size"), on="product")

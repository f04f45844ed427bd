"""Complaints that have grown lately by more than chance explains."""

from collections.abc import Iterable

import pandas as pd

from corpora.errors import InputError
from corpora.messages import Parameter, column_for
from opinion.evidence import tallies
from opinion.statistics.proportions import adjusted_p_values, p_value_of_more

LATELY = 0.2  # the newest share of all dated reviews
FALSE_DISCOVERIES = 0.05
FEWEST_COMPLAINTS = 4  # fewer could not pass, and would only raise the bar for the others


def start_of_lately(reviews: pd.DataFrame) -> pd.Timestamp:
    """A whole day, so that the reviews since then can be asked for."""
    days = reviews["date"].dt.normalize()
    if days.nunique() < 2:
        raise InputError(
            "{} needs reviews with dates. Train with {}.", Parameter("rising"), column_for("date")
        )
    return max(days.quantile(1 - LATELY, "lower"), days[days > days.min()].min())


def find_rising(
    said: pd.DataFrame, audiences: Iterable[tuple[pd.Index, pd.DataFrame]], since: pd.Timestamp
) -> pd.DataFrame:
    """Tallies of the time `since`, with `before` and `lately`: the share of reviews that complain.

    `said` has one tally per review and topic, and `audiences` the reviews that could have each.
    Fisher's exact test compares the two periods, and Benjamini and Hochberg's rule allows for the
    number of tests.
    """
    found = [_periods(said[said["topic"].isin(topics)], own, since) for topics, own in audiences]
    table = pd.concat(found or [_periods(said, said.assign(date=since), since)], ignore_index=True)
    table = table[
        (table["complaint"] + table["earlier"] >= FEWEST_COMPLAINTS) & (table["new"] < table["all"])
    ]
    earlier_reviews = table["all"] - table["new"]
    p_values = p_value_of_more(table["complaint"], table["new"], table["earlier"], earlier_reviews)
    table = table.assign(
        before=table["earlier"] / earlier_reviews,
        lately=table["complaint"] / table["new"],
        chance=adjusted_p_values(p_values),
    )
    table = table[table["chance"] <= FALSE_DISCOVERIES]
    return table.loc[(table["before"] - table["lately"]).sort_values(kind="stable").index]


def _periods(said: pd.DataFrame, reviews: pd.DataFrame, since: pd.Timestamp) -> pd.DataFrame:
    """The recent tallies, with the `earlier` complaints and the numbers of reviews."""
    dated = reviews[reviews["date"].notna()]
    new = dated["date"] >= since
    said = said[said["review"].isin(dated.index)]
    recent = new.loc[said["review"]].to_numpy()
    table = tallies.merge(said[recent])
    earlier = said[~recent].groupby(["product", "topic"])["complaint"].sum().rename("earlier")
    table = table.join(earlier, on=["product", "topic"]).fillna({"earlier": 0})
    return table.join(new.groupby(dated["product"]).agg(new="sum", all="size"), on="product")

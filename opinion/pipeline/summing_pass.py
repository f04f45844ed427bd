"""The last pass: workers sum up groups of products, for their scores, aspects and themes."""

from typing import NamedTuple

import pandas as pd

from opinion.answers import ranking
from opinion.answers.products.top_themes import ThemeCounts, count_themes, find_leads
from opinion.answers.themes.measures import gains_of, rated_sample
from opinion.answers.themes.totals import Totals
from opinion.arrays import Array
from opinion.evidence import tallies
from opinion.evidence.evidence import Evidence
from opinion.pipeline.executors import Workers
from opinion.storage.draft import Draft
from opinion.storage.review_store import SCORES
from opinion.storage.tables import (
    ASPECTS,
    GAINS,
    LEADS,
    MEMBERS,
    SUMS,
    THEMES,
    part_name,
    to_parquet,
)
from opinion.themes.members import ThemeStore
from opinion.themes.theme import ThemeList

GROUP_REVIEWS = 200_000


class _Summed(NamedTuple):
    sums: pd.DataFrame
    tallies: pd.DataFrame
    themes: ThemeCounts
    totals: Totals
    rated: pd.DataFrame  # its share of the sample that the gains are fitted on
    members: pd.DataFrame  # of those


def with_sums(draft: Draft, products: pd.DataFrame, pool: Workers) -> Draft:
    category, placement = products["category"].reset_index(drop=True), draft.reviews.placement
    # In the order of their parts, so that each part is read for few groups.
    sizes = (
        placement.sort_values("part", kind="stable").groupby("product", sort=False)["reviews"].sum()
    )
    jobs, size = [], int(sizes.sum())
    for _, own in placement.groupby(placement["product"].map(sizes.cumsum() // GROUP_REVIEWS)):
        parts = own["part"].sort_values().unique()
        files = (part_name(kind, part) for kind in (SCORES, ASPECTS, MEMBERS) for part in parts)
        jobs.append(
            (category.loc[own["product"].unique()], parts, draft.only(THEMES, *files), size)
        )
    summed = list(pool.run("Summing up", _sum_up, jobs))
    counts = [one.themes for one in summed]
    listed = ThemeList.stored(draft.read)
    rated, members = (
        pd.concat(one.rated for one in summed),
        pd.concat(one.members for one in summed),
    )
    tables = {
        GAINS: gains_of(
            draft.manifest.measure, rated.sort_values("key"), members, listed, category
        ).reset_index(),
        SUMS: pd.concat(one.sums for one in summed).sort_index().reset_index(),
        LEADS: find_leads(counts, listed, category),
    }
    contents = {name: to_parquet(table) for name, table in tables.items()}
    contents |= tallies.tallies_file(pd.concat(one.tallies for one in summed), placement)
    return draft.with_contents(contents | Totals.stacked(one.totals for one in summed).files())


def _sum_up(category: pd.Series, parts: Array, draft: Draft, of_all: int) -> _Summed:
    stored, settings = draft.reviews.of_parts(parts), draft.manifest.settings
    reviews = stored.ranked[stored.ranked["product"].isin(category.index)]
    themes = ThemeStore(draft.read, stored)
    evidence = Evidence(draft.read, stored, draft.languages, themes)
    rated = rated_sample(reviews, of_all)[["key", "product", "stars"]]
    return _Summed(
        ranking.summarise(reviews, settings, settings.tuning.recent_reviews),
        tallies.merge(evidence.by_review(reviews.index)),
        count_themes(themes, reviews, category),
        Totals.of(reviews, themes, settings),
        rated,
        themes.of(rated.index)[["review", "theme"]],
    )

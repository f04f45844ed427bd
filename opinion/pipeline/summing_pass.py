"""The last pass: workers sum up groups of products, for their scores, aspects and themes."""

from functools import reduce
from typing import NamedTuple

import pandas as pd

from opinion.answers import ranking
from opinion.answers.products.top_themes import ThemeCounts, count_themes, find_top_themes
from opinion.answers.themes.measures import gains_of, rated_sample
from opinion.answers.themes.totals import Sums, Totals
from opinion.arrays import Array
from opinion.evidence import tallies
from opinion.evidence.evidence import Evidence
from opinion.pipeline.executors import Workers
from opinion.storage import model_folder, word_index
from opinion.storage.draft import Draft
from opinion.storage.model_folder import Files
from opinion.storage.review_store import SCORES
from opinion.storage.tables import (
    ASPECTS,
    GAINS,
    MEMBERS,
    SUMS,
    THEME_COUNTS,
    THEMES,
    TOP_THEMES,
    VOTES,
    part_name,
    to_parquet,
)
from opinion.themes.members import ThemeStore
from opinion.themes.theme import ThemeList

GROUP_REVIEWS = 200_000  # for one task, which holds all their tallies and members in memory


class _Summed(NamedTuple):
    sums: pd.DataFrame
    tallies: pd.DataFrame
    themes: ThemeCounts
    totals: Sums
    rated: pd.DataFrame  # its share of the sample that the gains are fitted on
    members: pd.DataFrame  # of those


def with_sums(draft: Draft, products: pd.DataFrame, pool: Workers) -> Draft:
    draft = _with_segments(draft, pool)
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
    sums = Sums.stacked(one.totals for one in summed)
    totals = Totals.of(sums, sums.votes, category, draft.manifest.settings.tuning)
    tables = {
        VOTES: sums.votes,
        THEME_COUNTS: sums.cells[["product", "theme", "reviews"]],
        GAINS: gains_of(
            draft.manifest.measure, rated.sort_values("key"), members, listed, category
        ).reset_index(),
        SUMS: pd.concat(one.sums for one in summed).sort_index().reset_index(),
        TOP_THEMES: find_top_themes(counts, listed, category),
    }
    contents = {name: to_parquet(table) for name, table in tables.items()}
    contents |= tallies.tallies_file(pd.concat(one.tallies for one in summed), placement)
    return draft.with_contents(contents | totals.files())


def _with_segments(draft: Draft, pool: Workers) -> Draft:
    """With the word index merged, wherever parts were added or written again."""
    if not (unmerged := word_index.unmerged(draft.manifest.parts, draft.manifest.files)):
        return draft
    jobs = [(segment, draft.only(*names)) for segment, names in unmerged.items()]
    merged = list(pool.run("Merging the index", _merge, jobs))
    replaced = set[str]().union(*unmerged.values())
    return reduce(Draft.with_files, merged, draft.only(*draft.manifest.files.keys() - replaced))


def _merge(segment: int, draft: Draft) -> Files:
    content = word_index.segment_file(segment, draft.read, draft.manifest.files)
    return model_folder.write(draft.folder, content)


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
        Sums.of(reviews, category, themes, settings),
        rated,
        themes.of(rated.index)[["review", "theme"]],
    )

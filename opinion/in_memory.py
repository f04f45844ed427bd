"""The derived files that an earlier release's model lacks, made when they are first needed."""

from functools import cached_property
from threading import Lock

import pandas as pd
from threadpoolctl import threadpool_limits

from opinion.answers.products.top_themes import top_themes_of
from opinion.evidence import tallies
from opinion.evidence.aspects import AllAspects, Aspects
from opinion.evidence.indexing import IndexTotals, index
from opinion.storage import tables
from opinion.storage.formats.migrations import Contents
from opinion.storage.language_store import Languages
from opinion.storage.model_folder import Content
from opinion.storage.review_store import TEXTS, ReviewStore
from opinion.storage.tables import PRODUCTS, part_name, read_table
from opinion.storage.word_index import MENTIONS
from opinion.themes import stored_sample
from opinion.themes.finding import learning
from opinion.themes.members import ThemeStore, part_files
from opinion.themes.theme import ThemeList
from opinion.themes.topics import AllTopics, Topics

_OF_WORDS = (MENTIONS, tables.ASPECTS, tables.TALLIES, tables.SHORTLISTS, tables.USES)
_OF_THEMES = (tables.THEMES, tables.MEMBERS, tables.TOP_THEMES)


def first_topics(contents: Contents) -> Topics:
    """Themes for a model of format 1, which has one language, and keeps the aspects that it has."""
    read, manifest = contents.read, contents.manifest
    language, stored = Languages(read, manifest).main, ReviewStore(read, manifest)
    products = read_table(read(PRODUCTS)).set_index("product_id")
    chosen = stored_sample.choose_stored(stored, products, language.entry.name)
    reviews = stored_sample.with_text(chosen, stored)
    topics = Topics(language.lexicon, ThemeList(), Aspects(**language.entry.aspects))
    with threadpool_limits(1):  # sums in BLAS depend on the number of threads
        return learning.discover_topics(topics, reviews)


class IndexedInMemory:
    """It writes nothing, so a read-only folder gives the answers that an upgraded one would."""

    def __init__(self, contents: Contents) -> None:
        self._contents, self._lock = contents, Lock()

    def read(self, name: str) -> Content:
        if not name.startswith(_OF_WORDS + _OF_THEMES):
            return self._contents.read(name)
        with self._lock:
            return self._derived[name]

    @cached_property
    def _derived(self) -> dict[str, Content]:
        read, manifest = self._contents.read, self._contents.manifest
        languages, stored = Languages(read, manifest), ReviewStore(read, manifest)
        products = read_table(read(PRODUCTS)).set_index("product_id")
        topics = AllTopics([first_topics(self._contents)], AllAspects(languages))
        files = topics.themes.files()
        totals, tallied = [], []
        for part in range(manifest.parts):
            reviews = stored.part(part)
            reviews["text"] = read_table(read(part_name(TEXTS, part)))["text"].array
            labels = stored_sample.labels(products, reviews["product"])
            made = index(reviews.assign(**labels), languages, topics)
            files |= part_files(made, part, topics.themes, topics.aspects)
            totals.append(made.totals)
            tallied.append(tallies.unpacked(made.aspects, made.reviews))

        def reading(name: str) -> Content:
            return files[name] if name in files else read(name)

        members = ThemeStore(reading, ReviewStore(reading, manifest))
        category = products["category"].reset_index(drop=True)
        files[tables.TOP_THEMES] = tables.to_parquet(
            top_themes_of(members, stored.ranked, category)
        )
        merged = IndexTotals.merged(totals)
        files |= tallies.tallies_file(tallies.merge(pd.concat(tallied)), merged.placement)
        return files | merged.files()

"""The derived files of an earlier release's model, made from its text when first needed."""

from functools import cached_property
from threading import Lock

from opinion.reasons import sample
from opinion.reasons.aspects import AllAspects
from opinion.reasons.indexing import Totals, index
from opinion.reasons.sample import Samples
from opinion.storage import tables
from opinion.storage.language_store import Languages
from opinion.storage.migrations import Contents
from opinion.storage.model_folder import Content
from opinion.storage.review_store import MENTIONS, TEXTS, ReviewStore
from opinion.storage.tables import PRODUCTS, part_name, read_table
from opinion.themes.classifier import Classifier
from opinion.themes.finding import discovery
from opinion.themes.leads import leads_of
from opinion.themes.members import ThemeStore, members_file
from opinion.themes.theme import ThemeList

_OF_WORDS = (MENTIONS, tables.TALLIES, tables.SHORTLISTS, tables.USES)
_OF_THEMES = (tables.THEMES, tables.MEMBERS, tables.LEADS)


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
        language, aspects = languages.main, AllAspects(languages)  # an earlier release had one
        products = read_table(read(PRODUCTS)).set_index("product_id")
        chosen = sample.choose_stored(stored, products, language.entry.name)
        learned = Samples.read(sample.with_text(chosen, stored), language.lexicon)
        themes = discovery.discover(
            learned, aspects, Classifier.empty(language.lexicon, ThemeList())
        )
        files, totals = themes.files(language.entry.prefix), []
        for part in range(manifest.parts):
            reviews = stored.part(part)
            reviews["text"] = read_table(read(part_name(TEXTS, part)))["text"].array
            labels = sample.labels(products, reviews["product"])
            made = index(reviews.assign(**labels), languages, aspects)
            files |= made.files(part)
            files |= members_file(part, themes.members(made.mentions, made.reviews))
            totals.append(made.totals)

        def reading(name: str) -> Content:
            return files[name] if name in files else read(name)

        members = ThemeStore(reading, ReviewStore(reading, manifest))
        leads = leads_of(members, stored.ranked, products["category"].reset_index(drop=True))
        files[tables.LEADS] = tables.to_parquet(leads)
        return files | Totals.merged(totals).files()

"""The derived files of an earlier release's model, made from its text when first needed."""

from functools import cached_property
from threading import Lock

from opinion.reasons.indexing import Totals, index
from opinion.storage.language_store import LanguageStore
from opinion.storage.migrations import Contents
from opinion.storage.model_folder import Content
from opinion.storage.review_store import MENTIONS, TEXTS, ReviewStore, mentions_file
from opinion.storage.tables import PRODUCTS, SHORTLISTS, TALLIES, USES, part_name, read_table


class IndexedInMemory:
    """It writes nothing, so a read-only folder gives the answers that an upgraded one would."""

    def __init__(self, contents: Contents) -> None:
        self._contents, self._lock = contents, Lock()

    def read(self, name: str) -> Content:
        if not name.startswith((MENTIONS, TALLIES, SHORTLISTS, USES)):
            return self._contents.read(name)
        with self._lock:
            return self._derived[name]

    @cached_property
    def _derived(self) -> dict[str, Content]:
        read, manifest = self._contents.read, self._contents.manifest
        language = LanguageStore(read, manifest.languages[0], manifest.settings)
        stored, prefix = ReviewStore(read, manifest.parts), language.entry.prefix
        category = read_table(read(PRODUCTS))["category"].array
        files: dict[str, Content] = {}
        totals = []
        for part in range(manifest.parts):
            reviews = stored.part(part)
            reviews["text"] = read_table(read(part_name(TEXTS, part)))["text"].array
            made = index(reviews.assign(category=category[reviews["product"].to_numpy()]), language)
            files |= mentions_file(part, made.mentions, prefix)
            totals.append(made.totals)
        return files | Totals.merged(totals).files(prefix)

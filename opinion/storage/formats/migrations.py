"""A model of any released format, seen as one of the current format.

Opening converts in memory and writes nothing, so it serves read-only folders too. What can only
be made from the reviews' text is left to `opinion.in_memory` and `pipeline.training.upgrade`.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from corpora.cells.values import whole
from corpora.language import Language, as_written, lexicon_named, prepared, words
from corpora.schemas.reviews import KEPT
from corpora.spelling import Spelling
from opinion.storage import keys
from opinion.storage.language_store import LANGUAGE, language_file
from opinion.storage.manifest import Manifest
from opinion.storage.model_folder import FORMAT, Content, Store
from opinion.storage.review_store import SCORES, TEXTS
from opinion.storage.tables import PRODUCTS, REMOVED, part_name, read_table, to_parquet
from opinion.storage.tombstones import tombstones_file, tombstones_of
from opinion.text.masking import masked
from opinion.text.readability import WIDESPREAD

# Format 1 saved no constants. These are the ones that its release had; they never change.
FORMAT_1_TUNING = {
    "negation_reach": 3,
    "comparative_reach": 5,
    "excused_below": -0.25,
    "praise_above": 0.25,
    "native_per_foreign": 2.0,
    "new_names": 3,
    "opening": 2.0,
    "conceded": 0.3,
    "intensified": 1.0,
    "softened": 1.0,
    "imagined_length": 0.0,
    "fewest_pair_uses": 5,
    "dimensions": 64,
    "window": 10,
    "most_tokens": 2_000_000,
    "tokens_seen": 5_000_000,
    "own_pull": 4.0,
    "shrinkage": 1.5,
    "opinion_distance": 0.75,
    "stretch": 3.0,
    "most_categories": 12,
    "category_words": 10_000,
    "category_half_trust": 1_000,
    "category_difference": 1.0,
    "half_trust": 200,
    "seed_strength": 3.0,
    "own_opinion": 1.5,
    "negated_share": 0.5,
    "not_good": -0.75,
    "not_bad": -0.5,
    "complaint_weight": 2.0,
    "fewest_teachers": 5,
    "penalty": 50.0,
    "surest": 1.5,
    "unrefined_share": 0.2,
    "rare_reviews": 5,
    "from_passages": 0.0,
    "passage_own_say": 0.0,
    "topic_power": 0.0,
    "opinion_effect": 0.5,
    "own_quantile": 0.99,
    "evident_weight": 0.15,
    "evident_prior": 0.3,
    "passage_share": 0.25,
    "passage_limit": 2.0,
    "verdict_scale": 2.0,
    "decided_verdict": 0.2,
    "short_clause": 8,
    "fewest_product_reviews": 1,
    "recent_reviews": 200,
    "prior_reviews": 20,
    "prior_products": 2,
    "prior_squares": 0.5,
    "prior_votes": 8,
    "vote_influence": 1.0,
}
FORMAT_1_CLASSIC = {
    "dimensions": 300,
    "window": 12,
    "fewest_product_reviews": 100,
    "prior_reviews": 0,
    "vote_influence": 0,
}
FORMAT_1_EMOJI = dict.fromkeys("😀😃😄😁😊🙂☺😍🥰😘🤩😋🤤😎🥳😻👍👌👏🙌💯❤♥💕💖💗💙💚💛💜🧡", 1.0)
FORMAT_1_EMOJI |= dict.fromkeys("🙁☹😞😔😟😕😣😖😫😩😢😠😡🤬😤😒🙄😑🤢🤮👎💩💔🤦", -1.0)
# The word lists that bear on scores, and that format 1 lacked.
_LATER_LISTS = (
    "praises merits complaints misgivings neutral essentials soft_negators unmet transparent "
    "coordinators unfinished emphatic such quantifiers before_nouns intensifiers softeners "
    "trailing_negators asides remedies needing searching doing faultless"
)
# Format 1 did not mark the ids that it made up, from a file's name and a line.
_MADE_UP_ID = r"(?:table|standard input|.*\.\w+):\d+"


@dataclass(frozen=True)
class Contents:
    """A stored model's manifest and files, in the current format."""

    store: Store
    manifest: Manifest
    converted: Mapping[str, Callable[[], Content]] = field(default_factory=dict)

    @property
    def outdated(self) -> bool:
        return self.store.manifest["format"] < FORMAT

    @property
    def indexed(self) -> bool:
        """Whether it has the files that are derived from the text."""
        return self.store.manifest["format"] > 1

    def read(self, name: str) -> Content:
        return self.converted[name]() if name in self.converted else self.store.read(name)


def contents_of(store: Store) -> Contents:
    if store.manifest["format"] == 1:
        return _from_format_1(store)
    converted = {}
    if store.manifest["format"] == 2 and REMOVED in store.manifest["files"]:
        converted[REMOVED] = partial(_tombstones_2, store)
    return Contents(store, Manifest.from_json(store.manifest), converted)


def _tombstones_2(store: Store) -> Content:
    products = pd.Index(read_table(store.read(PRODUCTS))["product_id"])
    stones = tombstones_of(read_table(store.read(REMOVED)), products, replaced=False)
    return tombstones_file(stones)[REMOVED]


def _from_format_1(store: Store) -> Contents:
    old = store.manifest
    settings = dict(old["settings"])
    language = _language_1(settings.pop("language"))
    settings["tuning"] = FORMAT_1_TUNING | (
        FORMAT_1_CLASSIC if settings["method"] == "classic" else {}
    )
    entry = {name: old[name] for name in ("categories", "foreign", "aspects")}
    languages = [{"name": language.name, "prefix": ""} | entry]
    manifest = old | {"settings": settings, "languages": languages, "kept": ["city"]}

    converted = {LANGUAGE: cache(lambda: language_file(prepared(language, FORMAT_1_EMOJI)))}
    for part in range(old["parts"]):
        converted[part_name(SCORES, part)] = cache(partial(_scores_1, store, part, language.name))
    return Contents(store, Manifest.from_json(manifest), converted)


def _language_1(saved: dict[str, Any]) -> Language:
    """Lists that format 1 lacked come from the bundled language, if they change no score."""
    # Format 1 had no phrases, so an entry that looks like one never matched, and must not now.
    saved = {
        name: re.sub(r"\S*[_|]\S*", "", own) if isinstance(own, str) and name != "name" else own
        for name, own in saved.items()
    }
    # In format 1 the lexicon outranked the list of faults, and now the list outranks it.
    faults = words(saved["faults"]) - lexicon_named(saved["lexicon"]).keys()
    saved = dict.fromkeys(_LATER_LISTS.split(), "") | saved
    saved |= {"faults": " ".join(sorted(faults)), "verbatim": True, "skips_masks": False}
    saved |= {"code": "", "spelling": Spelling("ascii")}
    alike = [one for one in map(as_written, WIDESPREAD) if one.name == saved["name"]]
    return replace(alike[0], **saved) if alike else Language(**saved)


def _scores_1(store: Store, part: int, language: str) -> Content:
    """Only a review with a score is known to be in the language, until the text is read again."""
    table = read_table(store.read(part_name(SCORES, part))).rename(columns={"city": f"{KEPT}city"})
    texts = read_table(store.read(part_name(TEXTS, part)))
    ids = texts["review_id"]
    table["own_id"] = ~ids.str.fullmatch(_MADE_UP_ID)
    table["held_out"] = keys.held_out(table["text_key"])  # by format 1's key, as training did
    table["id_key"] = keys.optional_keys(keys.private_ids(whole(ids)), table["own_id"])
    text = masked(texts["text"])
    # Its first line may be a headline. If it isn't, the whole text's key still matches.
    table["text_key"], table["body_key"] = keys.text_keys(text), keys.body_keys(text, headed=True)
    table["author_key"], table["revised"] = keys.NO_KEY, table["date"]
    table["language"] = np.where(table["score"].notna(), language, "")
    return to_parquet(table)

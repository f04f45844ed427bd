"""With `semantic`, a multilingual model links the languages: words to words, themes to themes."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np
import pandas as pd

from opinion.arrays import Array, unit
from opinion.embeddings import encoders
from opinion.embeddings.translations import Translations
from opinion.evidence.mentions import uses_in
from opinion.evidence.tallies import SIDES
from opinion.pipeline.executors import Workers
from opinion.storage import model_folder
from opinion.storage.draft import Draft
from opinion.storage.model_folder import Files
from opinion.storage.tables import TRANSLATIONS, USES, read_table, to_parquet
from opinion.themes.theme import Theme, ThemeList

MOST_WORDS = 2_000  # of each language, the commonest; the encoder reads each of them
FEWEST_USES = 2  # of such a word, since one that is used once is often misspelt
SAME_POINT = 0.85  # the cosine of two themes; high, since a wrong link mixes their counts
LEADING_WORDS = 3  # of a theme, which stand for it beside its name


def link(draft: Draft, opened: Sequence[Theme], pool: Workers) -> Draft:
    """Training has joined the themes that it found. Those that an update `opened` go by name."""
    if not draft.manifest.settings.semantic or len(draft.manifest.languages) == 1:
        return draft
    (files,) = pool.run("Linking languages", _link, [(draft, opened)])
    return draft.with_files(files)


def _link(draft: Draft, opened: Sequence[Theme]) -> Files:
    encode = encoders.multilingual().encode
    stored = read_table(draft.read(USES))
    spaces = {}
    for name, language in draft.languages.by_name.items():
        uses = uses_in(stored, language.entry.prefix)
        common = uses[uses.index.str.isalpha() & (uses >= FEWEST_USES)].nlargest(MOST_WORDS)
        words = common.index.tolist()
        spaces[name] = words, encode(words)
    listed = ThemeList.stored(draft.read)
    names = encode([one.found_name for one in listed.all])
    points = unit(names + encode([", ".join(one.words[:LEADING_WORDS]) for one in listed.all]))
    new = {one.id for one in opened}
    for _, *pair in sorted(_same_points(listed, points), reverse=True):
        if not new.isdisjoint(listed.all[at].id for at in pair):
            listed = listed.linked(*pair)
    contents = {TRANSLATIONS: to_parquet(Translations.between(spaces).table)}
    return model_folder.write(draft.folder, contents | listed.files())


def _same_points(listed: ThemeList, points: Array) -> Iterator[tuple[float, int, int]]:
    """The cosines and numbers of themes that are each other's nearest across two languages."""
    table = pd.DataFrame([(one.language, one.side) for one in listed.all], columns=["in", "side"])
    numbers = table.groupby(["in", "side"]).indices
    for (one, other), side in product(combinations(listed.families, 2), SIDES):
        if (one, side) in numbers and (other, side) in numbers:
            firsts, seconds = numbers[one, side], numbers[other, side]
            cosines = points[firsts] @ points[seconds].T
            cosines *= [[_share_a_category(listed, a, b) for b in seconds] for a in firsts]
            nearest = cosines == cosines.max(axis=0)
            nearest &= cosines == cosines.max(axis=1, keepdims=True)
            for a, b in zip(*np.nonzero(nearest & (cosines >= SAME_POINT)), strict=True):
                yield cosines[a, b], int(firsts[a]), int(seconds[b])


def _share_a_category(listed: ThemeList, one: int, other: int) -> bool:
    """Whether the themes' families do: a hotel's noise is not a grinder's."""

    def categories(theme: Theme) -> set[str]:
        return set(listed.families[theme.language].categories(theme.family))

    return bool(categories(listed.all[one]) & categories(listed.all[other]))

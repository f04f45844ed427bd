"""What a model holds of one language: its word lists, what was learned, and its tallies."""

import io
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from corpora.language import Language
from opinion.arrays import Array
from opinion.meaning.lexicon import Lexicon
from opinion.polarity.features import Vocabulary
from opinion.polarity.methods import METHODS
from opinion.polarity.terms import PLAIN
from opinion.polarity.word2vec import Space
from opinion.settings import Settings
from opinion.storage.manifest import LanguageEntry
from opinion.storage.model_folder import Content, Read
from opinion.storage.tables import SHORTLISTS, TALLIES, USES, SortedTable, read_table
from opinion.text.tokens import Tokeniser

LANGUAGE, WORDS = "language.json", "words.tsv"
_MATRICES = ("tags", "strengths", "opinions", "weights")


@dataclass(frozen=True)
class LanguageStore:
    """Each file is read when it is first needed."""

    read: Read
    entry: LanguageEntry
    settings: Settings

    @cached_property
    def tokeniser(self) -> Tokeniser:
        language = Language(**json.load(self._open(LANGUAGE)))
        return Tokeniser(language, self.settings.tuning)

    @cached_property
    def lexicon(self) -> Lexicon:
        words = pd.read_csv(self._open(WORDS), sep="\t", na_filter=False, dtype={"word": object})
        scorer = METHODS[self.settings.method].scorer(
            self.tokeniser.language,
            self.settings.tuning,
            Vocabulary(words["word"][PLAIN].tolist(), self._array("pairs")),
            self.entry.categories,
            frozenset(self.entry.foreign.split()),
            words["count"].to_numpy(),
            *map(self._array, _MATRICES),
        )
        return Lexicon(scorer, Space(self._array("embedded"), self._array("vectors")))

    @cached_property
    def tallies(self) -> pd.DataFrame:
        """One for each product and aspect, over all reviews."""
        return read_table(self.read(self.entry.prefix + TALLIES))

    def shortlists(self, products: Iterable[int]) -> pd.DataFrame:
        """The likeliest quotes for these products, by aspect and side."""
        wanted = sorted(set(products))
        table = SortedTable(self.read(self.entry.prefix + SHORTLISTS)).rows_with(wanted).to_pandas()
        return table.assign(product=np.array(wanted, int)[table["product"]])

    @cached_property
    def uses(self) -> pd.Series:
        """By word, its mentions in all reviews."""
        return read_table(self.read(self.entry.prefix + USES)).set_index("word")["uses"]

    def _open(self, name: str) -> io.BytesIO:
        return io.BytesIO(self.read(self.entry.prefix + name))

    def _array(self, name: str) -> Array:
        return np.load(self._open(f"{name}.npy"), allow_pickle=False)


def lexicon_files(lexicon: Lexicon, prefix: str) -> dict[str, Content]:
    scorer, vocabulary = lexicon.scorer, lexicon.vocabulary
    table = pd.DataFrame(
        {
            "word": [vocabulary.name(term) for term in range(vocabulary.terms)],
            "tag": scorer.tags[:, 0],
            "weight": scorer.weights[: vocabulary.terms, 0],
            "count": scorer.counts,
        }
    )
    words = table.to_csv(sep="\t", index=False, float_format="%.4f", lineterminator="\n")
    files = {LANGUAGE: language_file(lexicon.language), WORDS: words.encode()}
    arrays = {name: getattr(scorer, name) for name in _MATRICES}
    arrays |= {"pairs": vocabulary.pairs.to_numpy(), "embedded": lexicon.space.terms}
    for name, array in (arrays | {"vectors": lexicon.space.vectors}).items():
        np.save(content := io.BytesIO(), array, allow_pickle=False)
        files[f"{name}.npy"] = content.getvalue()
    return {prefix + name: content for name, content in files.items()}


def language_file(language: Language) -> bytes:
    """With every prior, so that another release of the lexicon behind them changes no score."""
    return json.dumps(asdict(language), indent=1).encode()

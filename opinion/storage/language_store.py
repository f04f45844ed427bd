"""What a model holds of each language: its word lists, and what was learned."""

import io
import json
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from corpora.language import Language
from opinion.arrays import Array
from opinion.polarity.features import Vocabulary
from opinion.polarity.methods import METHODS
from opinion.polarity.polyglot import Polyglot
from opinion.polarity.scorer import Scorer
from opinion.polarity.terms import PLAIN
from opinion.polarity.word2vec import WordVectors
from opinion.settings import Settings
from opinion.storage.manifest import LanguageEntry, Manifest
from opinion.storage.model_folder import Content, Read
from opinion.text.tokens import Tokeniser
from opinion.words.lexicon import Lexicon

LANGUAGE = "language.json"
WORDS = "words.tsv"
SEPARATOR = "-"  # ends a prefix. No word holds one.
_MATRICES = ("tags", "strengths", "opinions", "weights")


@dataclass(frozen=True)
class LanguageStore:
    """Each file is read when it is first needed."""

    read: Read
    entry: LanguageEntry
    settings: Settings

    @cached_property
    def tokeniser(self) -> Tokeniser:
        language = Language.from_json(json.load(self._open(LANGUAGE)))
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
            **{name: self._array(name) for name in _MATRICES},
            tickets=self.entry.tickets,
        )
        return Lexicon(scorer, WordVectors(self._array("embedded"), self._array("vectors")))

    def _open(self, name: str) -> io.BytesIO:
        return io.BytesIO(self.read(self.entry.prefix + name))

    def _array(self, name: str) -> Array:
        return np.load(self._open(f"{name}.npy"), allow_pickle=False)


class Languages:
    """All of a model's languages, the main one first."""

    def __init__(self, read: Read, manifest: Manifest) -> None:
        self.settings = manifest.settings
        self.all = [LanguageStore(read, entry, self.settings) for entry in manifest.languages]
        self.main = self.all[0]
        self.by_name = {one.entry.name: one for one in self.all}
        self.learned = [one for one in self.all if one.entry.share]  # the others have only priors

    @cached_property
    def polyglot(self) -> Polyglot:
        shares = {one.tokeniser.language.code: one.entry.share for one in self.learned}
        return Polyglot([one.lexicon.scorer for one in self.all], self.settings, shares)

    def prefix(self, language: Language) -> str:
        return "" if language.name == self.main.entry.name else prefix_of(language)


def prefix_of(language: Language) -> str:
    """For any language but a model's main one."""
    return language.code + SEPARATOR


def entry_of(scorer: Scorer, prefix: str, aspects: dict[str, Any], share: float) -> LanguageEntry:
    foreign = " ".join(sorted(scorer.foreign))
    return LanguageEntry(
        scorer.language.name,
        prefix,
        scorer.categories,
        foreign,
        aspects,
        share,
        tickets=scorer.tickets,
    )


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
    arrays["pairs"] = vocabulary.pairs.to_numpy()
    arrays["embedded"] = lexicon.space.terms
    arrays["vectors"] = lexicon.space.vectors
    for name, array in arrays.items():
        content = io.BytesIO()
        np.save(content, array, allow_pickle=False)
        files[f"{name}.npy"] = content.getvalue()
    return {prefix + name: content for name, content in files.items()}


def language_file(language: Language) -> bytes:
    """With every prior, so that another release of the lexicon behind them changes no score."""
    saved = {one.name: getattr(language, one.name) for one in fields(language)}
    return json.dumps(saved, default=asdict, separators=(",\n", ": "), ensure_ascii=False).encode()

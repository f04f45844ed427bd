"""A new model's aspects and themes. The client learns them, so that no worker needs the encoder."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from corpora.errors import InputError
from corpora.messages import Caution, Notice, Notify, Parameter
from corpora.reading.locations import StrPath
from opinion.arrays import Array
from opinion.meaning import encoders
from opinion.meaning.encoders import Encoder
from opinion.model import Model
from opinion.pipeline.executors import Progress
from opinion.pipeline.intake import staging
from opinion.storage.draft import Draft
from opinion.storage.language_store import LanguageStore
from opinion.themes.finding import learning
from opinion.themes.finding.examples import Examples, examples_of
from opinion.themes.finding.learning import Teacher
from opinion.themes.finding.own_aspects import own_aspects
from opinion.themes.finding.translation import Translator
from opinion.themes.theme import ThemeList
from opinion.themes.topics import Topics

AUTO, NONE = "auto", "none"
ENCODED = 6_000  # passages, over all languages; twice as many taught no better
ENCODED_AT_ONCE = 1_000  # between two steps of progress


@dataclass(frozen=True, eq=False)
class Choice:
    """The encoder that the user asked for."""

    encoder: Encoder | None  # for every language
    auto: bool  # otherwise English takes its own, if that can be had

    @classmethod
    def of(cls, given: StrPath, semantic: bool) -> Self:
        """It refuses what cannot be loaded, before the long read."""
        if given == NONE and semantic:
            raise InputError("{} needs an encoder.", Parameter("semantic"))
        if semantic:
            encoders.multilingual()  # it also pairs the languages' words
        if given in (AUTO, NONE):
            return cls(encoders.multilingual() if semantic else None, given == AUTO)
        return cls(encoders.from_folder(given), False)

    def for_language(self, language: LanguageStore, notify: Notify) -> Encoder | None:
        if self.encoder or not (self.auto and language.lexicon.english):
            return self.encoder
        try:
            return encoders.english()
        except encoders.Unavailable as error:
            template = "Finding themes without the sentence encoder, so they will be rougher. {}"
            notify(Caution("no_encoder", template, error.message))
            return None


@dataclass(frozen=True, eq=False)
class Edits:
    """The themes that the user has edited in the model that is being replaced."""

    themes: Sequence[Examples] = ()
    optional: bool = False  # the reviews are others, so a theme stays only if they have it too

    @classmethod
    def of(cls, model: Model | None, optional: bool) -> Self:
        if model is None or not model.contents.indexed:  # its release had no themes to edit
            return cls()
        every = model.theme_store.listed.all
        targets = {one.merged_into for one in every}
        numbers = [at for at, one in enumerate(every) if one.is_edited or one.id in targets]
        found = examples_of(model.theme_store, model.products, numbers) if numbers else []
        return cls([replace(e, theme=replace(e.theme, translates=None)) for e in found], optional)


def learn(
    draft: Draft,
    samples: Mapping[str, Path],
    choice: Choice,
    edits: Edits,
    progress: Progress,
    notify: Notify,
) -> Draft:
    """`samples` has a file of reviews for each language."""
    settings, entries = draft.manifest.settings, []
    translator = Translator() if settings.semantic else None
    listed = ThemeList(reserved=[one.theme.id for one in edits.themes])
    for language in draft.languages.all:
        reviews, lexicon = staging.load(samples[language.entry.name]), language.lexicon
        encoder = choice.for_language(language, notify) if lexicon.scorer.judges_clauses else None
        most = round(ENCODED * language.entry.share)
        teacher = Teacher(_Encoding(encoder, progress), most, translator) if encoder else None
        topics = Topics(lexicon, listed, own_aspects(lexicon, settings.aspects, len(reviews)))
        kept = [one for one in edits.themes if one.theme.language == language.entry.name]
        progress("Finding themes", 0, 1)
        with threadpool_limits(1):  # sums in BLAS depend on the number of threads
            topics = learning.learn(topics, reviews, teacher, kept, edits.optional)
        progress("Finding themes", 1, 1)
        listed, name = topics.themes, encoder.name if encoder else ""
        entries.append(replace(language.entry, aspects=asdict(topics.aspects), encoder=name))
        draft = draft.with_contents(topics.files(language.entry.prefix))
    if lost := [one.theme for one in edits.themes if not listed.has(one.theme.id)]:
        template = "Edited themes that these reviews don't have, now gone: {names}."
        notify(Caution("edits_lost", template, names=[one.name for one in lost]))
    if kept_names := [one.name for one in listed.all if one.is_edited]:
        notify(Notice("edits_kept", "Edited themes, kept: {names}.", names=kept_names))
    return draft.with_contents(listed.settled().files()).noting(languages=entries)


@dataclass(frozen=True)
class _Encoding:
    encoder: Encoder
    progress: Progress

    def __call__(self, texts: Sequence[str]) -> Array:
        starts, vectors = range(0, len(texts), ENCODED_AT_ONCE), []
        for done, start in enumerate(starts):
            self.progress("Encoding passages", done, len(starts))
            vectors.append(self.encoder.encode(texts[start : start + ENCODED_AT_ONCE]))
        self.progress("Encoding passages", len(starts), len(starts))
        return np.vstack(vectors)

"""A new model's aspects and themes. The client learns them, so that no worker needs the encoder."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from corpora.errors import InputError
from corpora.layouts.codebook import CodebookRow
from corpora.messages import Caution, Notice, Notify, Parameter
from corpora.reading.locations import StrPath
from opinion.arrays import Array
from opinion.embeddings import encoders
from opinion.embeddings.encoders import Encoder
from opinion.model import Model
from opinion.pipeline.executors import Progress
from opinion.pipeline.intake import staging
from opinion.pipeline.themes.relearning import tell_of_confused
from opinion.storage.draft import Draft
from opinion.storage.language_store import LanguageStore
from opinion.text.masking import masked
from opinion.themes.finding import learning
from opinion.themes.finding.examples import StoredExamples, examples_of
from opinion.themes.finding.learning import TeacherEncoder
from opinion.themes.finding.own_aspects import aspects_by_words, bare_names
from opinion.themes.finding.translation import Translator
from opinion.themes.teaching.adoption import Adoption
from opinion.themes.theme import Theme, ThemeList
from opinion.themes.topics import Topics

AUTO = "auto"
NONE = "none"
ENCODED_PASSAGES = 6_000  # over all languages; twice as many taught no better
# Passages between two reports of progress. A quantised encoder's vectors depend a little on which
# texts it gets together, so another number gives slightly different themes.
ENCODED_AT_ONCE = 1_000


@dataclass(frozen=True, eq=False)
class EncoderChoice:
    """The encoder that the user asked for."""

    encoder: Encoder | None  # for every language
    auto: bool  # otherwise a language takes the one that its file names, if that can be had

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
        takes_default = self.auto and language.lexicon.language.resources.encoder
        if self.encoder or not takes_default:
            return self.encoder
        try:
            return encoders.english()
        except encoders.Unavailable as error:
            template = "Finding themes without the sentence encoder, so they will be rougher. {}"
            notify(Caution("no_encoder", template, error.message))
            return None


@dataclass(frozen=True, eq=False)
class Edits:
    """What the user has said of themes: in the model that is being replaced, and in this run."""

    described: Sequence[Theme] = ()
    themes: Sequence[StoredExamples] = ()  # discovered ones that are edited, or in the codebook
    optional: bool = False  # the reviews are others, so a theme stays only if they have it too
    labelled: Sequence[str] = ()  # the ids that labels use, which no other theme may get

    @classmethod
    def of(cls, model: Model | None, listed: ThemeList, optional: bool) -> Self:
        """`listed` is the model's list, with this run's codebook."""
        targets = {one.merged_into for one in listed.all}
        kept = {
            at: replace(one, translates=None)
            for at, one in enumerate(listed.all)
            if not one.definition and (one.is_edited or one.in_codebook or one.id in targets)
        }
        described = [replace(one, words=[]) for one in listed.all if one.definition]
        if model is None:
            return cls(described)
        labels = model.check.labels
        found = []
        if kept:
            found = examples_of(model.theme_store, model.products, list(kept), labels.drawn["key"])
        themes = [replace(one, theme=kept[at]) for at, one in zip(kept, found, strict=True)]
        labelled = " ".join(labels.table["scope"].unique()).split()
        return cls(described, themes, optional, labelled)


def listed_for(
    model: Model | None, rows: Sequence[CodebookRow], aspects: Sequence[str]
) -> ThemeList:
    """The themes of the model that is being replaced, if any, with this run's codebook."""
    adoption = Adoption(ThemeList(), "")
    if model is not None and model.contents.indexed:  # format 1 had no themes to edit
        language = model.languages.main.entry.name
        adoption = Adoption(
            model.theme_store.listed, language, lambda *own: model.entries.is_quote(*own)
        )
    if rows:
        adoption.adopt(rows, whole=False)
    return adoption.with_aspects(bare_names(aspects))


def with_masked_examples(rows: Sequence[CodebookRow]) -> list[CodebookRow]:
    """Examples may be pasted from reviews, and are stored as those are."""

    def hidden(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(masked(pd.Series(texts, dtype="str")))

    return [replace(one, examples=hidden(one.examples)) if one.examples else one for one in rows]


def learn_themes(
    draft: Draft,
    samples: Mapping[str, Path],
    choice: EncoderChoice,
    edits: Edits,
    progress: Progress,
    notify: Notify,
) -> Draft:
    """`samples` has a file of reviews for each language."""
    settings, main = draft.manifest.settings, draft.languages.main.entry.name
    translator = Translator() if settings.semantic else None
    entries = []
    confused: list[tuple[str, str]] = []
    reserved = [*edits.labelled, *(one.theme.id for one in edits.themes)]
    listed = ThemeList([replace(one, language=main) for one in edits.described], reserved=reserved)
    for language in draft.languages.all:
        reviews, lexicon = staging.load(samples[language.entry.name]), language.lexicon
        encoder = choice.for_language(language, notify) if lexicon.scorer.judges_clauses else None
        most = round(ENCODED_PASSAGES * language.entry.share)
        teacher = None
        if encoder:
            teacher = TeacherEncoder(
                partial(encode_with_progress, encoder, progress), most, translator
            )
        topics = Topics(lexicon, listed, aspects_by_words(lexicon, settings.aspects, len(reviews)))
        kept = [one for one in edits.themes if one.theme.language == language.entry.name]
        progress("Finding themes", 0, 1)
        with threadpool_limits(1):  # sums in BLAS depend on the number of threads
            topics = learning.discover_topics(
                topics, reviews, teacher, kept, edits.optional, confused.extend
            )
        progress("Finding themes", 1, 1)
        listed, name = topics.themes, encoder.name if encoder else ""
        entries.append(replace(language.entry, aspects=asdict(topics.aspects), encoder=name))
        draft = draft.with_contents(topics.files(language.entry.prefix))
    if lost := [one.theme for one in edits.themes if not listed.has(one.theme.id)]:
        template = "Edited themes that these reviews don't have, now gone: {names}."
        notify(Caution("edits_lost", template, names=[one.name for one in lost]))
    tell_of_confused(confused, notify)
    if kept_names := [one.name for one in listed.all if one.is_edited and not one.definition]:
        notify(Notice("edits_kept", "Edited themes, kept: {names}.", names=kept_names))
    return draft.with_contents(listed.settled().files()).noting(languages=entries)


def encode_with_progress(encoder: Encoder, progress: Progress, texts: Sequence[str]) -> Array:
    """It reports how many of the texts are done."""
    step = "Encoding passages"
    progress(step, 0, len(texts))
    vectors = []
    for start in range(0, len(texts), ENCODED_AT_ONCE):
        end = min(start + ENCODED_AT_ONCE, len(texts))
        vectors.append(encoder.encode(texts[start:end]))
        progress(step, end, len(texts))
    return np.vstack(vectors)

"""The second pass: one worker learns each language's words from the sample."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from corpora.errors import InputError
from corpora.language import BUNDLED, Language, as_written, bundled
from corpora.messages import Parameter, column_for
from corpora.progress import Report
from opinion.evidence.aspects import NO_ASPECTS
from opinion.pipeline.executors import Workers
from opinion.pipeline.intake import sampling, staging
from opinion.pipeline.intake.intake import Intake
from opinion.pipeline.languages import learn_each
from opinion.polarity.refinement.ridge import can_teach_stars
from opinion.polarity.untrained import untrained
from opinion.polarity.word2vec import WordVectors
from opinion.settings import Settings
from opinion.storage import model_folder
from opinion.storage.draft import Draft
from opinion.storage.language_store import entry_of, lexicon_files, prefix_of
from opinion.storage.manifest import LanguageEntry, Manifest
from opinion.storage.model_folder import Content
from opinion.words.lexicon import Lexicon


def learn_words(
    intake: Intake, language: Language | None, settings: Settings, folder: Path, pool: Workers
) -> tuple[Draft, dict[str, Path]]:
    """A new model that knows its words, and a file with each language's share of the sample."""
    shares = sampling.shares_to_draw(intake.sizes)
    jobs = [(part, shares, settings.use_stars) for part in intake.parts]
    paths = list(pool.run("Sampling", sampling.draw, jobs))
    job = paths, language, settings, folder
    ((manifest, samples),) = pool.run_reporting("Learning words", _learn, [job])
    return Draft(folder, manifest), samples


def _learn(
    paths: Sequence[Path], chosen: Language | None, settings: Settings, folder: Path, report: Report
) -> tuple[Manifest, dict[str, Path]]:
    sample = sampling.drawn(paths)
    if settings.use_stars:
        _require_ratings(sample["stars"])
    entries: list[LanguageEntry] = []
    contents: dict[str, Content] = {}
    samples = {}
    for learned, own, share in learn_each(sample, chosen, settings, report):
        lexicon = Lexicon(learned.scorer, learned.space)
        prefix = prefix_of(lexicon.language) if entries else ""
        entries.append(entry_of(learned.scorer, prefix, asdict(NO_ASPECTS), share))
        contents |= lexicon_files(lexicon, prefix)
        samples[lexicon.language.name] = path = folder / f"{prefix}sample.arrow"
        staging.save([own[["text", "product_title", "category", "answers"]]], path)
    return Manifest(settings, entries, model_folder.write(folder, contents)), samples


def with_unlearned(draft: Draft, names: Iterable[str]) -> Draft:
    """With an entry for each of these languages that it lacks, scored by the bundled lexicon."""
    manifest = draft.manifest
    lacking = set(names) - {entry.name for entry in manifest.languages}
    for code in (code for code in BUNDLED if lacking and as_written(code).name in lacking):
        scorer = untrained(bundled(code), manifest.settings)
        vectors = np.zeros((0, manifest.settings.tuning.dimensions), np.float32)
        lexicon = Lexicon(scorer, WordVectors(np.zeros(0, int), vectors))
        prefix = prefix_of(scorer.language)
        entry = entry_of(scorer, prefix, asdict(NO_ASPECTS), share=0)
        draft = draft.with_contents(lexicon_files(lexicon, prefix))
        draft = draft.noting(languages=[*draft.manifest.languages, entry])
    return draft


def _require_ratings(stars: pd.Series) -> None:
    if not can_teach_stars(stars.to_numpy(float)):
        raise InputError(
            "{0} needs reviews with good ratings and with bad ones. "
            "Name the column with {1}, or train without {0}.",
            Parameter("use_stars"),
            column_for("stars"),
        )

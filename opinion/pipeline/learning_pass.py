"""The second pass: one worker learns a language's words, aspects and themes from the sample."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from corpora.errors import InputError
from corpora.language import Language
from corpora.messages import Parameter, column_for
from opinion.meaning.lexicon import Lexicon
from opinion.pipeline import sampling
from opinion.pipeline.executors import Workers
from opinion.pipeline.intake import staging
from opinion.pipeline.intake.intake import Intake
from opinion.polarity.methods import METHODS
from opinion.polarity.refinement.ridge import MIDDLE_STARS
from opinion.reasons.finding import aspect_discovery
from opinion.reasons.sample import Samples
from opinion.settings import Settings
from opinion.storage import model_folder
from opinion.storage.draft import Draft
from opinion.storage.language_store import lexicon_files
from opinion.storage.manifest import LanguageEntry, Manifest
from opinion.themes.classifier import Classifier
from opinion.themes.finding import discovery

FEWEST_RATINGS = 3  # on each side, for `use_stars`


def learn(
    intake: Intake, language: Language, settings: Settings, folder: Path, pool: Workers
) -> Draft:
    """A new model that knows its words, and holds no reviews yet."""
    sample = sampling.sample_rows(intake.rows, intake.products)
    jobs = [(chosen, settings.use_stars) for chosen in intake.by_part(sample)]
    paths = list(pool.run("Sampling", sampling.extract_sample, jobs))
    (manifest,) = pool.run("Learning words", _learn, [(paths, language, settings, folder)])
    return Draft(folder, manifest)


def _learn(paths: Sequence[Path], language: Language, settings: Settings, folder: Path) -> Manifest:
    sample = pd.concat(map(staging.load, paths)).sort_values("key", ignore_index=True)
    if settings.use_stars:
        _require_ratings(sample["stars"])
    learned = METHODS[settings.method].learn(sample, language, settings)
    lexicon = Lexicon(learned.scorer, learned.space)
    samples = Samples.read(sample, lexicon, learned.clauses)
    aspects = aspect_discovery.discover(samples, lexicon, settings)
    entry = LanguageEntry(
        language.name,
        prefix="",
        categories=learned.scorer.categories,
        foreign=" ".join(sorted(learned.scorer.foreign)),
        aspects=asdict(aspects),
    )
    themes = discovery.discover(samples, aspects, Classifier.empty(lexicon)).files(entry.prefix)
    files = model_folder.write(folder, lexicon_files(lexicon, entry.prefix) | themes)
    return Manifest(settings, [entry], files)


def _require_ratings(stars: pd.Series) -> None:
    if min((stars < MIDDLE_STARS).sum(), (stars > MIDDLE_STARS).sum()) < FEWEST_RATINGS:
        raise InputError(
            "{0} needs reviews with good ratings and with bad ones. "
            "Name the column with {1}, or train without {0}.",
            Parameter("use_stars"),
            column_for("stars"),
        )

"""Scores with no saved model: from the bundled lexicon, or from what the reviews teach."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from corpora.errors import InputError
from corpora.language import load_language
from corpora.messages import Notice, Parameter
from corpora.reading.locations import StrPath
from corpora.reading.sources import Reading
from corpora.schemas.review_columns import Chosen
from corpora.schemas.reviews import ReviewFile
from opinion.answers import review_scores
from opinion.answers.review_scores import Scorable, ScoringChunk
from opinion.polarity.polyglot import Polyglot
from opinion.polarity.untrained import untrained
from opinion.settings import Settings

ENOUGH_REVIEWS = 200  # with fewer, what is learned is no better than the lexicon

log = logging.getLogger(__name__)


def score(
    reviews: Scorable,
    *,
    learning: bool = True,
    explain: bool = False,
    language: StrPath | None = None,
    columns: Chosen | None = None,
    reading: Reading = Reading(),
) -> pd.DataFrame:
    """Row for row, with `score` and `polarity`.

    A list of texts is scored from the lexicon, each text by itself. A file or a DataFrame with
    enough text is learned from first, unless `learning` is off.
    """
    source = review_scores.as_source(reviews)
    file = ReviewFile(source, columns or {}, reading)
    is_table = source is reviews  # and no list of texts, which `as_source` would have wrapped
    chunks = score_chunks(file, learning and is_table, language, explain)
    return review_scores.joined(chunks, reviews)


def score_chunks(
    file: ReviewFile, learning: bool, language: StrPath | None, explain: bool, brief: bool = False
) -> Iterator[pd.DataFrame]:
    """`score`, a chunk at a time. `brief` keeps just the `review` of the file's columns."""
    chunks: Iterable[ScoringChunk] = review_scores.read_chunks(file)
    polyglot = None
    if learning:
        if _can_be_read_twice(file):
            polyglot = _learned(chunks, language)
            chunks = review_scores.read_chunks(file, announce=False)
        else:
            chunks = list(chunks)
            polyglot = _learned(chunks, language)
    polyglot = polyglot or _from_lexicon(language)
    for chunk in chunks:
        yield review_scores.scored(chunk, polyglot, chunk.reviews["category"], explain, brief)


def _learned(chunks: Iterable[ScoringChunk], language: StrPath | None) -> Polyglot | None:
    from opinion.pipeline.intake.sampling import sample_of
    from opinion.pipeline.languages import learn_polyglot
    from opinion.polarity.refinement import tickets

    spoken = None if language is None else load_language(language)
    sample = sample_of(chunk.reviews.rename(columns={"product_id": "product"}) for chunk in chunks)
    if len(sample) < ENOUGH_REVIEWS:
        template = "Scoring from the bundled lexicon, since learning takes {enough} reviews."
        Notice("not_learned", template, enough=ENOUGH_REVIEWS).log(log)
        return None
    template = "Learning from {reviews:,} of these reviews first. {} uses only the bundled lexicon."
    Notice("learning", template, Parameter("learning", False), reviews=len(sample)).log(log)
    try:
        polyglot = learn_polyglot(sample, spoken, Settings(language is not None))
    except InputError as error:
        template = "Scoring from the bundled lexicon after all. {}"
        Notice("not_learned", template, error.message).log(log)
        return None
    for scorer in (one for one in polyglot.scorers if one.tickets):
        tickets.notice(scorer.language).log(log)
    return polyglot


def _from_lexicon(language: StrPath | None) -> Polyglot:
    if language is None:
        return review_scores.any_language()
    settings = Settings(language_chosen=True)
    return Polyglot([untrained(load_language(language), settings)], settings)


def _can_be_read_twice(file: ReviewFile) -> bool:
    """Standard input and pipes can't, and a URL would be fetched again."""
    return isinstance(file.source, pd.DataFrame) or Path(os.fspath(file.source)).is_file()

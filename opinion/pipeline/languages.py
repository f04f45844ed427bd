"""Learning a sample's languages: each one that has enough text learns its own words."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from corpora.errors import InputError
from corpora.language import BUNDLED, DEFAULT_CODE, Language, bundled
from corpora.messages import Parameter
from corpora.progress import Report, no_report, split
from opinion.polarity.corpus import FEWEST_REVIEWS
from opinion.polarity.learning import Learned
from opinion.polarity.methods import METHODS
from opinion.polarity.polyglot import Polyglot
from opinion.settings import Settings
from opinion.text.language_detection import detect_corpus

# Reviews, for a language beside the main one to be learned. With fewer, its lexicon does as well.
FEWEST_BESIDE = 50


class LearnedLanguage(NamedTuple):
    learned: Learned
    sample: pd.DataFrame  # the reviews in its language
    share: float  # of the whole sample


def learn_each(
    sample: pd.DataFrame, chosen: Language | None, settings: Settings, report: Report = no_report
) -> Iterator[LearnedLanguage]:
    """The main language first. If one is `chosen`, no other is learned."""
    method = METHODS[settings.method]
    if not method.scorer.judges_clauses or (chosen and not chosen.code):
        language = chosen or bundled(DEFAULT_CODE)
        yield LearnedLanguage(method.learn(sample, language, settings, report), sample, 1)
        return
    codes = pd.Series(detect_corpus(sample["text"]), sample.index)
    sizes = codes.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    refusals: list[InputError] = []
    learned = 0
    candidates = [chosen.code] if chosen else _readable(sizes)
    reports = split(report, (sizes.get(code, 0) for code in candidates))
    for code, own_report in zip(candidates, reports, strict=True):
        if learned and sizes[code] < FEWEST_BESIDE:
            break
        own = sample[codes == code].reset_index(drop=True)
        try:
            words = method.learn(own, bundled(code), settings, own_report)
        except InputError as refusal:  # its reviews are too short, and its lexicon will score them
            refusals.append(refusal)
        else:
            learned += 1
            yield LearnedLanguage(words, own, len(own) / len(sample))
    if not learned:
        raise refusals[0]


def learn_polyglot(sample: pd.DataFrame, chosen: Language | None, settings: Settings) -> Polyglot:
    languages = list(learn_each(sample, chosen, settings))
    shares = {one.learned.scorer.language.code: one.share for one in languages}
    return Polyglot([one.learned.scorer for one in languages], settings, shares)


def _readable(sizes: pd.Series) -> list[str]:
    """The bundled languages among the sample's, the largest first."""
    codes = [code for code in sizes.index if code in BUNDLED]
    largest_bundled = sizes[codes[0]] if codes else 0
    if largest_bundled < FEWEST_REVIEWS <= sizes.iloc[0]:
        raise InputError(
            "Most of these reviews seem to be in {!r}, which is not among {}. "
            "Give {} a language file of your own.",
            sizes.index[0],
            list(BUNDLED),
            Parameter("language"),
        )
    return codes or [DEFAULT_CODE]

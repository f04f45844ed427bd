"""The two ways to learn and to score, side by side. Nothing else asks which one is in use."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from corpora.errors import InputError
from corpora.language import Language
from corpora.progress import Report
from opinion.polarity import classic, learning
from opinion.polarity.scorer import Scorer
from opinion.settings import Settings
from opinion.tuning import Tuning


@dataclass(frozen=True)
class PolarityMethod:
    learn: Callable[[pd.DataFrame, Language, Settings, Report], learning.Learned]
    scorer: type[Scorer]
    tuning: Tuning


METHODS = {
    "default": PolarityMethod(learning.learn, Scorer, Tuning()),
    "classic": PolarityMethod(classic.learn, classic.ClassicScorer, classic.TUNING),
}


def method_named(name: str) -> PolarityMethod:
    if name not in METHODS:
        raise InputError(f"The method is {' or '.join(METHODS)}, not {name!r}.")
    return METHODS[name]

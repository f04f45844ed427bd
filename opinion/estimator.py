"""The scorer as a scikit-learn classifier."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    check_random_state,
    column_or_1d,
)

from corpora.cells.values import as_text
from corpora.errors import InputError
from corpora.language import load_language
from opinion.arrays import Array
from opinion.pipeline.intake.sampling import sample_of
from opinion.pipeline.languages import learn_polyglot
from opinion.polarity.prior import check_own_words
from opinion.settings import Settings
from opinion.text.names import word_list


class OpinionClassifier(ClassifierMixin, BaseEstimator):
    """Texts in, polarity out. It never learns from `y`.

    Two labels in `y` only name the sides: the one whose texts score higher is `praise_`. Without
    them, the classes are -1 and 1. A text without evidence scores 0, and so gets the first class.
    """

    def __init__(
        self,
        language: str | None = None,
        positive: str | Sequence[str] = (),
        negative: str | Sequence[str] = (),
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.language = language
        self.positive = positive
        self.negative = negative
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        language = None if self.language is None else load_language(self.language)
        settings = Settings(
            self.language is not None,
            word_list(self.positive),
            word_list(self.negative),
            seed=_seed(self.random_state),
        )
        check_own_words(settings)
        texts = _texts(X)
        labels = None if y is None else _labels(y, texts)
        sample = sample_of([pd.DataFrame({"text": texts, "product": "", "category": ""})])
        self.scorer_ = learn_polyglot(sample, language, settings)
        self.classes_ = np.array([-1, 1])
        self.praise_ = 1
        if labels is not None and len(classes := np.unique(labels)) == 2:
            scores = np.nan_to_num(self.scorer_.score(texts))
            first, second = (scores[labels == one].mean() for one in classes)
            self.classes_ = classes
            self.praise_ = classes[1] if second >= first else classes[0]
        return self

    def decision_function(self, X: Any) -> Array:
        """Above 0 for the second of `classes_`, as scikit-learn's metrics expect."""
        check_is_fitted(self)
        scores = np.nan_to_num(self.scorer_.score(_texts(X)))
        return scores if self.praise_ == self.classes_[1] else -scores

    def predict(self, X: Any) -> Array:
        second = self.decision_function(X) > 0
        return self.classes_[second.astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        tags.target_tags.required = False
        tags.classifier_tags.multi_class = False
        return tags


def _seed(random_state: int | np.random.RandomState | None) -> int:
    """A number is the seed itself, so that it gives what `train` gives."""
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


def _labels(y: Any, texts: pd.Series) -> Array:
    labels = column_or_1d(y, warn=True)
    check_consistent_length(texts, labels)
    if (kind := type_of_target(labels, input_name="y", raise_unknown=True)) != "binary":
        template = "Only binary classification is supported. The type of the target is {}."
        raise InputError(template, kind)
    return labels


def _texts(given: Any) -> pd.Series:
    cells = np.asarray(given, object)
    if cells.ndim == 0 or cells.size != len(cells):
        raise InputError("X is a list of texts, or a table with one column of them.")
    return as_text(pd.Series(cells.ravel(), dtype=object))

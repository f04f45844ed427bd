"""The scorer as a scikit-learn classifier."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from corpora.cells.values import as_text
from corpora.errors import InputError
from corpora.language import load_language
from opinion.arrays import Array
from opinion.pipeline.deduplication import fingerprints
from opinion.pipeline.sampling import LONGEST_SAMPLED, choose_sample
from opinion.polarity.learning import learn
from opinion.settings import Settings
from opinion.text.names import word_list


class OpinionClassifier(ClassifierMixin, BaseEstimator):
    """Texts in, polarity out. It never learns from `y`.

    Two labels in `y` only name the classes, the one that sorts last being praise. Without them,
    the classes are -1 and 1. A text without evidence scores 0, and so gets the first class.
    """

    def __init__(
        self,
        language: str | None = None,
        positive: str | Sequence[str] = (),
        negative: str | Sequence[str] = (),
        random_state: int = 0,
    ) -> None:
        self.language = language
        self.positive = positive
        self.negative = negative
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        language = load_language(self.language or "en")
        settings = Settings(
            self.language is not None,
            word_list(self.positive),
            word_list(self.negative),
            seed=self.random_state,
        )
        texts = _texts(X)
        rows = pd.DataFrame({"key": fingerprints(texts), "size": texts.str.len(), "category": ""})
        rows["text"] = texts.str[:LONGEST_SAMPLED]
        sample = rows.iloc[choose_sample(rows, np.zeros(len(rows)))].sort_values("key")
        self.scorer_ = learn(sample, language, settings).scorer
        labels = np.unique([] if y is None else y)
        self.classes_ = labels if len(labels) == 2 else np.array([-1, 1])
        return self

    def decision_function(self, X: Any) -> Array:
        check_is_fitted(self)
        return np.nan_to_num(self.scorer_.score(_texts(X)))

    def predict(self, X: Any) -> Array:
        praise = self.decision_function(X) > 0
        return self.classes_[praise.astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.target_tags.required = tags.classifier_tags.multi_class = False
        return tags


def _texts(given: Any) -> pd.Series:
    cells = np.asarray(given, object)
    if cells.ndim == 0 or cells.size != len(cells):
        raise InputError("X is a list of texts, or a table with one column of them.")
    return as_text(pd.Series(cells.ravel(), dtype=object))

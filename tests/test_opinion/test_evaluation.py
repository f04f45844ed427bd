import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import opinion
from opinion.agreement import agreement


def test_evaluate_has_the_tags_alone_and_the_rivals(gadgets):
    result = opinion.evaluate(gadgets)
    auc = result.methods.set_index("method")["auc"]
    assert list(auc.index) == ["default", "KMeans tags alone", "VADER", "classic"]
    assert auc["KMeans tags alone"] > 0.99
    assert result.confusion.drop(columns="stars").to_numpy().sum() == 600


def test_the_auc_is_scikit_learns_with_ties():
    random = np.random.default_rng(0)
    reviews = pd.DataFrame({"stars": random.choice([1, 5], 200), "product_id": "p"})
    scores = random.normal(reviews["stars"] / 5).round()
    expected = roc_auc_score(reviews["stars"] == 5, scores)
    assert agreement(scores, reviews)["auc"] == pytest.approx(expected)

import numpy as np
import planted
import pytest
from sklearn.base import clone
from sklearn.metrics import get_scorer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import opinion


def test_the_estimator_drops_into_a_pipeline():
    table = planted.corpus()
    pipeline = make_pipeline(
        FunctionTransformer(lambda t: t[["text"]]), opinion.OpinionClassifier()
    )
    assert (
        cross_val_score(pipeline, table, table["stars"] > 3, cv=2, scoring="roc_auc").min() > 0.99
    )
    unlabelled = clone(pipeline[-1]).fit(table["text"])
    assert unlabelled.predict(["so zorpy", "so grack"]).tolist() == [1, -1]


@pytest.mark.parametrize(
    ("praise", "complaint", "state"),
    [("happy", "unhappy", None), (0, 1, np.random.RandomState(1)), ("pos", "neg", np.int64(3))],
)
def test_labels_find_their_sides_in_any_order(praise, complaint, state):
    table = planted.corpus([0.8, 0.3])
    labels = np.where(table["stars"] > 3, praise, complaint)
    fitted = opinion.OpinionClassifier(random_state=state).fit(table["text"], labels)
    assert fitted.praise_ == praise and list(fitted.classes_) == sorted([praise, complaint])
    assert fitted.score(table["text"], labels) > 0.95
    assert get_scorer("roc_auc")(fitted, table["text"], labels) > 0.99


def test_more_than_two_classes_are_refused():
    with pytest.raises(ValueError, match="Only binary"):
        opinion.OpinionClassifier().fit(["a", "b", "c"], [1, 3, 5])

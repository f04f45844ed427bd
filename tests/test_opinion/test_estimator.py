import planted
from sklearn.base import clone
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

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from recsys.item_weights import PENALTY, ItemWeights


def test_each_items_weights_are_a_ridge_regression_on_the_others():
    had = (np.random.default_rng(0).random((200, 8)) < 0.4).astype(float)
    had = had[had.any(axis=1)]
    weights, rest = ItemWeights.fit(csr_array(had)), np.arange(1, 8)
    ridge = Ridge(PENALTY * had.sum(axis=1).mean(), fit_intercept=False).fit(
        had[:, rest], had[:, 0]
    )
    ours = [weights.scores(np.array([item]), np.ones(1))[0] for item in rest]
    assert np.allclose(ours, ridge.coef_, atol=0.002)

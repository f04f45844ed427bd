import numpy as np
import pytest
from scipy import sparse

from opinion.themes.correction import Inputs, Weights
from opinion.themes.teaching.fitting import loss_and_gradient


@pytest.mark.parametrize("field", Weights._fields)
def test_the_gradient_is_that_of_the_loss(field):
    rng, review_of = np.random.default_rng(0), np.array([0, 0, 0, 1, 2, 2, 3])
    normal = rng.standard_normal
    bags = sparse.csr_array(normal((4, 5)))
    inputs = Inputs(
        normal((7, 2)), normal((7, 6)), normal((4, 2)), bags, np.array([0, 3, 4, 6]), review_of
    )
    weights = Weights(*(normal(shape) / 2 for shape in [(3, 2), (3, 2), (3, 5), 3, 6, 1]))
    fixed = normal((3, 7)), inputs, rng.random((3, 4)) < 0.4, rng.random((3, 4)) < 0.8

    step = 1e-6 * normal(getattr(weights, field).shape)
    loss, gradient = loss_and_gradient(weights, *fixed)
    moved, _ = loss_and_gradient(
        weights._replace(**{field: getattr(weights, field) + step}), *fixed
    )
    assert moved - loss == pytest.approx((getattr(gradient, field) * step).sum(), rel=1e-3)

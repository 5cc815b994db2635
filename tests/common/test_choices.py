import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import check_grad

from wsdbatch.common.choices import softmax_loss, with_ridge

IS_RIGHT = [np.array([True, False]), np.array([False, True, True])]
TERMS = np.random.default_rng(0).normal(size=(5, 3))


def test_with_no_weights_every_candidate_is_as_likely():
    loss, _ = softmax_loss(TERMS, IS_RIGHT)(np.zeros(3))
    assert loss == pytest.approx(-np.log(1 / 2 * 2 / 3))


@pytest.mark.parametrize("terms", [TERMS, sparse.csr_array(TERMS)])
def test_the_gradient_is_that_of_the_loss(terms):
    loss = with_ridge(softmax_loss(terms, IS_RIGHT), 0.3)
    assert check_grad(lambda w: loss(w)[0], lambda w: loss(w)[1], [1.0, -2.0, 0.5]) < 1e-5

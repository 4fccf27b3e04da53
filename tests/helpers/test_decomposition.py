import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import bias_variance, chapter_data, cubic
from tests.helpers import exact

DATA = chapter_data()
X, X_TEST = DATA.x_train, DATA.x_test


@pytest.mark.parametrize("degree", [0, 2, 8, 14, 19])
def test_against_mpmath(degree):
    smoother = exact.smoother(X, degree, X_TEST)
    mean_fit = exact.floats(smoother * exact.mp.matrix(np.abs(X).tolist()))[:, 0]
    parts = bias_variance(X, X_TEST, np.abs, 0.2, 19)
    assert_allclose(parts.bias2[degree], np.mean((mean_fit - np.abs(X_TEST)) ** 2), rtol=1e-7)
    assert_allclose(parts.variance[degree], 0.04 * np.sum(exact.floats(smoother) ** 2) / 100)
    assert parts.noise == pytest.approx(0.04)


def test_closed_forms():
    parts = bias_variance(X, X, cubic, 0.5, 19)
    assert_allclose(parts.variance, 0.25 * np.arange(1, 21) / 20, rtol=1e-6)
    assert_allclose(parts.bias2[3:], 0, atol=1e-15)
    assert_allclose(bias_variance(X, X, lambda x: 2, 0, 3).bias2, 0, atol=1e-25)

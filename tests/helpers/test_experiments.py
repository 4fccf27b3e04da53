"""The explorers' vectorized experiments, against the same thing done one fit at a time."""

import numpy as np
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict

from helpers import cubic, true_error
from helpers.numerics import repeats


def test_repeated_errors():
    x, y = repeats.labelled_samples(np.abs, 0.3, 4, 15, 7, stream=1)
    x_test, y_test = repeats.labelled_samples(np.abs, 0.3, 4, 100, 7, stream=2)
    model = Polynomial.fit(x[2], y[2], 5)
    expected = [np.mean((model(x[2]) - y[2]) ** 2), true_error(model, np.abs, 0.3)]
    train, misses, true = repeats.repeated_errors(np.abs, 0.3, 15, 6, 4, 7)
    assert_allclose([train[2, 5], true[2, 5]], expected)
    assert_allclose(misses[2, 5], (model(x_test[2]) - y_test[2]) ** 2)


def test_learning_terms_hold_at_any_noise():
    a, b, c = repeats.learning_terms(np.abs, (5, 15), 6, 10, 7)
    train, _, true = repeats.repeated_errors(np.abs, 0.3, 15, 6, 10, 7)
    assert_allclose((a + 0.3 * b + 0.09 * c)[:, 1], [train, true])
    assert np.isnan(a[:, 0, :, 5:]).all()


def test_repeated_validation():
    x, y = repeats.labelled_samples(cubic, 0.1, 200, 14, 1, stream=1)
    scores, _ = repeats.repeated_validation(cubic, 0.1, 14, 5, (2, 7, 14), 1)
    for k, ours in zip((2, 7, 14), scores, strict=True):
        for sample in (0, 199):
            held_out = cross_val_predict(
                LinearRegression(), np.vander(x[sample], 4), y[sample], cv=k
            )
            assert_allclose(ours[sample, 3], np.mean((held_out - y[sample]) ** 2))

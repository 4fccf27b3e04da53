"""Bias, variance and cross-validation for 20 degrees, against mlxtend and scikit-learn."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from mlxtend.evaluate import bias_variance_decomp
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from benchmarks.measure import against, header, milliseconds, row
from helpers import bias_variance, chapter_data, cross_validate, cubic

DATA = chapter_data()
X, Y = DATA.x_test, DATA.y_test  # 100 points


def polynomial(degree: int) -> Any:
    return make_pipeline(PolynomialFeatures(degree), LinearRegression())


def mlxtend() -> None:
    """It resamples rows where we redraw noise, so only the times can be compared."""
    for degree in range(20):
        arrays = DATA.x_train[:, None], DATA.y_train, X[:, None], Y
        bias_variance_decomp(polynomial(degree), *arrays, loss="mse", num_rounds=200, random_seed=0)


def scikit_learn(k: int) -> None:
    order = np.random.default_rng(0).permutation(len(X))
    _, scores = validation_curve(
        polynomial(1),
        X[order, None],
        Y[order],
        param_name="polynomialfeatures__degree",
        param_range=range(20),
        cv=KFold(k),
        scoring="neg_mean_squared_error",
    )
    # At higher degrees the peer drops small singular values, and so fits another model.
    np.testing.assert_allclose(
        -scores.mean(axis=1)[:13], cross_validate(X, Y, 19, k).mean[:13], 1e-6
    )


def compare(name: str, ours: Callable, peer_time: float, target: int) -> None:
    our_time = milliseconds(ours, repeats=1000)
    ratio = peer_time / our_time
    row(
        name, f"{our_time:.2f}", f"{peer_time:,.0f}", f"{ratio:,.0f}", against(ratio, target, False)
    )


def main() -> None:
    exact = partial(bias_variance, DATA.x_train, X, cubic, 0.1, 19)
    header("Work", "Ours, ms", "Peer, ms", "Times faster", "Target")
    compare("Bias and variance", exact, milliseconds(mlxtend), 10_000)
    for name, k, repeats, target in [("10-fold", 10, 5, 500), ("Leave-one-out", 100, 1, 10_000)]:
        peer_time = milliseconds(partial(scikit_learn, k), repeats)
        compare(name, partial(cross_validate, X, Y, 19, k), peer_time, target)


if __name__ == "__main__":
    main()

import math
import subprocess
import sys

import numpy as np
import pytest

from helpers import (
    bias_variance,
    chapter_data,
    cross_validate,
    cubic,
    degree_sweep,
    fit_polynomial,
    true_error,
)
from helpers.numerics.checks import InputError

X, Y = [0, 1, 2, 3, 4, 5], [1, 0, 2, 1, 3, 2]
MANY = np.arange(200_000.0)
NAN, INF = [0, 1, np.nan, 3, 4, 5], [0, 1, 2, 3, 4, np.inf]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "function, arguments, message",
    [
        (fit_polynomial, (NAN, Y, 1), "x must be finite.*NaN at position 2"),
        (fit_polynomial, (X, INF, 1), "y must be finite.*infinity"),
        (fit_polynomial, (X, Y[:3], 1), "x and y differ in length: 6 and 3"),
        (fit_polynomial, ([], [], 0), "x is empty"),
        (fit_polynomial, ([X], [Y], 0), "x must be one-dimensional"),
        (fit_polynomial, (["a"], [1], 0), "x must hold real numbers"),
        (fit_polynomial, ([10**400], [1], 0), "x must hold real numbers"),
        (fit_polynomial, (X, Y, 10**400), "degree must be a finite number"),
        (bias_variance, (X, X, cubic, 1e200, 2), "noise must be a finite number"),
        (bias_variance, (X, [1e20], cubic, 1e140, 5), "overflows"),
        (fit_polynomial, ([1j], [1], 0), "x must hold real numbers"),
        (fit_polynomial, (np.ma.masked_equal(X, 2), Y, 0), "x holds masked"),
        (fit_polynomial, (X, Y, -1), "degree must not be negative"),
        (fit_polynomial, (X, Y, 1.5), "degree must be a whole number"),
        (fit_polynomial, (X, Y, "2"), "degree must be a finite number"),
        (fit_polynomial, (X, Y, 6), "degree=6 needs 7 distinct inputs, but x has only 6"),
        (fit_polynomial, ([1, 1, 2, 2], Y[:4], 2), "x has only 2"),
        (fit_polynomial, ([0, 1e-320, 1], Y[:3], 2), "too close together to determine degree 2"),
        (fit_polynomial, (X, Y, 1, -1), "penalty must not be negative"),
        (fit_polynomial, (X, Y, 1, np.nan), "penalty must be a finite"),
        (fit_polynomial, (X, Y, 10**6, 1), "degree must be at most 2,000"),
        (
            fit_polynomial,
            (np.arange(99), np.arange(99) % 2, 60, 1e-30),
            "1e-30 is too small",
        ),
        (fit_polynomial, (MANY, MANY, 2000), "200,000 points needs too much memory"),
        (fit_polynomial, (MANY, MANY, 2000, 1), "needs too much memory"),
        (fit_polynomial(X, Y, 2000, 1), (MANY,), "needs too much memory"),
        (degree_sweep, (MANY, MANY, X, Y, 2000), "needs too much memory"),
        (bias_variance, (MANY, X, cubic, 0.1, 2000), "needs too much memory"),
        (cross_validate, (MANY, MANY, 2000), "needs too much memory"),
        (chapter_data, (cubic, 0), "sample_size must be between 1 and 10,000,000"),
        (chapter_data, (cubic, 20, -1), "noise must not be negative"),
        (chapter_data, (cubic, 20, 0.1, 0.5), "seed must be a whole number"),
        (chapter_data, (np.log,), r"target\(x\) must be finite"),
        (fit_polynomial(X, Y, 5), ([np.nan],), "x_new must be finite"),
        (fit_polynomial(X, Y, 5), ([1e100],), "overflows"),
        (fit_polynomial(X, Y, 5, 1), ([1e100],), "overflows"),
        (degree_sweep, (X, Y, NAN, Y, 1), "x_test must be finite"),
        (degree_sweep, (X, Y, X, [1], 1), "x_test and y_test differ"),
        (degree_sweep, (X, Y, X, Y, 6), "max_degree=6.*x_train has only 6"),
        (degree_sweep, (X, Y, [1e40], [0], 5), "overflows"),
        (bias_variance, (X, X, cubic, -0.1, 2), "noise must not be negative"),
        (bias_variance, (X, [], cubic, 0.1, 2), "x_test is empty"),
        (bias_variance, (X, X, 3, 0.1, 2), "target must be a function"),
        (bias_variance, (X, X, np.log, 0.1, 2), r"target\(x\) must be finite"),
        (bias_variance, (X, X, math.sin, 0.1, 2), "target failed on an array"),
        (bias_variance, (X, X, lambda x: None, 0.1, 2), "target returned None"),
        (bias_variance, (X, X, lambda x: x[:2], 0.1, 2), "target must return one value per"),
        (cross_validate, (X, Y, 1, 1), "k must be between 2 and"),
        (cross_validate, (X, Y, 1, 7), r"number of points \(6\), not 7"),
        (cross_validate, (X, Y, 1, 2.5), "k must be a whole number"),
        (cross_validate, (X, Y, 3, 2), "a fold's training set has only 3"),
        (cross_validate, ([0, 0, 0, 1, 1, 2], Y, 2, 6), "a fold's training set has only 2"),
        (cross_validate, (X, Y, 1, 2, -1), "seed must not be negative"),
        (true_error, (cubic, cubic, -1), "noise must not be negative"),
        (true_error, (lambda x: 1e200 * x, cubic, 0), "overflows"),
    ],
)
def test_the_error_names_the_cause(function, arguments, message):
    with pytest.raises(InputError, match=message):
        function(*arguments)


@pytest.mark.parametrize(
    "function, arguments",
    [
        (fit_polynomial, (X, Y, 2)),
        (fit_polynomial, (X, Y, 2, 1)),
        (fit_polynomial(X, Y, 2), (X,)),
        (degree_sweep, (X, Y, X, Y, 2)),
        (bias_variance, (X, X, cubic, 0.1, 2)),
        (cross_validate, (X, Y, 2)),
    ],
)
def test_a_machine_short_of_memory_says_what_to_do(function, arguments, monkeypatch):
    def refuse(*_):
        raise MemoryError

    monkeypatch.setattr(np, "ones", refuse)
    with pytest.raises(InputError, match="too little memory: use fewer points"):
        function(*arguments)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [np.float16, np.float32, np.longdouble, np.int8, np.uint64])
def test_numbers_of_any_width_give_the_same_result(kind):
    x, y, one, two = np.array(X, kind), np.array(Y, kind), kind(1), kind(2)
    assert fit_polynomial(x, y, two, one)(one) == fit_polynomial(X, Y, 2, 1)(1)
    assert bias_variance(x, x, cubic, two, two).noise == 4
    assert true_error(cubic, cubic, two, one) == 4
    assert (
        chapter_data(cubic, two, one, one).y_train == chapter_data(cubic, 2, 1, 1).y_train
    ).all()
    assert (cross_validate(x, y, one, two, one).mean == cross_validate(X, Y, 1, 2, 1).mean).all()


def test_importing_helpers_loads_numpy_alone():
    code = "import sys, helpers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded
    assert not {"matplotlib", "ipywidgets", "pandas", "IPython", "scipy", "sklearn"} & set(loaded)

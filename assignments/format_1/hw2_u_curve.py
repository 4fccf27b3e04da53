"""Homework 2 as terms of format 1 mark it."""

from typing import Any

import numpy as np

from assignments import (
    Case,
    call,
    expect,
    expect_labels,
    parts,
    spread_inputs,
)
from assignments.format_1.method import (
    mark_degree_method,
)
from helpers import cubic, degree_sweep

ARGUMENTS = ("x_train", "y_train", "x_held", "y_held")
REASONS = {
    "underfits": "even its training error is far above its noise floor",
    "overfits": "its training error is under its noise floor, and its test error far above",
    "about right": "both of its errors are near its noise floor, and no model gets below that",
}


def check_powers(function: Any, case: Case) -> None:
    for degree in (3, 0, 6):
        x = case.rng.uniform(-2, 2, 9)
        right = np.vander(x, degree + 1, increasing=True)
        mistakes = {
            "The first column, x⁰ = 1, is missing. It carries the constant.": right[:, 1:],
            "The highest power is missing. Degree d has d + 1 columns.": right[:, :-1],
            "The columns are in falling order. Start from x⁰.": right[:, ::-1],
            "Rows and columns are swapped. Give each point a row.": right.T,
        }
        expect(call(function, x, degree), right, mistakes)


def check_error_curves(function: Any, case: Case) -> None:
    for top in (6, 3):
        x = np.append(spread_inputs(case.rng, 15), spread_inputs(case.rng, 25))
        y = cubic(x) + case.rng.normal(0, 0.4, 40)
        train, test = (x[:15], y[:15]), (x[15:], y[15:])
        got = parts(call(function, *train, *test, top), "training errors", "test errors")
        right, refit = degree_sweep(*train, *test, top), degree_sweep(*test, *test, top)
        mistakes = {
            "The two are swapped: the training errors come first.": right.test,
            "The last degree is missing. Include max_degree itself.": right.train[:-1],
            "Degree 0, the constant model, is missing.": right.train[1:],
            "These are sums of squared errors. Take means.": 15 * right.train,
        }
        expect(got[0], right.train, mistakes, "Your training error")
        mistakes = {
            "Your test errors are the errors on the training data.": right.train,
            "You fitted again on the test data. Score the models you had.": refit.train,
        }
        expect(got[1], right.test, mistakes, "Your test error")


def check_diagnoses(answer: Any, case: Case) -> None:
    expect_labels(answer, case, "diagnoses", REASONS, count=5)


def check_ridge_weights(function: Any, case: Case) -> None:
    for degree, penalty in ((5, 0.3), (14, 0.02)):
        x = np.append(case.rng.uniform(-1, 1, 10), [-1, 1])
        y, table = cubic(x) + case.rng.normal(0, 0.4, 12), np.vander(x, degree + 1, increasing=True)
        pulls = np.append(0.0, np.full(degree, penalty))
        right, constant_too, squared, on_mean, ignored = (
            np.linalg.lstsq(np.vstack([table, np.diag(p**0.5)]), np.append(y, 0 * p))[0]
            for p in (pulls, np.full(degree + 1, penalty), pulls**2, 12 * pulls, 0 * pulls)
        )
        mistakes = {
            "You penalized the constant w₀ too. Leave it free.": constant_too,
            "Your penalty acts as λ². Extra rows get squared, so they need √λ.": squared,
            "You added the penalty to the mean of the squared errors. Use their sum.": on_mean,
            "These are the plain least-squares weights: the penalty has no effect.": ignored,
        }
        expect(call(function, x, y, degree, penalty), right, mistakes, tolerance=1e-3)


def check_choose_degree(function: Any, case: Case) -> str:
    return mark_degree_method(function, case, *ARGUMENTS)

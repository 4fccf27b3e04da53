"""Homework 1 as terms of format 1 mark it."""

from typing import Any

import numpy as np

from assignments import (
    Case,
    Mistake,
    call,
    close,
    expect,
    number,
    numbers,
    parts,
    random_target,
    spread_inputs,
)
from helpers import cubic, fit_polynomial, true_error


def _error(model: Any, x: np.ndarray, y: np.ndarray) -> float:
    return float(np.mean((model(x) - y) ** 2))


def _sample(rng: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
    x = spread_inputs(rng, n)
    return x, cubic(x) + rng.normal(0, 0.4, n)


def check_mean_squared_error(function: Any, case: Case) -> None:
    for n in (7, 30):
        x, y = _sample(case.rng, n)
        model = fit_polynomial(x, y, 1)
        y = y + 1  # or the misses would average to zero
        miss, result = model(x) - y, call(function, model, x, y)
        if numbers(result, "Your result").shape == (n,):
            raise Mistake("You returned one value for each point. Average them.")
        mistakes = {
            "This is the sum of the squared errors. Divide by their number.": miss @ miss,
            "This is the root of the mean squared error. Leave it squared.": np.mean(miss**2)
            ** 0.5,
            "This is the mean absolute error. Square each miss.": np.mean(abs(miss)),
            "You averaged before squaring, so opposite misses cancel.": np.mean(miss) ** 2,
            "You divided by n − 1. A plain average divides by n.": miss @ miss / (n - 1),
        }
        expect(result, np.mean(miss**2), mistakes)


def check_two_errors(function: Any, case: Case) -> None:
    for degree in (4, 1):
        train, test = _sample(case.rng, 15), _sample(case.rng, 25)
        got = parts(call(function, *train, *test, degree), "training error", "test error")
        model, refit = fit_polynomial(*train, degree), fit_polynomial(*test, degree)
        x, y = np.hstack([train, test])
        pooled = fit_polynomial(x, y, degree)
        mistakes = {
            "The two are swapped: the training error comes first.": _error(model, *test),
            "The test points took part in the fit. Keep them out of it.": _error(pooled, *train),
        }
        expect(got[0], _error(model, *train), mistakes, "Your training error")
        mistakes = {
            "Your test error is the error on the training data.": _error(model, *train),
            "You fitted again on the test data. Score the model you had.": _error(refit, *test),
        }
        expect(got[1], _error(model, *test), mistakes, "Your test error")


def check_standard_error(function: Any, case: Case) -> None:
    for m in (400, 900):  # so many points that dividing by m or by m − 1 makes no difference
        x, y = _sample(case.rng, m)
        model = fit_polynomial(*_sample(case.rng, 20), 1)
        miss = model(x) - y
        spread = np.std(miss**2)
        mistakes = {
            "This is the spread of single losses. Their mean is steadier, by √m.": spread,
            "You divided the standard deviation by m. Divide it by √m.": spread / m,
            "This is the variance of the mean. Take its square root.": spread**2 / m,
            "You took the spread of the misses. Square them first.": np.std(miss) / m**0.5,
        }
        expect(call(function, model, x, y), spread / m**0.5, mistakes, tolerance=0.005)


def check_generalization_error(function: Any, case: Case) -> None:
    for noise in (0.5, 0.3):
        target = random_target(case.rng, 3)
        offset = noise * case.rng.uniform(0.7, 0.8)
        model = target + np.polynomial.Legendre([offset, offset])
        right = true_error(model, target, noise)
        miss = right - noise**2
        mistakes = {
            "The noise is missing. Even the target misses new labels by σ².": miss,
            "You added σ. The noise's share of a squared error is σ².": miss + noise,
            "Your inputs cover [0, 1]. They should cover [−1, 1].": 7 / 3 * offset**2 + noise**2,
            "This is an integral over [−1, 1]. An average is half of it.": 2 * right,
        }
        expect(call(function, model, target, noise), right, mistakes, tolerance=0.05)


def check_expected_error(answer: Any, case: Case) -> str:
    answer, truth = number(answer), case.secret("R")
    remark = f"The model's true error is {truth:.3g}."
    if close(answer, truth, 0.15):
        return remark
    if close(answer, case.secret("train"), 0.1):
        raise Mistake("This is the error on the training data, which the model has seen.")
    if close(answer, case.secret("mixed"), 0.1):
        raise Mistake("This score counts test points that are copies of training points.")
    raise Mistake(f"{answer:.3g} is more than 15% away. {remark}")

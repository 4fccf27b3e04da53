"""Checks for homework 1: training error, test error and true error."""

from typing import Any

import numpy as np
from numpy import ndarray

from assignments import (
    Case,
    Trials,
    call,
    close,
    expect_estimate,
    expect_on_average,
    instant,
    number,
    random_target,
    spread_inputs,
)
from helpers import cubic, fit_polynomial, true_error

DEGREE, LEEWAY = 12, 0.15


def _error(model: Any, x: ndarray, y: ndarray) -> float:
    return float(np.mean((model(x) - y) ** 2))


def _sample(rng: np.random.Generator, n: int) -> tuple[ndarray, ndarray]:
    x = spread_inputs(rng, n)
    return x, cubic(x) + rng.normal(0, 0.4, n)


def draw(rng: np.random.Generator) -> tuple[dict, dict]:
    while True:  # until no tempting answer is right by accident
        data, key = _recycled_test_set(rng)
        if not any(close(wrong, key["R"], LEEWAY + 0.03) for wrong in key["tempting"].values()):
            return data, key


def _recycled_test_set(rng: np.random.Generator) -> tuple[dict, dict]:
    """A test set that repeats the training set. Its fresh points are never an unlucky draw."""
    target, noise = random_target(rng, 4), np.exp(rng.uniform(np.log(0.15), np.log(1.5)))
    grid = np.arange(-999, 1000) / 1000
    x_train = spread_inputs(rng, 20).round(3)
    unused = np.setdiff1d(grid, x_train)
    while True:
        y_train = (target(x_train) + rng.normal(0, noise, 20)).round(2)
        model = fit_polynomial(x_train, y_train, DEGREE)
        truth, train = true_error(model, target, noise), _error(model, x_train, y_train)
        xs = rng.choice(unused, (30, 25), replace=False)
        ys = (target(xs) + rng.normal(0, noise, xs.shape)).round(2)
        for x, y, misses in zip(xs, ys, model(xs) - ys, strict=True):
            fresh = np.mean(misses**2)
            mixed = (20 * train + 25 * fresh) / 45
            if abs(fresh / truth - 1) < 0.05 and mixed < 0.7 * truth:
                points = rng.permutation(np.hstack([(x_train, y_train), (x, y)]), axis=1)
                # A guess that the copies come first must not work. A spawn keeps each seed's data.
                while close(_error(model, *points[:, 20:]), truth, LEEWAY + 0.03):
                    points = rng.spawn(1)[0].permutation(points, axis=1)
                x_test, y_test = points
                data = {"x_train": x_train, "y_train": y_train, "x_test": x_test, "y_test": y_test}
                tempting = {
                    "This is the error on the training data, which the model has seen.": train,
                    "This counts test points that are copies of training points.": mixed,
                    "This is the root of a mean squared error. Leave it squared.": fresh**0.5,
                    "This is a root, and it counts copies of training points.": mixed**0.5,
                    "This is a mean absolute error. Square each miss.": np.mean(abs(misses)),
                    "You divided by 45. Count only the points that you kept.": fresh * 25 / 45,
                }
                return data, {"expected_error": fresh, "R": truth, "tempting": tempting}


@instant
def check_mean_squared_error(function: Any, case: Case) -> None:
    def mistakes(model: Any, x: ndarray, y: ndarray) -> dict:
        miss, right = model(x) - y, _error(model, x, y)
        return {
            "You returned one loss for each point. Average them.": miss**2,
            "This is the sum of the losses. Divide by their number.": miss @ miss,
            "This is the root of the mean squared error. Leave it squared.": right**0.5,
            "This is half of the mean squared error. Drop the ½.": right / 2,
            "This is the mean absolute error. Square each miss.": np.mean(abs(miss)),
            "You averaged before squaring, so opposite misses cancel.": np.mean(miss) ** 2,
            "A variance forgives a constant miss. Average the squared misses.": np.var(miss),
            "You divided by n − 1. A plain average divides by n.": miss @ miss / (len(y) - 1),
        }

    examples: list = [(np.square, np.array([1.0, 2.0, 3.0]), np.array([2.0, 4.0, 6.0]))]
    for n, units in ((7, 0.01), (30, 50)):
        x, y = _sample(case.rng, n)
        examples.append((fit_polynomial(x, units * y, 1), x, units * (y + 1)))
    Trials(function, examples).expect(_error, mistakes)


@instant
def check_two_errors(function: Any, case: Case) -> None:
    def test(x: ndarray, y: ndarray, x_test: ndarray, y_test: ndarray, degree: int) -> float:
        return _error(fit_polynomial(x, y, degree), x_test, y_test)

    def train(x: ndarray, y: ndarray, x_test: ndarray, y_test: ndarray, degree: int) -> float:
        return test(x, y, x, y, degree)

    def train_mistakes(x: ndarray, y: ndarray, x_new: ndarray, y_new: ndarray, degree: int) -> dict:
        right, swapped = test(x, y, x, y, degree), test(x, y, x_new, y_new, degree)
        pooled = test(np.append(x, x_new), np.append(y, y_new), x, y, degree)
        return {
            "The two are swapped: the training error comes first.": swapped,
            "The test points took part in the fit. Keep them out of it.": pooled,
            "These are roots of mean squared errors. Leave them squared.": right**0.5,
            "These are sums of squared errors. Take means.": right * len(x),
        }

    def test_mistakes(x: ndarray, y: ndarray, x_new: ndarray, y_new: ndarray, degree: int) -> dict:
        right = test(x, y, x_new, y_new, degree)
        refit = test(x_new, y_new, x_new, y_new, degree)
        return {
            "Your test error is the error on the training data.": test(x, y, x, y, degree),
            "You fitted again on the test data. Score the model that you had.": refit,
            "Divide the test losses by their own number.": right * len(x_new) / len(x),
        }

    sizes = ((15, 25, 4), (12, 7, 1), (20, 20, 6))
    # The first can be worked by hand, and its test error is the lower of the two.
    examples = [(*np.array([[0.0, 1, 2], [0, 3, 3]]), *np.array([[1.0, 3], [2.25, 5.5]]), 1)]
    examples += [(*_sample(case.rng, n), *_sample(case.rng, m), degree) for n, m, degree in sizes]
    trials = Trials(function, examples, "training error", "test error")
    trials.expect(train, train_mistakes, "training error")
    trials.expect(test, test_mistakes, "test error")


@instant
def check_standard_error(function: Any, case: Case) -> None:
    def trial(noise: Any) -> tuple[Any, float, dict]:
        m = int(case.rng.integers(100, 300))
        x, model, miss = spread_inputs(case.rng, m), random_target(case.rng, 2), noise(m)
        spread, root = np.std(miss**2), m**0.5
        mistakes = {
            "This is the spread of single losses. Their mean is steadier, by √m.": spread,
            "You divided the standard deviation by m. Divide it by √m.": spread / m,
            "This is the variance of the mean. Take its square root.": spread**2 / m,
            "You divided the variance by √m. Divide the standard deviation.": spread**2 / root,
            "You took the spread of the misses. Square them first.": np.std(miss) / root,
            "You divided the losses' mean by √m. Divide their spread.": np.mean(miss**2) / root,
            "This is half of a 95% interval. Return one standard error.": 1.96 * spread / root,
        }
        return call(function, model, x, model(x) - miss), spread / root, mistakes

    # Noise of three shapes, so that no formula which assumes one of them is right.
    noises = (
        lambda m: case.rng.normal(0, 0.2, m),
        lambda m: case.rng.choice([-1, 1], m) * case.rng.uniform(3, 6, m),
        lambda m: case.rng.normal(0, 5, m) * np.where(case.rng.random(m) < 0.2, 1, 0.1),
    )
    advice = "Take the standard deviation of all m squared misses, and divide it by √m."
    expect_on_average(trial, noises, "Your standard error", 0.12, advice)


@instant
def check_generalization_error(function: Any, case: Case) -> None:
    def mistakes(model: Any, target: Any, noise: float) -> dict:
        miss, floor, right_half = true_error(model, target, 0), noise**2, np.linspace(0, 1, 1000)
        one_sided = _error(model, right_half, target(right_half))
        return {
            "The noise is missing. Even the target misses new labels by σ².": miss,
            "You added σ. The noise's share of a squared error is σ².": miss + noise,
            "The noise is counted twice. Noisy labels already hold it.": miss + 2 * floor,
            "Your noise has standard deviation σ². It should be σ.": miss + floor**2,
            "Your inputs cover [0, 1]. They should cover [−1, 1].": one_sided + floor,
            "This is an integral over [−1, 1]. An average is half of it.": 2 * (miss + floor),
            "You integrated over [−1, 1]. Halve that to get an average.": 2 * miss + floor,
            "This is the root of R. Leave it squared.": (miss + floor) ** 0.5,
        }

    examples = []
    for noise, size, bend in ((0.3, 0.8, [0, 0]), (2.0, 0.7, []), (0.1, 3.0, [0, 0])):
        target = random_target(case.rng, 3)
        miss = noise * size * np.polynomial.Legendre([1, 1, *bend, case.rng.uniform(0.8, 1.2)])
        examples.append((target + miss, target, noise))
    advice = (
        "If you simulate, spread 100,000 points evenly over [−1, 1], and give each its own "
        "normal noise."
    )
    Trials(function, examples).expect(true_error, mistakes, tolerance=0.05, advice=advice)


@instant
def check_expected_error(answer: Any, case: Case) -> str:
    answer, truth = number(answer), case.secret("R")
    advice = "Take the model's mean squared error on all the points that it has never seen."
    expect_estimate(answer, truth, case.secret("tempting"), LEEWAY, advice)
    return f"The model's true error is {truth:.3g}."

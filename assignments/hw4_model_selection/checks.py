"""Checks for homework 4: validation and cross-validation."""

from typing import Any

import numpy as np

from assignments import (
    Case,
    Mistake,
    call,
    close,
    expect,
    instant,
    number,
    numbers,
    random_target,
    spread_inputs,
)
from assignments.format_1.method import (
    draw_degree_problem,
    mark_degree_method,
)
from helpers import cubic, fit_polynomial
from helpers.numerics.basis import orthonormal_basis


def draw(rng: np.random.Generator) -> tuple[dict, dict]:
    data, key = draw_degree_problem(rng, "x", "y")
    target, noise = random_target(rng, int(rng.integers(2, 6))), rng.uniform(0.3, 1.5)
    while True:  # until the tempting reports all differ from the honest one
        x = np.append(spread_inputs(rng, 16), rng.uniform(-1, 1, 20))
        y = target(x) + rng.normal(0, noise, 36)
        basis = orthonormal_basis(x[:16], 9)
        losses = (basis.fits(y[:16], basis.at(x[16:])) - y[16:]) ** 2
        valid, test = losses[:, :10].mean(axis=1).round(3), losses[:, 10:].mean(axis=1).round(3)
        honest = test[valid.argmin()]
        distinct = abs(valid.min() / test.min() - 1) > 0.1 and np.sum(valid == valid.min()) == 1
        if distinct and honest > 1.1 * max(valid.min(), test.min()):
            tables = {"validation_errors": valid, "test_errors": test}
            return data | tables, key | {"reported_error": honest}


@instant
def check_reported_error(answer: Any, case: Case) -> None:
    answer = number(answer)
    if close(answer, case.secret("reported_error"), 0.03):
        return
    if close(answer, min(case.data["validation_errors"]), 0.03):
        raise Mistake(
            "This is the winner's validation error. It won partly by luck, so it flatters."
        )
    if close(answer, min(case.data["test_errors"]), 0.03):
        raise Mistake("This is the lowest test error, so the test set chose your model.")
    raise Mistake("This is not the test error of the degree that the validation set chooses.")


@instant
def check_make_folds(function: Any, case: Case) -> None:
    for n, k in ((60, 5), (47, 10), (6, 6)):
        result = call(function, n, k, case.rng)
        if not np.iterable(result):
            raise Mistake("Return a list of folds, each an array of indices.")
        folds = [numbers(fold, "A fold") for fold in result]
        if len(folds) != k or any(fold.ndim != 1 for fold in folds):
            raise Mistake(f"For k = {k}, return {k} folds, each a flat array of indices.")
        indices, sizes = np.concatenate(folds), [len(fold) for fold in folds]
        if not np.isin(indices, np.arange(n)).all():
            raise Mistake(f"For n = {n}, the indices should be whole numbers from 0 to {n - 1}.")
        if len(set(indices)) < len(indices):
            raise Mistake("These folds overlap. Each point belongs to exactly one.")
        if len(indices) < n:
            raise Mistake(f"With n = {n} and k = {k}, {n - len(indices)} points are in no fold.")
        if max(sizes) - min(sizes) > 1:
            raise Mistake(f"The folds' sizes are {sizes}. They should differ by one at most.")
        if k < n and all(len(set(np.diff(np.sort(fold)))) == 1 for fold in folds):
            raise Mistake("These folds were not shuffled, so they follow the order of the data.")


@instant
def check_cross_validation_error(function: Any, case: Case) -> None:
    for degree, k in ((2, 4), (4, 6)):
        x = spread_inputs(case.rng, 24)
        y, folds = cubic(x) + case.rng.normal(0, 0.4, 24), np.split(case.rng.permutation(24), k)
        held_out, seen = [], []
        for fold in folds:
            model = fit_polynomial(np.delete(x, fold), np.delete(y, fold), degree)
            losses = (model(x) - y) ** 2
            held_out.append(losses[fold].mean())
            seen.append(np.delete(losses, fold).mean())
        leaked = np.mean((fit_polynomial(x, y, degree)(x) - y) ** 2)
        mistakes = {
            "This is the error on the training data: each fold took part in its own fit.": leaked,
            "You scored each fit on the points it was trained on. Score the fold.": np.mean(seen),
            "This is the sum of the folds' errors. Take their mean.": sum(held_out),
            "This is the last fold's error alone. Average over all of them.": held_out[-1],
        }
        expect(call(function, x, y, degree, folds), np.mean(held_out), mistakes)


@instant
def check_simplest_good_degree(function: Any, case: Case) -> None:
    for poor in case.rng.permutation(4):
        scale = case.rng.uniform(0.1, 10)
        mean = scale * np.array([9.0] * poor + [1.5, 1.15, 1.1, 1.0, 1.05, 3.0])
        error = scale * np.array([1.0] * poor + [0.6, 0.1, 0.1, 0.2, 0.1, 0.9])
        mistakes = {
            "This is the degree with the lowest mean. A simpler one is nearly as good.": poor + 3,
            "This is the highest degree under the bar. Take the lowest.": poor + 4,
            "You used each degree's own standard error. Use the best degree's.": poor,
        }
        expect(call(function, mean, error), poor + 1, mistakes, "Your degree")


@instant
def check_choose_degree(function: Any, case: Case) -> str:
    return mark_degree_method(function, case, "x", "y")

"""Homework 4 as terms of format 1 mark it."""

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
    spread_inputs,
)
from assignments.format_1.method import (
    mark_degree_method,
)
from helpers import cubic, fit_polynomial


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


def check_choose_degree(function: Any, case: Case) -> str:
    return mark_degree_method(function, case, "x", "y")

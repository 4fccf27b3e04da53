"""Homework 5 as terms of format 1 mark it."""

from typing import Any

import numpy as np

from assignments import (
    Case,
    Mistake,
    call,
    close,
    expect,
    expect_labels,
    number,
    numbers,
)
from assignments.format_1.method import shortfall

WIDTHS = np.arange(4, 101, 4)
POINTS, FEATURES = 60, 50
PENALTIES = np.logspace(-3, 4, 29)
PROBLEMS = {"clean": (0.05, 2.0, 0.55), "noisy": (1.5, 1.25, 0.55)}
SHARED = {"widths": WIDTHS, "features": np.random.RandomState(5).normal(size=(POINTS, FEATURES))}
REASONS = {
    "falls": "it is near the peak now, and more data moves the peak away to the right",
    "rises": "doubling its data moves the peak to twice as many features, which is where it is",
}


def _labels(
    rng: np.random.Generator, features: np.ndarray, noise: float
) -> tuple[np.ndarray, np.ndarray]:
    weights = rng.normal(size=FEATURES) / FEATURES**0.5
    return weights, features @ weights + rng.normal(0, noise, POINTS)


def check_minimum_norm_fit(function: Any, case: Case) -> None:
    for n, p in ((12, 5), (8, 20), (6, 6)):
        features, y = case.rng.normal(size=(n, p)), case.rng.normal(size=n)
        right = np.linalg.pinv(features) @ y
        try:
            weights = numbers(call(function, features, y))
        except Mistake as mistake:
            raise Mistake(f"With {n} points and {p} features: {mistake}") from None
        if weights.shape == (p,) and not close(weights, right):
            if p < n:
                raise Mistake(
                    "With fewer features than points, these are not the least-squares weights."
                )
            if not close(features @ weights, y):
                raise Mistake("With enough features the fit should pass through every point.")
            raise Mistake(
                f"These weights fit every point, but their norm is {np.linalg.norm(weights):.3g}, "
                f"and the smallest is {np.linalg.norm(right):.3g}."
            )
        expect(weights, right, {"These are predictions. Return the weights.": features @ right})


def check_descent_curve(function: Any, case: Case) -> None:
    for n, total in ((6, 14), (9, 12)):
        features = case.rng.normal(size=(n + 20, total))
        y = features.mean(axis=1) + case.rng.normal(0, 0.3, n + 20)
        widths, full = range(1, total + 1), np.linalg.pinv(features[:n]) @ y[:n]
        fits = np.array(
            [features[:, :p] @ np.linalg.pinv(features[:n, :p]) @ y[:n] for p in widths]
        )
        cut = np.array([features[:, :p] @ full[:p] for p in widths])
        train, test = np.mean((fits - y)[:, :n] ** 2, 1), np.mean((fits - y)[:, n:] ** 2, 1)
        mistakes = {
            "This is the error on the training data.": train,
            "The last fit, with all the features, is missing.": test[:-1],
            "You cut one fit short. Fit again for each p.": np.mean((cut - y)[:, n:] ** 2, 1),
        }
        expect(call(function, features[:n], y[:n], features[n:], y[n:]), test, mistakes)


def check_noise_gain(function: Any, case: Case) -> None:
    for shape in ((12, 5), (6, 9)):
        features = case.rng.normal(size=shape)
        values = np.linalg.svd(features, compute_uv=False)
        mistakes = {
            "You summed 1/s. The squared norm needs 1/s².": np.sum(1 / values),
            "You summed s². The fit divides by each singular value.": np.sum(values**2),
            "This is the smallest singular value's share alone. Add the rest.": values[-1] ** -2,
            "This is a norm. Leave it squared.": np.sum(values**-2) ** 0.5,
        }
        expect(call(function, features), np.sum(values**-2), mistakes)


def check_forecasts(answer: Any, case: Case) -> None:
    expect_labels(answer, case, "forecasts", REASONS, count=6)


def _true_errors(
    features: np.ndarray, y: np.ndarray, truth: np.ndarray, noise: float, penalty: float
) -> np.ndarray:
    """R of the ridge fit with this penalty, then with each of PENALTIES."""
    ridges = np.append(penalty, PENALTIES)[:, None, None] * np.eye(FEATURES)
    weights = np.linalg.solve(features.T @ features + ridges, y @ features)
    return np.sum((weights - truth) ** 2, axis=1) + noise**2


def check_choose_penalty(function: Any, case: Case) -> str:
    choices = []

    def choose(features: np.ndarray, y: np.ndarray) -> float:
        choices.append(number(call(function, features, y), "The penalty"))
        if choices[-1] < 0:
            raise Mistake("A penalty cannot be negative. Did you return its logarithm?")
        return choices[-1]

    sample = np.array(SHARED["features"]), np.array(case.data["y"])
    own = choose(*sample)
    remark = f"On your own sample you chose a penalty of {own:.3g}."
    if case.key:
        errors = _true_errors(*sample, case.key["weights"], case.key["noise"], own)
        remark += (
            f" Its true error is {errors[0]:.3g}, and the best penalty's is {errors.min():.3g}. "
            "One sample's luck does not affect your mark."
        )
    for kind, (noise, slack, pass_mark) in PROBLEMS.items():

        def trial(noise: float = noise) -> float:
            features = case.rng.normal(size=(POINTS, FEATURES))
            truth, y = _labels(case.rng, features, noise)
            errors = _true_errors(features, y, truth, noise, choose(features, y))
            return errors[0] / errors.min()

        if record := shortfall(trial, slack, pass_mark):
            habit = f"You chose {own:g} whatever the data. " * (len(set(choices)) == 1)
            habit += "The training error always favours the smallest penalty. " * (
                max(choices) < 0.02
            )
            raise Mistake(f"{habit}On {kind} problems, {record}.\n  {remark}")
    return remark

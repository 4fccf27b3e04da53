"""Checks for homework 3: bias, variance and noise."""

from functools import cache
from typing import Any

import numpy as np

from assignments import (
    Case,
    Mistake,
    call,
    close,
    expect,
    expect_labels,
    instant,
    number,
    numbers,
    parts,
    random_target,
    spread_inputs,
)
from helpers import bias_variance, cubic, fit_polynomial
from helpers.numerics.basis import orthonormal_basis

SIZES = (18, 20, 23, 26, 30)
SHARED = {"sizes": SIZES}
REASONS = {
    "more data": "its curves are still far apart, on either side of the noise floor",
    "more capacity": "its curves have met far above the noise floor, and data cannot cure bias",
    "neither": "its curves have met at the noise floor, and no model gets below that",
}


def draw(rng: np.random.Generator) -> tuple[dict, dict]:
    labels = rng.permutation([*REASONS, *rng.choice(list(REASONS), 3)]).tolist()
    noise = np.exp(rng.uniform(np.log(0.1), np.log(0.6)))
    while True:  # until the repeats are a fair sample of the noise
        readings = (rng.uniform(-4, 4, (12, 1)) + rng.normal(0, noise, (12, 3))).round(2)
        pooled = readings.var(axis=1, ddof=1).mean()
        if abs(pooled / noise**2 - 1) < 0.04:
            data = {"curves": [_curves(rng, label) for label in labels], "readings": readings}
            return data, {"remedies": labels, "noise_floor": pooled, "noise": noise}


@cache
def _smoother(n: int, degree: int) -> tuple[np.ndarray, np.ndarray]:
    """n training inputs and 50 test inputs, and the matrix from labels to predictions at all."""
    x = np.concatenate([(2 * np.arange(m) + 1) / m - 1 for m in (n, 50)])
    basis = orthonormal_basis(x[:n], degree)
    return x, basis.values.T @ basis.at(x)


def _curves(rng: np.random.Generator, label: str) -> np.ndarray:
    """A real model's mean training and test error at each size, in units of σ²."""
    spare = {"more data": 10, "more capacity": -1, "neither": 0}[label]
    degree = int(rng.integers(1, 3))
    target, noise = random_target(rng, degree - min(spare, 0)), rng.uniform(0.25, 0.35)
    errors = []
    for n in SIZES:
        x, smoother = _smoother(n, degree + max(spare, 0))
        labels = target(x) / noise + rng.normal(size=(60, len(x)))
        losses = np.mean((labels[:, :n] @ smoother - labels) ** 2, axis=0)
        errors.append([losses[:n].mean(), losses[n:].mean()])
    return np.transpose(errors).round(2)


@instant
def check_redrawn_fits(function: Any, case: Case) -> None:
    x_train, x_test = spread_inputs(case.rng, 12), np.linspace(-0.9, 0.9, 7)
    for degree, noise in ((2, 0.3), (4, 2.0)):
        fits = numbers(call(function, x_train, x_test, cubic, noise, degree, 1000))
        if fits.shape != (1000, 7):
            raise Mistake(
                f"For 1000 draws and 7 test inputs the shape should be (1000, 7), not {fits.shape}."
            )
        exact = bias_variance(x_train, x_test, cubic, noise, degree).variance[degree]
        if close(fits.var(axis=0).mean(), 0):
            raise Mistake("Every row is the same fit. Draw new noise for each one.")
        mistakes = {
            "Your noise has standard deviation σ². It should be σ.": exact * noise**2,
            "Your noise has standard deviation 1. Scale it by `noise`.": exact / noise**2,
            "You added noise to the predictions. Only the labels get noise.": exact + noise**2,
        }
        expect(fits.var(axis=0).mean(), exact, mistakes, "The variance of your fits", 0.2)
        mean_fit = fit_polynomial(x_train, cubic(x_train), degree)(x_test)
        if np.mean((fits.mean(axis=0) - mean_fit) ** 2) > 0.05 * exact:
            raise Mistake("Your fits centre on the wrong curve. Check the target and the degree.")


@instant
def check_decompose(function: Any, case: Case) -> None:
    for noise in (0.3, 0.6):
        truth, bias = case.rng.normal(0, 3, 9), case.rng.uniform(1, 2, 9) * (-1) ** np.arange(9)
        # So many rows that the usual small-sample corrections make no difference.
        fits = truth + bias + case.rng.normal(0, 0.7, (4000, 9))
        got = parts(call(function, fits, truth, noise), "bias²", "variance", "expected error")
        bias = fits.mean(axis=0) - truth
        bias2, variance = np.mean(bias**2), fits.var(axis=0).mean()
        mistakes = {
            "You returned the bias, not its square.": bias.mean(),
            "You returned the size of the bias, not its square.": abs(bias).mean(),
            "You returned the root of bias². Leave it squared.": bias2**0.5,
            "You averaged the bias before squaring, so opposite signs cancel.": bias.mean() ** 2,
            "σ² is counted in your bias. It is a term of its own.": bias2 + noise**2,
            "The variance is counted in your bias. Average the fits first.": bias2 + variance,
        }
        expect(got[0], bias2, mistakes, "Your bias²", 0.002)
        mistakes = {
            "Your variance is about the truth. Measure it about the mean fit.": bias2 + variance,
            "Your variance runs across inputs. Take it across fits.": fits.var(axis=1).mean(),
            "Your variance mixes all inputs. Take it at each one, then average.": fits.var(),
            "You returned a standard deviation, not a variance.": fits.std(axis=0).mean(),
        }
        expect(got[1], variance, mistakes, "Your variance", 0.002)
        mistakes = {
            "The noise is missing from your expected error.": bias2 + variance,
            "You added σ to the expected error. The noise term is σ².": bias2 + variance + noise,
        }
        expect(got[2], bias2 + variance + noise**2, mistakes, "Your expected error", 0.002)


@instant
def check_remedies(answer: Any, case: Case) -> None:
    expect_labels(answer, case, "remedies", REASONS, count=6)


@instant
def check_noise_floor(answer: Any, case: Case) -> str:
    answer, noise, readings = number(answer), case.secret("noise"), np.array(case.data["readings"])
    remark = f"The true σ² is {noise**2:.3g}."
    if close(answer, noise**2, 0.15):
        return remark
    if close(answer, readings.var(axis=1).mean(), 0.1):
        raise Mistake("This is a training error: each row's mean was fitted to that same row.")
    if close(answer, noise, 0.2):
        raise Mistake("This is σ. The lowest possible squared error is σ².")
    if close(answer, readings.var(), 0.1):
        raise Mistake("This counts the differences between settings, which a model can learn.")
    raise Mistake(f"{answer:.3g} is more than 15% away. {remark}")


@instant
def check_exact_variance(function: Any, case: Case) -> None:
    for degree, noise in ((3, 0.3), (5, 2.0)):
        x_train, x_test = spread_inputs(case.rng, 12), case.rng.uniform(-1.3, 1.3, 40)
        right = bias_variance(x_train, x_test, cubic, noise, degree).variance[degree]
        mistakes = {
            "You scaled by σ. A variance scales by σ².": right / noise,
            "This is the sum over the test inputs. Take the mean.": right * 40,
            "σ² is counted in your variance. It is a term of its own.": right + noise**2,
            "This is the variance at the training inputs.": noise**2 * (degree + 1) / 12,
        }
        expect(call(function, x_train, x_test, noise, degree), right, mistakes)

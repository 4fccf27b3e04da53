"""Choosing a degree: cross-validation, and a test set that counts its uses."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from helpers.numerics import checks
from helpers.numerics.basis import orthonormal_basis
from helpers.numerics.checks import Array, Model, mean_square

BATCH = 200_000  # numbers per batch of refits: enough to vectorize, few enough to stay in cache
SAFE_SLACK = 1e-5  # dividing by a smaller 1 − leverage could leave under eight digits


@checks.within_memory()
def cross_validate(
    x: ArrayLike, y: ArrayLike, max_degree: int, k: int = 5, seed: int = 0
) -> "CrossValidation":
    """K-fold cross-validation of every degree, shuffled by `seed`. k = len(x) is leave-one-out."""
    x, y = checks.paired(x, y)
    max_degree, k = checks.degree("max_degree", max_degree), checks.folds(k, len(x))
    order = np.random.default_rng(checks.whole("seed", seed)).permutation(len(x))
    x, y = x[order], y[order]
    checks.determined("max_degree", max_degree, fewest_distinct(x, k), "a fold's training set")
    return CrossValidation.of(fold_errors(x, y, max_degree, k))


def fold_errors(x: Array, y: Array, max_degree: int, k: int) -> Array:
    """Hold out each fold in turn. The errors are by sample (if x has several), degree and fold."""
    n = x.shape[-1]
    if k == n:
        return leave_one_out_errors(x, y, max_degree)
    errors = [
        held_out_errors(x[..., rest], y[..., rest], x[..., held], y[..., held], max_degree)
        for held, rest in splits(n, k, cost=x.size * (max_degree + 1))
    ]
    return np.concatenate(errors, axis=-2).mT


def held_out_errors(x: Array, y: Array, x_held: Array, y_held: Array, max_degree: int) -> Array:
    """Fit every degree to x and y, and score each fit on the points held out."""
    basis = orthonormal_basis(x, max_degree)
    predictions = basis.fits(y, basis.at(x_held))
    return mean_square(predictions - y_held[..., None, :])


@dataclass(frozen=True)
class CrossValidation:
    """The folds' errors, summarized for each degree."""

    mean: Array
    standard_error: Array

    @classmethod
    def of(cls, errors: Array) -> Self:
        """From a row for each degree and a column for each fold."""
        mean, k = errors.mean(axis=1), errors.shape[1]
        unit = np.where(mean > 0, mean, 1)  # in plain units, a huge error's square would overflow
        return cls(mean, unit * np.std(errors / unit[:, None], axis=1, ddof=1) / np.sqrt(k))

    @property
    def best_degree(self) -> int:
        return int(np.argmin(self.mean))

    @property
    def simplest_degree(self) -> int:
        """The lowest degree within one standard error of the best."""
        bar = (self.mean + self.standard_error)[self.best_degree]
        return int(np.argmax(self.mean <= bar))


class SealedTestSet:
    """A test set that keeps its points to itself and counts how often it is consulted."""

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        self._x, self._y = checks.rows("x", x).copy(), checks.vector("y", y).copy()
        checks.same_length(self._x, self._y)
        self.uses = 0

    def score(self, model: Model) -> float:
        """The model's mean squared error on the sealed points."""
        error = float(mean_square(checks.predict("model", model, self._x) - self._y))
        self.uses += 1
        return error

    def __repr__(self) -> str:
        times = {0: "never used", 1: "used once"}.get(self.uses, f"used {self.uses} times")
        advice = ": if a score guided a choice, it is now a validation set" if self.uses > 1 else ""
        return f"A test set of {len(self._x)} points, {times}{advice}"


# The rest is bookkeeping, and shortcuts that give the same numbers sooner.


def fold_numbers(n: int, k: int) -> Array:
    """The fold of each of n points in a row. The first n mod k folds get one point more."""
    return np.repeat(np.arange(k), n // k + (np.arange(k) < n % k))


def fewest_distinct(x: Array, k: int) -> int:
    """The number of distinct inputs in the poorest of the k training sets."""
    order = np.argsort(x, kind="stable")
    folds, new_value = fold_numbers(len(x), k)[order], x[order][1:] != x[order][:-1]
    first, last = folds[np.append(True, new_value)], folds[np.append(new_value, True)]
    return len(first) - int(np.bincount(first[first == last], minlength=1).max())


def splits(n: int, k: int, cost: int) -> Iterator[tuple[Array, Array]]:
    """The positions in each fold, and of the rest. Folds of one size come stacked, as rows."""
    size, larger = divmod(n, k)
    border = larger * (size + 1)
    for folds in np.arange(border).reshape(-1, size + 1), np.arange(border, n).reshape(-1, size):
        for held in batches(folds, cost):
            yield held, others(held, n)


def others(held: Array, n: int) -> Array:
    """For each row of neighbouring positions, all the other positions below n."""
    rest = np.arange(n - held.shape[1])
    return rest + held.shape[1] * (rest >= held[:, :1])


def batches(jobs: Array, cost: int) -> Iterator[Array]:
    """The jobs, as many at a time as BATCH allows when each needs `cost` numbers."""
    count = max(1, BATCH // cost)
    return (jobs[start : start + count] for start in range(0, len(jobs), count))


def leave_one_out_errors(x: Array, y: Array, max_degree: int) -> Array:
    """Leaving a point out divides its residual by 1 − leverage, so one fit serves them all."""
    shape, n = (*x.shape[:-1], max_degree + 1, x.shape[-1]), x.shape[-1]
    x, y = x.reshape(-1, n), y.reshape(-1, n)
    basis = orthonormal_basis(x, max_degree)
    slack = 1 - np.tri(max_degree + 1) @ basis.values**2
    misses = (basis.fits(y) - y[:, None]) / np.maximum(slack, SAFE_SLACK)
    errors = mean_square(misses[..., None])
    # Where that division is unsafe, refit after all.
    for unsafe in batches(np.argwhere(slack[:, -1] < SAFE_SLACK), cost=n * (max_degree + 1)):
        sample, point = unsafe[:, :1], unsafe[:, 1:]
        held, rest = (sample, point), (sample, others(point, n))
        refits = held_out_errors(x[rest], y[rest], x[held], y[held], max_degree)
        errors[sample[:, 0], :, point[:, 0]] = refits
    return errors.reshape(shape)

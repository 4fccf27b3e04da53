"""Experiments repeated over many samples, to see what one sample cannot show."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from helpers.numerics.basis import orthonormal_basis
from helpers.numerics.checks import Array, Function, evaluate, mean_square
from helpers.numerics.data import draw_samples
from helpers.numerics.risk import NODES, WEIGHTS, true_errors
from helpers.numerics.selection import fold_errors


def labelled_samples(
    target: Function, noise: float, count: int, size: int, seed: int, stream: int
) -> tuple[Array, Array]:
    x, wobble = draw_samples(count, size, seed, stream)
    return x, evaluate("target", target, x) + noise * wobble


class Errors(NamedTuple):
    """By sample and degree. `misses` holds the squared miss at each of 100 test points."""

    train: Array
    misses: Array
    true: Array


def repeated_errors(
    target: Function, noise: float, size: int, max_degree: int, count: int, seed: int
) -> Errors:
    x, y = labelled_samples(target, noise, count, size, seed, stream=1)
    x_test, y_test = labelled_samples(target, noise, count, 100, seed, stream=2)
    basis = orthonormal_basis(x, max_degree)
    return Errors(
        mean_square(basis.fits(y) - y[:, None]),
        (basis.fits(y, basis.at(x_test)) - y_test[:, None]) ** 2,
        true_errors(basis, y, target, noise),
    )


def learning_terms(
    target: Function, sizes: Sequence[int], max_degree: int, count: int, seed: int
) -> Array:
    """Training error and R as a + bσ + cσ², so that a new noise level needs no new fit.

    The axes are (a, b, c), then (training, R), size, sample and degree. A degree that a size
    cannot determine is NaN.
    """
    terms = np.full((3, 2, len(sizes), count, max_degree + 1), np.nan)
    inputs, wobbles = draw_samples(count, max(sizes), seed, stream=1)
    truths, truth_at_nodes = evaluate("target", target, inputs), evaluate("target", target, NODES)
    for i, n in enumerate(sizes):
        for some in np.array_split(np.arange(count), 5):  # a fifth at a time, to save memory
            basis = orthonormal_basis(inputs[some, :n], min(max_degree, n - 1))
            truth, wobble, at_nodes = truths[some, :n], wobbles[some, :n], basis.at(NODES)
            on_sample = basis.fits(truth) - truth[:, None], basis.fits(wobble) - wobble[:, None]
            on_nodes = basis.fits(truth, at_nodes) - truth_at_nodes, basis.fits(wobble, at_nodes)
            for j, ((a, b), weights) in enumerate(
                [(on_sample, np.ones(n) / n), (on_nodes, WEIGHTS)]
            ):
                parts = [a * a @ weights, 2 * (a * b @ weights), b * b @ weights + j]
                terms[:, j, i, some, : a.shape[1]] = parts
    return terms


def repeated_validation(
    target: Function, noise: float, size: int, max_degree: int, ks: Sequence[int], seed: int
) -> tuple[Array, Array]:
    """For 200 samples: each K's cross-validation score, and the R that it estimates."""
    x, y = labelled_samples(target, noise, 200, size, seed, stream=1)
    scores = np.array([fold_errors(x, y, max_degree, k).mean(axis=-1) for k in ks])
    return scores, true_errors(orthonormal_basis(x, max_degree), y, target, noise)

"""The solver: better features than the powers of x, for the very same polynomials.

The powers 1, x, x², … are so alike that least squares on them loses most of its digits. We use
the products 1, (x − a), (x − a)(x − b), … instead. Each new root is the training input where the
latest product is largest, so every product differs clearly from those before it. (This is
Newton's form, with the roots in Leja's order.) Multiplying loses no digits, so the products are
as accurate at a new input as at a training input, however far that lies from the rest.

Points lie along the last axis and degrees along the one before. Any axes in front of those
hold independent samples, which are all solved at once.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from helpers.numerics import checks
from helpers.numerics.checks import Array, InputError

ORTHONORMAL = 3e-14  # how far from 0 or 1 rounding may leave two polynomials' dot product


@dataclass(frozen=True)
class Products:
    """Feature 0 is 1, and feature d + 1 is feature d times (x − roots[d]) / scales[d]."""

    roots: Array
    scales: Array

    @np.errstate(all="ignore")
    def at(self, x: Array) -> Array:
        """A row for each feature and a column for each input."""
        samples = np.broadcast_shapes(x.shape[:-1], self.roots.shape[:-1])
        table = _ones(self.roots.shape[-1], (*samples, x.shape[-1]))
        factors = table[..., 1:, :]
        np.subtract(x[..., None, :], self.roots[..., None], out=factors)
        factors /= self.scales[..., None]
        for earlier, row in pairwise(table.swapaxes(0, -2)):
            row *= earlier
        return table

    def expanded(self, weights: Array) -> Array:
        """Multiply out a weighted sum of the products, into weights for 1, x, x², …"""
        total = weights[-1:]
        for d in reversed(range(len(self.roots))):
            total = np.convolve(total, [-self.roots[d], 1]) / self.scales[d]
            total[0] += weights[d]
        return total


def _ones(degree: int, shape: tuple[int, ...]) -> Array:
    checks.affordable(degree, shape[-1])
    table = np.ones((degree + 1, *shape))  # each degree's row is in one piece, for speed
    return table.transpose(*range(1, len(shape)), 0, -1)


def powers(x: Array, degree: int) -> Products:
    """The plain powers, with the range of x mapped to [−1, 1]."""
    low, high = x.min() / 2, x.max() / 2
    return Products(np.full(degree, high + low), np.full(degree, (high - low) or 1.0))


@np.errstate(all="ignore")
def spread_products(x: Array, degree: int) -> tuple[Products, Array]:
    """Products that are unlike each other on x and at most 1 in size, and their values there."""
    table, inputs = _ones(degree, x.shape), x.ravel()
    roots, scales = np.empty((2, *x.shape[:-1], degree))
    starts = np.arange(0, x.size, x.shape[-1]).reshape(x.shape[:-1])
    peak = starts + x.argmin(axis=-1)
    for d in range(degree):
        roots[..., d] = inputs[peak]
        row = np.subtract(x, roots[..., d, None], out=table[..., d + 1, :])
        row *= table[..., d, :]
        peak = starts + np.abs(row).argmax(axis=-1)
        scales[..., d] = row.take(peak)
        row /= scales[..., d, None]
    if not (np.abs(scales) >= np.finfo(float).tiny).all():
        raise InputError(f"the inputs x lie too close together to determine degree {degree}")
    return Products(roots, checks.representable(scales)), table


@dataclass(frozen=True)
class Basis:
    """The products, mixed so that they are orthonormal on the training inputs.

    A weight is then one dot product, and the fit of degree d is the sum of the first d + 1 terms.
    So one basis gives every degree's fit at once.
    """

    products: Products
    mixing: Array  # row d: how much of products 0 to d goes into polynomial d
    values: Array  # row d: polynomial d at the training inputs

    @np.errstate(all="ignore")
    def at(self, x: Array) -> Array:
        """The same polynomials at new inputs."""
        return checks.representable(self.mixing @ self.products.at(x))

    def fits(self, y: Array, at: Array | None = None) -> Array:
        """Every degree's fit to y: at the training inputs, or where `at` holds the basis."""
        mean = y.mean(axis=-1, keepdims=True)  # taken out first, so that an offset costs no digits
        weights = (y - mean)[..., None, :] @ self.values.mT
        # Row d of the triangle keeps the first d + 1 weights.
        fits = (np.tri(weights.shape[-1]) * weights) @ (self.values if at is None else at)
        fits += mean[..., None]
        return fits


def orthonormal_basis(x: Array, max_degree: int) -> Basis:
    products, values = spread_products(x, max_degree)
    mixing = _gram_schmidt(values @ values.mT)
    values = mixing @ values
    overlaps = values @ values.mT
    if np.abs(overlaps - np.eye(max_degree + 1)).max() > ORTHONORMAL:
        again = _gram_schmidt(overlaps)  # a second pass removes the first one's rounding error
        mixing, values = again @ mixing, again @ values
    return Basis(products, mixing, values)


def _gram_schmidt(overlaps: Array) -> Array:
    """The triangular matrix that makes features orthonormal, given all their dot products."""
    # Inverting the upper factor swaps no rows, so its zeros stay exact and degrees stay apart.
    return np.linalg.inv(np.linalg.cholesky(overlaps, upper=True)).mT

"""Targets and inputs from which to draw a student's data."""

import numpy as np
from numpy.polynomial import Legendre


def random_target(rng: np.random.Generator, degree: int) -> Legendre:
    """A polynomial on [−1, 1] in which every degree up to the last one matters."""
    sizes = rng.choice([-1, 1], degree + 1) * rng.uniform(0.5, 1, degree + 1)
    return Legendre(sizes * np.sqrt(2 * np.arange(degree + 1) + 1))


def spread_inputs(rng: np.random.Generator, n: int) -> np.ndarray:
    """One input in each of n equal cells of [−1, 1], in random order: no holes to fall into."""
    return (rng.permutation(n) + rng.uniform(0.02, 0.98, n)) * 2 / n - 1

"""How time and memory grow from 10,000 points to 100,000. Linear is a factor of 10."""

import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.measure import header, milliseconds, row
from helpers import bias_variance, cross_validate, cubic, degree_sweep

SWEEPS: dict[str, Callable] = {
    "degree_sweep": lambda x, y: degree_sweep(x, y, x, y, 19),
    "bias_variance": lambda x, y: bias_variance(x, x, cubic, 0.1, 19),
    "cross_validate, 10-fold": lambda x, y: cross_validate(x, y, 19, 10),
    "cross_validate, leave-one-out": lambda x, y: cross_validate(x, y, 19, len(x)),
}


def points(n: int) -> tuple:
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, n)
    return x, cubic(x) + rng.normal(0, 0.1, n)


def cost(work: Callable) -> tuple[float, float]:
    work()  # so that what NumPy imports on first use is not counted
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return milliseconds(work, repeats=5), peak


def main() -> None:
    header(
        "20 degrees", "ms at 10,000", "at 100,000", "Factor", "MB at 10,000", "at 100,000", "Factor"
    )
    for name, sweep in SWEEPS.items():
        small, large = (cost(partial(sweep, *points(n))) for n in (10_000, 100_000))
        row(name, *(f"{v:.1f}" for a, b in zip(small, large, strict=True) for v in (a, b, b / a)))


if __name__ == "__main__":
    main()

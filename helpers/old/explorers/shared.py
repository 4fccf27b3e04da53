"""The controls, axes and marks that the polynomial explorers have in common."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.numerics.basis import orthonormal_basis
from helpers.numerics.checks import Array, Function, evaluate, mean_square
from helpers.numerics.data import TARGETS, Data, draw_data
from helpers.numerics.risk import true_errors
from helpers.old.explorers.controls import Slider
from helpers.old.figures import style
from helpers.old.figures.axis import Axis
from helpers.old.figures.panel import Layout, Panel
from helpers.old.figures.style import Role

GRID = np.linspace(-1, 1, 301)
SAMPLE_SIZE = Slider("sample_size", 20, 5, 100)
NOISE = Slider("noise", 0.1, 0, 1, 0.05)
SOME_NOISE = Slider("noise", 0.1, 0.05, 1, 0.05)
ERROR = Axis("mean squared error", 1e-4, 1e4, log=True)


def function(target: Any) -> Function:
    return target if callable(target) else TARGETS[target]


def settled(errors: ArrayLike, dust: ArrayLike = 1e-13) -> Array:
    """Errors with rounding dust, which differs from one processor to the next, shown as 0."""
    return np.where(np.less(errors, dust), 0.0, errors)


def rounding_dust(y: Array, variance_per_unit_noise: Array) -> Array:
    """The labels' rounding error is noise too, and a fit magnifies it just as much."""
    return 1e-26 * (1 + np.mean(y**2)) * (1 + variance_per_unit_noise)


def degree_axis(highest: int) -> Axis:
    ticks = range(0, highest + 1, 3 if highest > 10 else 2)
    return Axis("degree", -0.03 * highest, 1.03 * highest, ticks=ticks)


def fit_layout(
    target: Any, keys: Sequence = (style.TRAINING_POINTS, style.TARGET, style.FIT)
) -> Layout:
    values = evaluate("target", function(target), GRID)
    room = max(0.25 * np.ptp(values), 0.8)
    return Layout(Axis("x", -1.04, 1.04), Axis("y", values.min() - room, values.max() + room), keys)


def draw_fit(
    panel: Panel, target: Any, x: Array, y: Array, fit: ArrayLike, grid: Array = GRID
) -> None:
    panel.line(grid, fit, style.FIT)
    panel.line(grid, evaluate("target", function(target), grid), style.TARGET)
    panel.points(x, y, style.TRAIN, size=5 if len(x) <= 40 else 3)


def draw_curves(panel: Panel, x: ArrayLike, at: int, curves: dict[Role, Array]) -> None:
    """Curves over x, with the setting at position `at` marked on each."""
    x = np.asarray(x)
    panel.cursor(x[at])
    for role, values in curves.items():
        panel.line(x[: len(values)], values, role, marker=len(x) <= 20)
    for role, values in curves.items():
        panel.current(x[at], values[at], role)


def draw_swarm(panel: Panel, column: int, values: Array, role: Role) -> None:
    """One small dot for each sample, spread sideways so that they can be told apart."""
    sideways = np.linspace(-0.27, 0.27, len(values))
    panel.points(
        column + sideways,
        values,
        role,
        size=2.5,
        marker="o",
        alpha=0.5,
        markeredgewidth=0,
        markerfacecolor=role.colour,
    )


class Fits:
    """Every degree's fit to one sample, with its three errors."""

    def __init__(self, data: Data, target: Any, noise: float, max_degree: int) -> None:
        self.data, y = data, data.y_train
        self.highest = min(max_degree, len(y) - 1)
        basis = orthonormal_basis(data.x_train, self.highest)
        on_grid = basis.at(GRID)
        self.curves = basis.fits(y, on_grid)
        dust = rounding_dust(y, np.cumsum(mean_square(on_grid)))
        self.train = settled(mean_square(basis.fits(y) - y))
        self.test = settled(mean_square(basis.fits(y, basis.at(data.x_test)) - data.y_test), dust)
        self.true = settled(true_errors(basis, y, function(target), noise), dust)

    def shown(self, degree: int) -> tuple[int, str]:
        return unique_degree(degree, len(self.data.x_train))


def sample_fits(target: Any, sample_size: int, noise: float, seed: int, max_degree: int) -> Fits:
    return Fits(draw_data(function(target), sample_size, noise, seed), target, noise, max_degree)


def unique_degree(degree: int, points: int) -> tuple[int, str]:
    """The degree to show, and a sentence to say so if it is not the one asked for."""
    if degree < points:
        return degree, ""
    return points - 1, (
        f"**No unique fit:** many curves of degree {degree} pass through all {points} points. "
        "Shown is the one of lowest degree. "
    )


def shade_beyond(panel: Panel, highest: int) -> None:
    """Grey out the degrees that the data cannot determine."""
    if highest + 1 < panel.x.high:
        panel.shade(highest + 0.5, panel.x.high)

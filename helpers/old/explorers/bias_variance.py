"""Lesson 3's explorers."""

from dataclasses import replace
from typing import Any

import numpy as np

from helpers.numerics.basis import orthonormal_basis
from helpers.numerics.checks import Array, evaluate
from helpers.numerics.data import draw_data, draw_samples
from helpers.numerics.decomposition import bias_variance, simulate_bias_variance
from helpers.numerics.repeats import learning_terms
from helpers.old.explorers import shared
from helpers.old.explorers.controls import Slider, Steps, Target, named
from helpers.old.explorers.frame import Explorer, State
from helpers.old.figures import style
from helpers.old.figures.axis import Axis
from helpers.old.figures.panel import Layout, Panel
from helpers.old.figures.style import key, number

REDRAWS, COARSE_GRID = 200, shared.GRID[::2]


class Redraws:
    """One set of inputs, refitted under 200 draws of the noise."""

    def __init__(self, target: Any, sample_size: int, noise: float, seed: int) -> None:
        target, self.highest = shared.function(target), min(19, sample_size - 1)
        clean = draw_data(target, sample_size, 0, seed)
        self.x, self.truth = clean.x_train, evaluate("target", target, COARSE_GRID)
        labels = clean.y_train + noise * draw_samples(REDRAWS, sample_size, seed, stream=1)[1]
        unit = bias_variance(self.x, clean.x_test, target, 1, self.highest)
        dust = shared.rounding_dust(clean.y_train, unit.variance)
        measured = simulate_bias_variance(self.x, clean.x_test, clean.y_test, labels, self.highest)
        parts = np.array([unit.bias2, noise**2 * unit.variance, *measured])
        self.bias2, self.variance, *self.measured = shared.settled(parts, dust)
        basis = orthonormal_basis(self.x, self.highest)
        self._weights, self._on_grid = labels @ basis.values.T, basis.at(COARSE_GRID)

    def fits(self, degree: int) -> Array:
        return self._weights[:, : degree + 1] @ self._on_grid[: degree + 1]


class BiasVariance(Explorer):
    """The bundle of refits beside the exact decomposition."""

    _question = "Which part of the error does each slider change: bias², variance or noise?"
    _controls = (
        Slider("degree", 7, 0, 19),
        replace(shared.SAMPLE_SIZE, high=200),
        replace(shared.NOISE, value=0.5),
        Target(visible=True),
    )
    _presets = {
        "high bias": {"degree": 1},
        "just right": {"degree": 3},
        "high variance": {"degree": 9},
        "more data": {"degree": 9, "sample_size": 200},
    }

    def _layouts(self, now: State) -> list[Layout]:
        bundle = [
            key(style.FITS, "20 of the refits"),
            style.MEAN_FIT,
            style.TARGET,
            style.INPUTS,
        ]
        parts = [style.BIAS, style.VARIANCE, style.NOISE, key(style.TRUE_ERROR, "their sum")]
        errors = replace(shared.ERROR, high=1e3)
        return [
            shared.fit_layout(now.target, bundle),
            Layout(shared.degree_axis(19), errors, parts),
        ]

    def _compute(self, now: State) -> Any:
        return self._remember(Redraws, now.target, now.sample_size, now.noise, now.seed)

    def _draw(self, now: State, redraws: Any, *panels: Panel) -> str:
        left, right = panels
        d, caveat = shared.unique_degree(now.degree, now.sample_size)
        fits, degrees = redraws.fits(d), np.arange(redraws.highest + 1)
        left.bundle(COARSE_GRID, fits[:20], style.FITS, alpha=0.6)
        left.line(COARSE_GRID, fits.mean(axis=0), style.MEAN_FIT)
        left.line(COARSE_GRID, redraws.truth, style.TARGET)
        left.points(redraws.x, np.full(now.sample_size, left.y.low), style.INPUTS, 12)
        total = redraws.bias2 + redraws.variance + now.noise**2
        shared.shade_beyond(right, redraws.highest)
        right.cursor(d)
        right.level(now.noise**2, style.NOISE)
        right.line(degrees, total, style.TRUE_ERROR)
        right.line(degrees, redraws.bias2, style.BIAS)
        right.line(degrees, redraws.variance, style.VARIANCE)
        right.current(d, total[d], style.TRUE_ERROR)
        parts = {"bias²": redraws.bias2[d], "variance": redraws.variance[d], "noise": now.noise**2}
        largest = f"**The largest part is {max(parts, key=lambda p: parts[p])}.** "
        return caveat + (
            f"Degree {d}: {' + '.join(f'{name} {number(v)}' for name, v in parts.items())} = "
            f"expected test error {number(total[d])}. {largest if total[d] else ''}The 200 redraws "
            f"measure bias² {number(redraws.measured[0][d])} and variance "
            f"{number(redraws.measured[1][d])}."
        )


SIZES = (10, 15, 20, 30, 50, 100, 200, 500, 1000)


def learning_quartiles(terms: Array, noise: float) -> Array:
    """The quartiles over samples, by quartile, (training, R), size and degree."""
    ranked = np.sort(terms[0] + noise * terms[1] + noise**2 * terms[2], axis=2)
    return shared.settled(np.moveaxis(ranked[:, :, [25, 50, 75]], 2, 0))


class LearningCurves(Explorer):
    """Median errors over 101 samples, against the sample size and against the degree."""

    _question = "With more data, does the best degree rise? For which targets?"
    _controls = (
        Slider("degree", 6, 0, 19),
        Steps("sample_size", 20, named(*SIZES)),
        shared.SOME_NOISE,
        Target("abs", visible=True),
    )
    _presets = {
        "little data": {"sample_size": 10},
        "much data": {"sample_size": 1000},
        "data cannot help": {"degree": 1, "sample_size": 1000},
    }

    def _layouts(self, now: State) -> list[Layout]:
        sizes = Axis("sample size", 8.5, 1200, log=True, ticks=[10, 30, 100, 300, 1000])
        errors = Axis("median error", 1e-3, 10, log=True)
        keys = [key(style.TRAIN, "training"), key(style.TRUE_ERROR, "true R"), style.NOISE]
        return [Layout(sizes, errors, keys), Layout(shared.degree_axis(19), errors, keys)]

    def _compute(self, now: State) -> Any:
        terms = self._remember(
            learning_terms, shared.function(now.target), SIZES, 19, 101, now.seed
        )
        return learning_quartiles(terms, now.noise)

    def _draw(self, now: State, quartiles: Any, *panels: Panel) -> str:
        left, right = panels
        d, caveat = shared.unique_degree(now.degree, now.sample_size)
        at, first = SIZES.index(now.sample_size), int(np.searchsorted(SIZES, d + 1))
        by_size, by_degree = quartiles[:, :, first:, d], quartiles[:, :, at, : now.sample_size]
        degrees = range(by_degree.shape[-1])
        shared.shade_beyond(right, degrees[-1])
        views = [(left, SIZES[first:], at - first, by_size), (right, degrees, d, by_degree)]
        for panel, x, position, (low, median, high) in views:
            panel.level(now.noise**2, style.NOISE)
            panel.band(x, low[0], high[0], style.TRAIN)
            panel.band(x, low[1], high[1], style.TRUE_ERROR)
            shared.draw_curves(
                panel, x, position, {style.TRAIN: median[0], style.TRUE_ERROR: median[1]}
            )
        train, true = by_degree[1]
        return caveat + (
            f"Degree {d} on {now.sample_size} points: median training error {number(train[d])}, "
            f"median R {number(true[d])}. At this size **degree {true.argmin()} has the lowest "
            f"median R**, {number(true.min())}. The bands hold the middle half of 101 samples."
        )

"""Lesson 5's explorers."""

from dataclasses import replace
from typing import Any

import numpy as np

from helpers.numerics.checks import Array
from helpers.numerics.data import draw_data
from helpers.numerics.features import ReluWorld, gaussian_risks, smallest_singular_values
from helpers.numerics.wide import BASES, fine_grid, polynomial_descent
from helpers.old.explorers import shared
from helpers.old.explorers.controls import Choice, Slider, Steps, Target, named, powers_of_ten
from helpers.old.explorers.frame import Explorer, State
from helpers.old.figures import style
from helpers.old.figures.axis import Axis
from helpers.old.figures.panel import Layout, Panel
from helpers.old.figures.style import Role, key, number

DEGREES = (*range(31), 35, 40, 50, 60, 80, 100, 150, 200, 300, 400)
FEATURE_AXIS = Axis("features", 0.85, 480, log=True, ticks=[1, 3, 10, 30, 100, 400])
THRESHOLD = Role("threshold", style.GREY, dash="--", width=1)
ERROR_KEYS = [key(style.TRAIN, "training"), key(style.TRUE_ERROR, "true R"), THRESHOLD]


def regime(features: int, points: int) -> str:
    side = "at" if features == points else "below" if features < points else "past"
    return f"{features} feature{'s' * (features > 1)} for {points} points, {side} the threshold"


def descend(target: Any, sample_size: int, noise: float, basis: str, seed: int) -> tuple:
    target = shared.function(target)
    data = draw_data(target, sample_size, noise, seed)
    return data, *polynomial_descent(data.x_train, data.y_train, DEGREES, basis, target, noise)


class PolynomialDescent(Explorer):
    """Polynomials up to degree 400, with the smallest weights where many fit."""

    _question = "Past the threshold, does R come down again? Does it depend on the basis?"
    _controls = (
        Steps("degree", 400, named(*DEGREES)),
        Slider("sample_size", 20, 5, 22),
        shared.SOME_NOISE,
        Choice("basis", "damped", named(*BASES)),
        Target(),
    )
    _presets = {
        "first dip": {"degree": 3},
        "interpolate": {"degree": 19},
        "second descent": {"degree": 400},
        "wrong basis": {"degree": 400, "basis": "powers"},
    }

    def _layouts(self, now: State) -> list[Layout]:
        features = replace(FEATURE_AXIS, label="features (degree + 1)")
        errors = replace(shared.ERROR, high=1e16)
        return [shared.fit_layout(now.target), Layout(features, errors, ERROR_KEYS)]

    def _compute(self, now: State) -> Any:
        return self._remember(descend, now.target, now.sample_size, now.noise, now.basis, now.seed)

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, right), (data, curves, train, true) = panels, result
        at, n = DEGREES.index(now.degree), now.sample_size
        # From the threshold on, the curve passes through every point, so we draw it through them.
        x, fit = fine_grid(now.basis)[0], curves[at]
        if now.degree >= n - 1:
            x, fit = np.append(x, data.x_train), np.append(fit, data.y_train)
        shared.draw_fit(left, now.target, data.x_train, data.y_train, fit[x.argsort()], np.sort(x))
        right.cursor(n, "--")
        shared.draw_curves(
            right, np.add(DEGREES, 1), at, {style.TRAIN: train, style.TRUE_ERROR: true}
        )
        which = "the one with the smallest weights"
        return (
            f"Degree {now.degree}, {now.basis} basis: {regime(now.degree + 1, n)}. "
            + (f"Of the many exact fits, this is {which}. " if now.degree >= n else "")
            + f"Training error {number(train[at])}, **R {number(true[at])}**. The best R below the "
            f"threshold is {number(true[: n - 1].min())}, at degree {true[: n - 1].argmin()}."
        )


COUNTS = (1, 2, 3, 5, 7, *range(10, 71, 5), 80, 100, 140, 200, 280, 400)
SINGULAR = Role("smallest singular value", style.GREY, "X", dash="-.")
NORM = Role("weight norm", style.GREEN, "P")


class RandomFeatures(Explorer):
    """Medians over 15 samples, for a network whose hidden layer is random."""

    _question = (
        "What else happens where R peaks? Which slider moves the peak, and which removes it?"
    )
    _controls = (
        Steps("features", 20, named(*COUNTS)),
        Slider("sample_size", 40, 20, 60, 5),
        shared.NOISE,
        Steps("penalty", 0, {0: "0"} | powers_of_ten(-4, 1)),
    )
    _presets = {
        "first dip": {"features": 20},
        "peak": {"features": 40},
        "second descent": {"features": 400},
        "cured": {"features": 40, "penalty": 1},
    }

    def _layouts(self, now: State) -> list[Layout]:
        return [
            Layout(FEATURE_AXIS, Axis("median error", 0.005, 1000, log=True), ERROR_KEYS),
            Layout(FEATURE_AXIS, Axis("median size", 0.005, 200, log=True), [SINGULAR, NORM]),
        ]

    def _singular_values(self, n: int, seed: int) -> Array:
        world = self._remember(ReluWorld.draw, 15, 60, 400, seed)
        return np.median(smallest_singular_values(world.features[:, :n], COUNTS), axis=1)

    def _errors(self, n: int, noise: float, penalty: float, seed: int) -> Array:
        world = self._remember(ReluWorld.draw, 15, 60, 400, seed)
        return np.median([world.fit(n, p, noise, penalty) for p in COUNTS], axis=2).T

    def _compute(self, now: State) -> Any:
        errors = self._remember(self._errors, now.sample_size, now.noise, now.penalty, now.seed)
        return *shared.settled(errors), self._remember(
            self._singular_values, now.sample_size, now.seed
        )

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, right), (train, true, norm, singular) = panels, result
        at = COUNTS.index(now.features)
        for panel in panels:
            panel.cursor(now.sample_size, "--")
        shared.draw_curves(left, COUNTS, at, {style.TRAIN: train, style.TRUE_ERROR: true})
        shared.draw_curves(right, COUNTS, at, {SINGULAR: singular, NORM: norm})
        return (
            f"{regime(now.features, now.sample_size)}, penalty {now.penalty:g}: "
            f"training error {number(train[at])}, "
            f"**R {number(true[at])}**, smallest singular value {number(singular[at])}, weight "
            f"norm {number(norm[at])}. R is highest at {COUNTS[true.argmax()]} and lowest at "
            f"{COUNTS[true.argmin()]} features. All are medians of 15 samples."
        )


SIZES = (10, 20, 30, 40, 45, 50, 55, 60, 65, 70, 80, 100, 120, 160)


def gaussian_samples(seed: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(seed)
    return rng.standard_normal((15, max(SIZES), 60)), rng.standard_normal((15, max(SIZES)))


class MoreData(Explorer):
    """A learning curve that crosses the threshold: 60 Gaussian features."""

    _question = "With 60 features, can more points make R worse? Which penalty prevents it?"
    _controls = (
        Steps("sample_size", 40, named(*SIZES)),
        replace(shared.NOISE, value=0.5, low=0.1),
        Steps("penalty", 0, named(0, 0.01, 0.1, 1, 5, 15, 50, 200)),
    )
    _presets = {"more data hurts": {"sample_size": 60}, "cured": {"sample_size": 60, "penalty": 15}}

    def _layouts(self, now: State) -> list[Layout]:
        keys = [key(style.TRUE_ERROR, "median R, with the middle half"), style.NOISE, THRESHOLD]
        return [
            Layout(
                Axis("sample size", 5, 165, ticks=range(20, 161, 20)),
                Axis("true error R", 0.008, 300, log=True),
                keys,
            )
        ]

    def _quartiles(self, noise: float, penalty: float, seed: int) -> Array:
        x, wobble = self._remember(gaussian_samples, seed)
        risks = [gaussian_risks(x[:, :n], wobble[:, :n], noise, penalty) for n in SIZES]
        return np.quantile(risks, [0.25, 0.5, 0.75], axis=1)

    def _compute(self, now: State) -> Any:
        return self._remember(self._quartiles, now.noise, now.penalty, now.seed)

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (panel,), (low, median, high), at = panels, result, SIZES.index(now.sample_size)
        panel.cursor(60, "--")
        panel.level(now.noise**2, style.NOISE)
        panel.band(SIZES, low, high, style.TRUE_ERROR)
        shared.draw_curves(panel, SIZES, at, {style.TRUE_ERROR: median})
        best = int(median[: at + 1].argmin())
        comparison = (
            f"**{SIZES[best]} points did better**, with {number(median[best])}."
            if best < at
            else "**No smaller sample on the curve did better.**"
        )
        return (
            f"{regime(60, now.sample_size)}, penalty {now.penalty}: the median R of 15 samples is "
            f"{number(median[at])}. {comparison}"
        )

"""Lesson 2's explorers."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from helpers.numerics.checks import Function, mean_square
from helpers.numerics.data import Data, draw_data
from helpers.numerics.polynomial import fit_polynomial, weight_size
from helpers.numerics.wide import KERNELS, fit_kernel
from helpers.old.explorers import shared
from helpers.old.explorers.controls import Choice, Slider, Steps, Target, named, powers_of_ten
from helpers.old.explorers.frame import Explorer, State
from helpers.old.figures import style
from helpers.old.figures.axis import Axis
from helpers.old.figures.panel import Layout, Panel
from helpers.old.figures.style import key, number

TRAINING, TEST = key(style.TRAIN, "training"), key(style.TEST, "test")


def verdict(fits: shared.Fits, degree: int, noise: float) -> str:
    """Judge a degree by what happened on this sample: its R against the other degrees'."""
    train, true, best = fits.train[degree], fits.true[degree], int(np.argmin(fits.true))
    better = f"degree {best} has the lowest R, {number(fits.true[best])}."
    if true > 1.5 * fits.true[best]:
        too_stiff = degree < best and train > noise**2
        return f"**{'Underfitting' if too_stiff else 'Overfitting'}:** {better}"
    if true > 10 * train:
        return "**These points are too few:** no degree does much better, yet the gap is wide."
    if true == fits.true[best]:
        return "**Just right:** no degree has a lower R on this sample."
    return f"**Close to the best:** {better}"


class UCurve(Explorer):
    """A polynomial fit beside the errors of every degree. It opens on the running example."""

    _question = "As the degree rises, where does the test error stop following the training error?"
    _controls = (Slider("degree", 1, 0, 19), shared.SAMPLE_SIZE, shared.NOISE, Target())
    _presets = {
        "underfit": {"degree": 1},
        "just right": {"degree": 3},
        "overfit": {"degree": 12},
        "interpolate": {"degree": 19},
        "more data": {"degree": 19, "sample_size": 100},
    }

    def _layouts(self, now: State) -> list[Layout]:
        keys = [TRAINING, TEST, key(style.TRUE_ERROR, "true R")]
        return [shared.fit_layout(now.target), Layout(shared.degree_axis(19), shared.ERROR, keys)]

    def _compute(self, now: State) -> Any:
        return self._remember(
            shared.sample_fits, now.target, now.sample_size, now.noise, now.seed, 19
        )

    def _draw(self, now: State, fits: Any, *panels: Panel) -> str:
        left, right = panels
        d, caveat = fits.shown(now.degree)
        shared.draw_fit(left, now.target, fits.data.x_train, fits.data.y_train, fits.curves[d])
        shared.shade_beyond(right, fits.highest)
        curves = {style.TRAIN: fits.train, style.TEST: fits.test, style.TRUE_ERROR: fits.true}
        shared.draw_curves(right, range(20), d, curves)
        return caveat + (
            f"Degree {d} on {now.sample_size} points: training error {number(fits.train[d])}, test "
            f"error {number(fits.test[d])}, true error R {number(fits.true[d])}. "
            + verdict(fits, d, now.noise)
        )


def shuffled_fits(target: Any, sample_size: int, seed: int) -> tuple[shared.Fits, shared.Fits]:
    data = draw_data(shared.function(target), sample_size, 0.1, seed)
    shuffled = replace(data, y_train=np.random.default_rng(seed).permutation(data.y_train))
    return shared.Fits(data, target, 0.1, 19), shared.Fits(shuffled, target, 0.1, 19)


class ShuffledLabels(Explorer):
    """The same inputs, with the labels dealt out at random."""

    _question = "At which degree does the training error stop telling real labels from nonsense?"
    _controls = (Slider("degree", 3, 0, 19), shared.SAMPLE_SIZE, Target())
    _presets = {"fits anything": {"degree": 19}, "more data": {"degree": 19, "sample_size": 100}}
    _SHUFFLED = replace(style.TRAIN, label="shuffled labels", marker="X", dash="--")

    def _layouts(self, now: State) -> list[Layout]:
        errors = Axis("training error", 1e-4, 100, log=True)
        return [
            shared.fit_layout(now.target, [key(self._SHUFFLED, line=False), style.FIT]),
            Layout(
                shared.degree_axis(19), errors, [key(style.TRAIN, "real labels"), self._SHUFFLED]
            ),
        ]

    def _compute(self, now: State) -> Any:
        return self._remember(shuffled_fits, now.target, now.sample_size, now.seed)

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, right), (real, shuffled) = panels, result
        d, caveat = real.shown(now.degree)
        left.line(shared.GRID, shuffled.curves[d], style.FIT)
        left.points(
            shuffled.data.x_train, shuffled.data.y_train, self._SHUFFLED, markeredgewidth=0, size=7
        )
        shared.shade_beyond(right, real.highest)
        curves = {style.TRAIN: real.train, self._SHUFFLED: shuffled.train}
        shared.draw_curves(right, range(20), d, curves)
        share = 1 - shuffled.train[d] / shuffled.train[0]
        return caveat + (
            f"Degree {d} has training error {number(real.train[d])} on the real labels and "
            f"{number(shuffled.train[d])} on shuffled ones. It “explains” **{share:.0%}** of the "
            "variation in labels that have nothing to do with x."
        )


class Penalized(Explorer):
    """A fit to 20 points beside its errors at every penalty."""

    _PENALTIES: Mapping[float, str]

    def _fit(self, now: State, data: Data, penalty: float) -> Function:
        raise NotImplementedError

    def _name(self, now: State, data: Data) -> str:
        raise NotImplementedError

    def _layouts(self, now: State) -> list[Layout]:
        ticks = dict(list(enumerate(self._PENALTIES.values()))[::3])
        axis = Axis("penalty", -0.5, len(self._PENALTIES) - 0.5, ticks=ticks)
        return [shared.fit_layout(now.target), Layout(axis, shared.ERROR, [TRAINING, TEST])]

    def _sweep(self, settings: dict) -> tuple:
        now = State(**settings)
        data = draw_data(shared.function(now.target), 20, now.noise, now.seed)
        x = np.concatenate([data.x_train, data.x_test, shared.GRID])
        fits = np.array([self._fit(now, data, penalty)(x) for penalty in self._PENALTIES])
        on_train, on_test, curves = np.split(fits, [20, 120], axis=1)
        errors = [mean_square(on_train - data.y_train), mean_square(on_test - data.y_test)]
        return data, curves, *shared.settled(errors)

    def _compute(self, now: State) -> Any:
        return self._remember(self._sweep, vars(now) | {"penalty": None})

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, right), (data, curves, train, test) = panels, result
        at, labels = list(self._PENALTIES).index(now.penalty), list(self._PENALTIES.values())
        shared.draw_fit(left, now.target, data.x_train, data.y_train, curves[at])
        shared.draw_curves(right, range(len(labels)), at, {style.TRAIN: train, style.TEST: test})
        return (
            f"With penalty {labels[at]}, {self._name(now, data)}. Training error "
            f"{number(train[at])}, test error **{number(test[at])}**. The lowest test error on "
            f"this curve is {number(test.min())}."
        )


class Ridge(Penalized):
    """A polynomial whose weights are penalized."""

    _question = "Can degree 19 be tamed without taking away a single weight?"
    _PENALTIES = {0: "0"} | powers_of_ten(-14, 3)
    _controls = (
        Steps("penalty", 0, _PENALTIES),
        Slider("degree", 19, 1, 19),
        shared.NOISE,
        Target(),
    )
    _presets = {"tamed": {"penalty": 0.001}, "too much": {"penalty": 100}}

    def _fit(self, now: State, data: Data, penalty: float) -> Function:
        return fit_polynomial(data.x_train, data.y_train, now.degree, penalty)

    def _name(self, now: State, data: Data) -> str:
        size = weight_size(data.x_train, data.y_train, now.degree, now.penalty)
        return f"the weights of degree {now.degree} have size √Σw² = {number(size)}"


class Kernel(Penalized):
    """A model with infinitely many features."""

    _question = "Can a model with infinitely many features keep its test error low?"
    _PENALTIES = powers_of_ten(-8, 1)
    _controls = (
        Steps("penalty", 1e-4, _PENALTIES),
        Steps("width", 1, named(0.02, 0.05, 0.1, 0.2, 0.5, 1, 2)),
        shared.NOISE,
        Choice("kernel", "smooth", named(*KERNELS)),
        Target(),
    )
    _presets = {
        "calm interpolation": {"kernel": "pointed", "penalty": 1e-8},
        "memorize": {"width": 0.02, "penalty": 1e-8},
    }

    def _fit(self, now: State, data: Data, penalty: float) -> Function:
        return fit_kernel(data.x_train, data.y_train, now.kernel, now.width, penalty)

    def _name(self, now: State, data: Data) -> str:
        return f"the fit adds up 20 {now.kernel} bumps of width {now.width}"

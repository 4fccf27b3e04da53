"""Lesson 2's further explorers: what makes a model complex, besides its number of weights."""

import numpy as np

from helpers.explorers import shared
from helpers.explorers.controls import Choice, Slider, Steps, Target, named, powers_of_ten
from helpers.explorers.dial import Curve, Dial
from helpers.explorers.frame import Explorer, State
from helpers.explorers.touch import Editable, offer_points
from helpers.explorers.u_curve import draw_errors, draw_fit
from helpers.figures import style
from helpers.figures.axis import Axis
from helpers.figures.numbers import number
from helpers.figures.scene import Panel, Scene
from helpers.figures.style import Role
from helpers.numerics import penalties
from helpers.numerics.fits import GRID, Fits, polynomial_fits

SHUFFLED = Role(style.PURPLE, "square")
BUMPS = Role(style.GREY, width=1.4)


class ShuffledLabels(Explorer):
    """The same inputs, with the labels dealt out at random."""

    _question = "At which degree does the training error stop telling real labels from nonsense?"
    _controls = (Slider("degree", 3, 0, 19), shared.SAMPLE_SIZE, Target())
    _presets = {
        "fits anything": {"degree": 19, "sample_size": 20},
        "more data": {"sample_size": 100},
    }
    _staging = {"more data": {"degree": 19}}

    def _draw(self, now: State) -> Scene:
        sample = now.target, now.sample_size, 0.1, now.seed
        real = self._memory.result(polynomial_fits, *sample, (), 19)
        shuffled = self._memory.result(penalties.shuffled_fits, *sample, 19)
        d, caveat = shared.unique_degree(now.degree, len(real.train))
        panels, curves = [], []
        for name, fits, role in [("real", real, style.TRAIN), ("shuffled", shuffled, SHUFFLED)]:
            curves.append(Curve(name, 100 * (1 - fits.train / fits.train[0]), role))
            title = f"{name.title()}: {curves[-1].values[d]:.1f}% explained"
            panel, points = shared.fit_panel(title, now.target, 0.1), fits.sample
            panel.line(GRID, fits.curves[d], style.FIT, width=2.4)
            size = 0.8 * shared.dot_size(len(points.x))
            panel.misses(points.x, points.y, fits.on_train[d], role, size)
            panels.append(panel)
        dial = Dial("degree", named(*range(20)), d)
        title = "Only a lead over shuffled labels is evidence"
        gap = Panel(title, dial.axis(), Axis("explained (%)", -3, 112))
        gap.band(np.arange(len(real.train)), curves[1].values, curves[0].values, style.FAINT)
        dial.plot(gap, *curves, digits=False)
        return Scene(
            [*panels, gap],
            f"{caveat}Degree {d} has training error {number(real.train[d])} on the real labels and "
            f"{number(shuffled.train[d])} on shuffled ones. It “explains” "
            f"**{curves[1].values[d]:.1f}%** of the variation in labels that have nothing to do "
            "with x.",
            height=320,
        )


def penalty_panel(now: State, fits: Fits, dial: Dial, share: float) -> Panel:
    best = dial.name(int(fits.test.argmin()))
    errors = shared.error_axis(now.target, now.framed.noise)
    panel = Panel(f"The best is {best}", dial.axis(), errors, share)
    draw_errors(panel, fits, dial)
    return panel


def penalty_words(fits: Fits, at: int) -> str:
    return (
        f"Training error {number(fits.train[at])}, test error **{number(fits.test[at])}**. "
        f"The lowest test error on this curve is {number(fits.test.min())}."
    )


class Ridge(Editable):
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

    def _draw(self, now: State) -> Scene:
        dial, sample = Dial.of(now, "penalty", self._PENALTIES), (now.noise, now.seed, now.edits)
        found = self._memory.result(
            penalties.ridge_fits, now.target, *sample, now.degree, tuple(self._PENALTIES)
        )
        fits, sizes = found.fits, np.abs(found.weights[dial.at])
        left = shared.fit_panel(f"The fit at {dial.name(dial.at)}", now.target, now.framed.noise)
        left.share, points = 1.15, fits.sample
        shared.draw_target(left, now.target)
        left.line(GRID, fits.curves[dial.at], style.FIT, width=2.4)
        left.misses(points.x, points.y, fits.on_train[dial.at], style.TRAIN, size=8)
        left.key("training (drag one)", style.TRAIN)
        offer_points(left, points)

        powers = np.arange(1, now.degree + 1)
        axes = (
            Axis("power of x", 0.2, 19.8, ticks=[1, 10, 19]),
            Axis("size (log)", 1e-3, 1e13, True),
        )
        bars = Panel(f"Weights up to {number(sizes.max())}", *axes, share=0.92)
        bars.boxes((powers - 0.4, 1e-3), (powers + 0.4, sizes.clip(1e-3)), style.FIT)
        bars.dots(powers[sizes > 1e13], 1e14, style.FIT)
        return Scene(
            [left, bars, penalty_panel(now, fits, dial, 1.1)],
            f"With {dial.name(dial.at)}, the weights of degree {now.degree} have size √Σw² = "
            f"{number(float(np.linalg.norm(sizes)))}. {penalty_words(fits, dial.at)}",
        )


class Kernel(Editable):
    """A model with infinitely many features."""

    _question = "Can a model with infinitely many features keep its test error low?"
    _PENALTIES = powers_of_ten(-8, 1)
    _controls = (
        Steps("penalty", 1e-4, _PENALTIES),
        Steps("width", 1, named(0.02, 0.05, 0.1, 0.2, 0.5, 1, 2)),
        shared.NOISE,
        Choice("kernel", "smooth", named(*penalties.KERNELS)),
        Target(),
    )
    _presets = {
        "calm interpolation": {"kernel": "pointed", "width": 1, "penalty": 1e-8},
        "memorize": {"kernel": "smooth", "width": 0.02, "penalty": 1e-8},
    }

    def _draw(self, now: State) -> Scene:
        dial, sample = Dial.of(now, "penalty", self._PENALTIES), (now.noise, now.seed, now.edits)
        found = self._memory.result(
            penalties.kernel_fits,
            now.target,
            *sample,
            now.kernel,
            now.width,
            tuple(self._PENALTIES),
        )
        fits, heights = found.fits, found.weights[dial.at]
        count, tallest = len(heights), np.abs(heights).max()
        left = shared.fit_panel(
            f"The fit is the sum of {count} bumps", now.target, now.framed.noise
        )
        left.share, span = 1.6, left.y.high - left.y.low
        # Each bump is drawn where it is not flat, at the same few distances from its centre.
        reach = now.width * np.sinh(np.linspace(-2.4, 2.4, 33))
        shape = penalties.bumps(np.zeros(1), now.kernel, now.width, reach)
        drawn_to_scale = tallest <= 1.5 * span
        y = heights[:, None] * shape if drawn_to_scale else left.y.low + 0.2 * span * shape
        left.line(fits.sample.x[:, None] + reach, y, BUMPS, opacity=0.35)
        draw_fit(left, now, fits, dial, "sum", new_points=False)
        left.key("bumps" if drawn_to_scale else "bump shapes", BUMPS, line=True)
        cancel = f" They reach {number(tallest)} in size, so only their shapes are drawn."
        return Scene(
            [left, penalty_panel(now, fits, dial, 1)],
            f"With {dial.name(dial.at)}, the fit adds up {count} {now.kernel} bumps of width "
            f"{now.width}.{cancel * (not drawn_to_scale)} {penalty_words(fits, dial.at)}",
        )

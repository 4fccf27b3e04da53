"""Lesson 6's explorers."""

from dataclasses import replace
from typing import Any

import numpy as np

from helpers.datasets import auto_mpg, mauna_loa
from helpers.numerics.basis import orthonormal_basis
from helpers.numerics.checks import Array, mean_square
from helpers.numerics.leakage import screened_predictions
from helpers.numerics.polynomial import degree_sweep
from helpers.numerics.selection import cross_validate
from helpers.old.explorers import shared
from helpers.old.explorers.controls import Choice, Slider, Steps, named
from helpers.old.explorers.frame import Explorer, State
from helpers.old.explorers.unknown_target import UnknownTarget
from helpers.old.figures import style
from helpers.old.figures.axis import Axis
from helpers.old.figures.panel import Layout, Panel
from helpers.old.figures.style import key, number


class Cars(UnknownTarget):
    """The lesson's 300 training cars. The 92 test cars are not in it."""

    _presets = {
        "underfit": {"degree": 1},
        "just right": {"degree": 2},
        "few cars": {"degree": 7, "sample_size": 25},
    }

    def __init__(self, preset: str | None = None, **opening: Any) -> None:
        horsepower, mpg = auto_mpg()
        train = np.random.default_rng(0).permutation(len(mpg))[92:]
        labels = "horsepower", "miles per gallon"
        super().__init__(horsepower[train], mpg[train], labels, preset, **opening)


def study_co2(validation: str, seed: int) -> tuple:
    """The weeks, every degree's fit to those before 1992, and its validation score."""
    year, co2 = mauna_loa()
    x, y = year[year < 1992], co2[year < 1992]
    if validation == "shuffled":
        scores = cross_validate(x, y, 20, seed=seed).mean
    else:
        splits = [(x < cut, (x >= cut) & (x < cut + 10)) for cut in (1972, 1977, 1982)]
        scores = np.mean([degree_sweep(x[a], y[a], x[b], y[b], 20).test for a, b in splits], axis=0)
    basis = orthonormal_basis(x, 20)
    return year, co2, basis.fits(y, basis.at(year)), scores


class Forecast(Explorer):
    """Mauna Loa CO₂, fitted before 1992. The later years stay hidden until asked for."""

    _question = "Pick the degree that validation likes best. Then reveal the years ahead."
    _controls = (
        Slider("degree", 20, 1, 20),
        Slider("years_ahead", 0, 0, 10),
        Choice("validation", "shuffled", named("shuffled", "forward")),
    )
    _presets = {
        "reveal": {"years_ahead": 10},
        "validate forward": {"years_ahead": 10, "validation": "forward", "degree": 2},
    }

    def _layouts(self, now: State) -> list[Layout]:
        weeks = [
            key(style.TRAIN, "before 1992", marker=False),
            key(style.TEST, "later", marker=False),
        ]
        errors = [
            key(style.VALIDATION, f"{now.validation} validation"),
            key(style.TEST, "forecast"),
        ]
        return [
            Layout(Axis("year", 1957, 2003), Axis("CO₂ (ppm)", 305, 385), [*weeks, style.FIT]),
            Layout(shared.degree_axis(20), replace(shared.ERROR, low=1), errors),
        ]

    def _compute(self, now: State) -> Any:
        return self._remember(study_co2, now.validation, now.seed)

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, right), (year, co2, fits, scores), d = panels, result, now.degree
        past, end = np.searchsorted(year, [1992, 1992 + now.years_ahead])
        left.line(year[:past], co2[:past], replace(style.TRAIN, width=0.8), marker=False)
        left.line(year[past:end], co2[past:end], replace(style.TEST, width=0.8), marker=False)
        left.cursor(1992, "--")
        left.line(year[:end], fits[d, :end], style.FIT)
        curves, outcome = {style.VALIDATION: scores[1:]}, "The years from 1992 on are still hidden."
        if now.years_ahead:
            forecast = mean_square(fits[:, past:end] - co2[past:end])
            curves[style.TEST] = forecast[1:]
            outcome = (
                f"Through {1991 + now.years_ahead}, degree {d} **forecasts with error "
                f"{number(forecast[d])}**."
            )
        shared.draw_curves(right, range(1, 21), d - 1, curves)
        return (
            f"Degree {d} scores {number(scores[d])} in {now.validation} validation. The lowest "
            f"score is {number(scores.min())}, at degree {scores.argmin()}. {outcome}"
        )


def screen_noise(features: int, seed: int) -> tuple[Array, Array, Array]:
    rng = np.random.default_rng(seed)
    y, x = rng.standard_normal(50), rng.standard_normal((features, 50)).T
    return y, screened_predictions(x, y, 20, leak=True), screened_predictions(x, y, 20, leak=False)


class Leakage(Explorer):
    """Features chosen before cross-validation, or inside it, on 50 points of pure noise."""

    _question = "The labels are pure noise. How good a score can a leak produce?"
    _controls = (
        Steps("features", 2000, named(20, 50, 100, 200, 500, 1000, 2000, 5000)),
        Slider("kept", 10, 1, 20),
    )
    _presets = {
        "narrow search": {"features": 20},
        "no choice": {"features": 20, "kept": 20},
    }
    _LEAKY = replace(style.OTHER, label="chosen first", marker="X")
    _PROPER = replace(style.VALIDATION, label="chosen in each fold")

    def _layouts(self, now: State) -> list[Layout]:
        axes = Axis("label", -3.5, 3.5), Axis("held-out prediction", -3.5, 3.5)
        kept = Axis("features kept", 0.4, 20.6, ticks=[1, 10, 20])
        return [
            Layout(*axes, [key(self._LEAKY, line=False)]),
            Layout(*axes, [key(self._PROPER, line=False)]),
            Layout(kept, Axis("cross-validation score", 0.08, 6, log=True), [style.NOISE]),
        ]

    def _compute(self, now: State) -> Any:
        return self._remember(screen_noise, now.features, now.seed)

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, middle, right), (y, leaky, proper), at = panels, result, now.kept - 1
        for panel, predictions, role in [
            (left, leaky, self._LEAKY),
            (middle, proper, self._PROPER),
        ]:
            panel.line([-3.5, 3.5], [-3.5, 3.5], replace(style.OTHER, dash="-", width=0.8))
            panel.points(y, predictions[at], role, size=4)
        first, inside = mean_square(leaky - y), mean_square(proper - y)
        right.level(1, style.NOISE)
        shared.draw_curves(right, range(1, 21), at, {self._LEAKY: first, self._PROPER: inside})
        return (
            f"Keeping {now.kept} of {now.features:,} features scores **{number(first[at])}** if "
            f"they are chosen first, on all the data, and **{number(inside[at])}** if they are "
            "chosen in each fold. No model can have an R below σ² = 1, though a score on 50 points "
            f"may dip under it by luck: always predicting 0 scores {number(np.mean(y**2))} here."
        )

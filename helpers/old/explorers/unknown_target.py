"""An explorer for data whose target nobody knows: the fit, the U-curve and the learning curve."""

from dataclasses import dataclass
from textwrap import shorten
from typing import Any

import numpy as np

from helpers.numerics import checks
from helpers.numerics.basis import orthonormal_basis
from helpers.numerics.checks import Array, mean_square
from helpers.numerics.selection import CrossValidation, cross_validate, fewest_distinct
from helpers.old.explorers import shared
from helpers.old.explorers.controls import Slider
from helpers.old.explorers.frame import Explorer, State
from helpers.old.figures import style
from helpers.old.figures.axis import Axis
from helpers.old.figures.panel import Layout, Panel
from helpers.old.figures.style import key, number

MAX_DEGREE, FEWEST, TRUSTWORTHY, MOST_DRAWN, MOST_WHILE_DRAGGING = 10, 5, 20, 1000, 100_000


@dataclass(frozen=True)
class Study:
    """Training and leave-one-out errors of the degrees that a sample can support."""

    train: Array
    scores: CrossValidation

    @classmethod
    def of(cls, x: Array, y: Array) -> "Study":
        highest = min(MAX_DEGREE, fewest_distinct(x, len(x)) - 1)
        scores = cross_validate(x, y, highest, k=len(x))
        dust = 1e-28 * np.mean(y**2)  # or rounding would pick the degree for exact data
        train = mean_square(orthonormal_basis(x, highest).fits(y) - y)
        train, *parts = (
            np.where(e > dust, e, 0) for e in (train, scores.mean, scores.standard_error)
        )
        return cls(train, CrossValidation(*parts))

    def verdict(self, points: int) -> str:
        choice, errors = self.scores.simplest_degree, self.scores.mean
        if points < TRUSTWORTHY:
            return f"**Too few points to choose with confidence:** the rule picks degree {choice}."
        if choice == 0:
            return (
                "**No clear signal:** no polynomial beats guessing the mean by a standard error. "
                "If there is a pattern, these points are too few or too noisy to show it."
            )
        return (
            f"**The one-standard-error rule picks degree {choice}**, with "
            f"{errors[choice] / errors[0]:.0%} of the error of always guessing the mean."
            + (" That is the highest tried, so the shape may need more." * (choice == MAX_DEGREE))
        )


class UnknownTarget(Explorer):
    _question = "Which degree do these data support, and would more of them help?"

    def __init__(
        self, x: Array, y: Array, labels: tuple[str, str], preset: str | None = None, **opening: Any
    ) -> None:
        self._x, self._y = checks.paired(x, y)
        if len(x) < FEWEST:
            raise ValueError(f"Too few points: there are {len(x)}, and it takes {FEWEST} to begin.")
        self._labels, self._spread = labels, float(np.std(y)) or 1.0
        self._sizes = np.unique(
            np.geomspace(min(15, len(x) // 2 + 1), len(x), 8).round().astype(int)
        )
        self._lowest_error = Study.of(self._x, self._y).scores.mean.min()
        live = len(x) <= MOST_WHILE_DRAGGING
        self._controls = (
            Slider("degree", 1, 0, MAX_DEGREE),
            Slider("sample_size", len(x), FEWEST, len(x), 1, live),
            Slider("noise", 0.0, 0, 1, 0.05, live),
        )
        super().__init__(preset, **opening)

    def _sample(self, noise: float, seed: int) -> tuple[Array, Array]:
        """The points in random order, so that the first n of them are a fair sample."""
        rng = np.random.default_rng(seed)
        order, wobble = rng.permutation(len(self._x)), rng.standard_normal(len(self._x))
        return self._x[order], self._y[order] + noise * self._spread * wobble

    def _studies(self, noise: float, seed: int) -> dict[int, Study]:
        x, y = self._remember(self._sample, noise, seed)
        return {n: Study.of(x[:n], y[:n]) for n in self._sizes}

    def _study(self, n: int, noise: float, seed: int) -> Study:
        x, y = self._remember(self._sample, noise, seed)
        return self._remember(self._studies, noise, seed).get(n) or Study.of(x[:n], y[:n])

    def _curves(self, n: int, noise: float, seed: int, highest: int) -> tuple[Array, Array]:
        x, y = self._remember(self._sample, noise, seed)
        basis, grid = orthonormal_basis(x[:n], highest), np.linspace(x.min(), x.max(), 301)
        return grid, basis.fits(y[:n], basis.at(grid))

    def _layouts(self, now: State) -> list[Layout]:
        variance = self._spread**2
        lowest = np.clip(self._lowest_error, 1e-6 * variance, variance)
        errors = Axis("mean squared error", lowest / 2, 3 * variance, log=True)
        x_label, y_label = (
            shorten(name, 24, placeholder="…").strip("…") or name[:24] for name in self._labels
        )
        keys = [key(style.TRAIN, "training"), key(style.VALIDATION, "held out")]
        sizes = Axis("sample size", min(FEWEST, self._sizes[0]) / 1.2, len(self._x) * 1.2, log=True)
        return [
            Layout(
                Axis.around(x_label, self._x),
                Axis.around(y_label, self._y, 0.25),
                [key(style.TRAIN, "data", line=False), style.FIT],
            ),
            Layout(shared.degree_axis(MAX_DEGREE), errors, keys),
            Layout(sizes, errors, keys),
        ]

    def _compute(self, now: State) -> Any:
        setting = now.sample_size, now.noise, now.seed
        study = self._remember(self._study, *setting)
        return study, self._remember(self._curves, *setting, len(study.train) - 1)

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, middle, right), (study, (grid, curves)), n = panels, result, now.sample_size
        x, y = (v[: min(n, MOST_DRAWN)] for v in self._remember(self._sample, now.noise, now.seed))
        scores, d = study.scores, min(now.degree, len(study.train) - 1)
        left.points(x, y, style.TRAIN, size=3.5, alpha=0.55, markeredgewidth=0)
        left.line(grid, curves[d], style.FIT)
        degrees, reach = np.arange(len(scores.mean)), scores.standard_error
        shared.shade_beyond(middle, degrees[-1])
        middle.band(
            degrees, np.maximum(scores.mean - reach, 0), scores.mean + reach, style.VALIDATION
        )
        shared.draw_curves(
            middle, degrees, d, {style.TRAIN: study.train, style.VALIDATION: scores.mean}
        )
        studies = self._remember(self._studies, now.noise, now.seed) | {n: study}
        sizes = sorted(size for size in studies if d < len(studies[size].train))
        train, held_out = np.transpose(
            [(studies[s].train[d], studies[s].scores.mean[d]) for s in sizes]
        )
        shared.draw_curves(
            right, sizes, sizes.index(n), {style.TRAIN: train, style.VALIDATION: held_out}
        )
        return (
            f"Too few distinct inputs to fit and validate degree {now.degree}. " * (d < now.degree)
            + f"Degree {d} on {n:,} points"
            + f" ({MOST_DRAWN:,} drawn)" * (n > MOST_DRAWN)
            + f", with added noise σ = {number(now.noise * self._spread)}" * (now.noise > 0)
            + f": training error {number(study.train[d])}, leave-one-out error "
            + f"{number(scores.mean[d])} ± {number(reach[d])}. {study.verdict(n)}"
        )

"""Lesson 4's explorers."""

from dataclasses import replace
from typing import Any

import numpy as np

from helpers.numerics.checks import Array
from helpers.numerics.data import draw_data
from helpers.numerics.polynomial import fit_polynomial
from helpers.numerics.repeats import repeated_errors, repeated_validation
from helpers.numerics.selection import cross_validate, fold_errors, fold_numbers
from helpers.old.explorers import shared
from helpers.old.explorers.controls import Choice, Slider, Steps, Target, named
from helpers.old.explorers.frame import Explorer, State
from helpers.old.figures import style
from helpers.old.figures.axis import Axis
from helpers.old.figures.panel import Layout, Panel
from helpers.old.figures.style import key, number

TEST_SIZES = (3, 5, 10, 20, 50, 100)
FIXED = replace(style.OTHER, label="degree 3, fixed in advance", marker="o")


def score_candidates(target: Any, seed: int) -> tuple[Array, Array]:
    """For 1,000 samples: each degree's score on test sets of each size, and its R."""
    batches = (
        repeated_errors(shared.function(target), 0.1, 20, 10, 100, 10 * seed + i) for i in range(10)
    )
    parts = [([misses[..., :m].mean(axis=-1) for m in TEST_SIZES], r) for _, misses, r in batches]
    scores, true = zip(*parts, strict=True)
    return np.concatenate(scores, axis=1), np.concatenate(true)


class Peeking(Explorer):
    """Pick the degree with the lowest test error, then report that same error."""

    _question = "How much does the winner's test score flatter it, and what makes that worse?"
    _controls = (
        Steps("test_size", 10, named(*TEST_SIZES)),
        Slider("highest_degree", 10, 3, 10),
        Target(),
    )
    _presets = {
        "tiny test set": {"test_size": 3},
        "large test set": {"test_size": 100},
        "no rivals": {"highest_degree": 3},
    }

    def _layouts(self, now: State) -> list[Layout]:
        errors = Axis("errors of one sample", 0.003, 0.1, log=True)
        sizes = Axis("test size", 2.6, 115, log=True, ticks=TEST_SIZES)
        return [
            Layout(
                Axis("degree", 2.7, 10.3, ticks=range(3, 11)),
                errors,
                [style.TEST, style.TRUE_ERROR],
            ),
            Layout(
                sizes,
                Axis("mean score (% of R)", 35, 115),
                [key(style.TEST, "the winner"), key(FIXED, "always degree 3")],
            ),
        ]

    def _compute(self, now: State) -> Any:
        scores, true = self._remember(score_candidates, now.target, now.seed)
        rivals = slice(3, now.highest_degree + 1)
        scores, true = scores[..., rivals], true[:, rivals]
        ratios, winners = 100 * scores / true, scores.argmin(axis=-1, keepdims=True)
        picked = np.take_along_axis(ratios, winners, axis=-1).mean(axis=(1, 2))
        return scores[:, 4], true[4], picked, ratios[..., 0].mean(axis=1)

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, right), (scores, true, picked, fixed) = panels, result
        at = TEST_SIZES.index(now.test_size)
        winner = int(scores[at].argmin())
        curves = {style.TEST: scores[at], style.TRUE_ERROR: true}
        shared.draw_curves(left, range(3, 3 + len(true)), winner, curves)
        shared.draw_curves(right, TEST_SIZES, at, {FIXED: fixed, style.TEST: picked})
        return (
            f"In one sample degree {3 + winner} wins on {now.test_size} test points, scoring "
            f"{number(scores[at, winner])}; its R is {number(true[winner])}. Over 1,000 samples "
            f"the winner's score averages **{picked[at]:.0f}% of its R**, against "
            f"{fixed[at]:.0f}% for a degree fixed in advance."
        )


class Folds(Explorer):
    """The five rounds of 5-fold cross-validation on 20 points."""

    _question = "Step through the folds. How often is each point held out? Do the scores agree?"
    _controls = (
        Slider("fold", 1, 1, 5),
        Slider("degree", 3, 0, 10),
        Choice("order", "shuffled", named("shuffled", "sorted")),
        Target(),
    )
    _presets = {"sorted folds": {"order": "sorted", "degree": 6}, "shuffled folds": {"degree": 6}}
    _HELD_OUT = key(style.VALIDATION, "held out", line=False)

    def _layouts(self, now: State) -> list[Layout]:
        points = Axis("the 20 points, from left to right", 0, 27, ticks=[1, 5, 10, 15, 20])
        rounds = Axis("fold", -5.6, 0.1, ticks={-fold: str(fold) for fold in range(1, 6)})
        keys = [key(style.TRAIN, "training", line=False), self._HELD_OUT]
        return [
            Layout(points, rounds, keys),
            shared.fit_layout(now.target, [style.TARGET, style.FIT]),
        ]

    def _compute(self, now: State) -> Any:
        data = draw_data(shared.function(now.target), 20, 0.1, now.seed)
        shuffle = np.random.default_rng(0).permutation(20)
        order = np.argsort(data.x_train) if now.order == "sorted" else shuffle
        x, y = data.x_train[order], data.y_train[order]
        return x, y, fold_errors(x[None], y[None], now.degree, 5)[0, -1]

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, right), (x, y, scores) = panels, result
        folds, places = 1 + fold_numbers(20, 5), 1 + x.argsort().argsort()
        rounds, points = np.nonzero(folds != np.arange(1, 6)[:, None])
        left.band([0, 27], -now.fold - 0.45, -now.fold + 0.45, style.OTHER)
        left.points(places[points], -1 - rounds, style.TRAIN, size=4)
        left.points(places, -folds, style.VALIDATION, size=6)
        left.text(21.5, -0.25, "score")
        for fold, score in enumerate(scores, 1):
            left.text(21.5, -fold, number(score), style.PURPLE)
        held = folds == now.fold
        model = fit_polynomial(x[~held], y[~held], now.degree)
        shared.draw_fit(right, now.target, x[~held], y[~held], model(shared.GRID))
        right.points(x[held], y[held], style.VALIDATION, size=7)
        return (
            f"Fold {now.fold}: degree {now.degree} is fitted to 16 points and scores "
            f"{number(scores[now.fold - 1])} on the 4 held out. The five scores run from "
            f"{number(scores.min())} to {number(scores.max())}. Their mean, the cross-validation "
            f"score, is **{number(scores.mean())}**."
        )


class CrossValidation(Explorer):
    """Every degree's cross-validation score, beside the R that it estimates."""

    _question = "Using the training points alone, does cross-validation find a degree with low R?"
    _controls = (
        Slider("degree", 3, 0, 12),
        replace(shared.SAMPLE_SIZE, low=10),
        shared.SOME_NOISE,
        Slider("k", 5, 2, 10),
        Target(),
    )
    _presets = {
        "drowned in noise": {"noise": 1, "sample_size": 10},
        "more data": {"sample_size": 100},
    }

    def _layouts(self, now: State) -> list[Layout]:
        keys = [key(style.VALIDATION, "score ± standard error"), key(style.TRUE_ERROR, "true R")]
        errors = replace(shared.ERROR, low=1e-3, high=1e3)
        return [shared.fit_layout(now.target), Layout(shared.degree_axis(12), errors, keys)]

    def _compute(self, now: State) -> Any:
        n = now.sample_size
        fits = self._remember(shared.sample_fits, now.target, n, now.noise, now.seed, 12)
        highest = min(12, n * (now.k - 1) // now.k - 1)
        return fits, cross_validate(fits.data.x_train, fits.data.y_train, highest, now.k)

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, right), (fits, scores) = panels, result
        (d, caveat), degrees = fits.shown(now.degree), np.arange(len(scores.mean))
        mean, error, best = scores.mean, scores.standard_error, scores.best_degree
        shared.draw_fit(left, now.target, fits.data.x_train, fits.data.y_train, fits.curves[d])
        shared.shade_beyond(right, degrees[-1])
        right.cursor(d)
        low = np.where(mean < right.y.high, np.maximum(mean - error, right.y.low), mean)
        right.line(range(fits.highest + 1), fits.true, style.TRUE_ERROR)
        right.whiskers(
            degrees,
            low,
            mean + error,
            style.VALIDATION,
            linewidth=1.2,
        )
        right.line(degrees, mean, style.VALIDATION)
        if d < len(mean):
            right.current(d, mean[d], style.VALIDATION)
            score = f"Degree {d} scores {number(mean[d])} ± {number(error[d])}"
        else:
            score = f"Degree {d} has no score, as a fold leaves only {len(mean)} points to fit"
        return caveat + (
            f"{score}; its R is {number(fits.true[d])}. **{now.k}-fold cross-validation picks "
            f"degree {best}**, with R {number(fits.true[best])}. The lowest R is "
            f"{number(fits.true.min())}, at degree {fits.true.argmin()}."
        )


class ChoosingK(Explorer):
    """Cross-validation scores of 200 samples, for each number of folds."""

    _question = "What does a larger K buy, and when does it stop being worth the extra fits?"
    _KS = (2, 3, 5, 10, "n")
    _controls = (
        Steps("k", 2, named(*_KS)),
        Slider("sample_size", 20, 14, 40),
        Slider("degree", 3, 0, 5),
        Target(),
    )
    _presets = {
        "usual choice": {"k": 5},
        "leave one out": {"k": "n"},
        "more data": {"sample_size": 40},
    }

    def _layouts(self, now: State) -> list[Layout]:
        ratio = Axis("error ÷ median R", 0.125, 16, log=True, ticks=[0.25, 0.5, 1, 2, 4, 8, 16])
        ks = Axis("K", -0.3, 4.3, ticks=dict(enumerate(map(str, self._KS))))
        keys = [key(style.VALIDATION, "median score"), key(style.TRUE_ERROR, "median R")]
        columns = Axis(
            "one dot for each of 200 samples", -0.5, 1.5, ticks={0: "score", 1: "true R"}
        )
        return [
            Layout(columns, ratio),
            Layout(ks, replace(ratio, low=0.5, high=4, ticks=[0.5, 1, 2, 4]), keys),
        ]

    def _compute(self, now: State) -> Any:
        n, target = now.sample_size, shared.function(now.target)
        scores, true = self._remember(
            repeated_validation, target, 0.1, n, 5, (*self._KS[:-1], n), now.seed
        )
        return scores[..., now.degree], true[:, now.degree]

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, right), (scores, true) = panels, result
        at, typical = self._KS.index(now.k), np.median(true)
        shared.draw_swarm(left, 0, scores[at] / typical, style.VALIDATION)
        shared.draw_swarm(left, 1, true / typical, style.TRUE_ERROR)
        low, median, high = np.quantile(scores, [0.25, 0.5, 0.75], axis=1)
        right.band(range(5), low / typical, high / typical, style.VALIDATION)
        right.level(1, style.TRUE_ERROR)
        shared.draw_curves(right, range(5), at, {style.VALIDATION: median / typical})
        fits = now.sample_size if now.k == "n" else now.k
        return (
            f"K = {fits} costs {fits} fits. Its median score is {number(median[at])}, or "
            f"**{median[at] / typical:.0%} of the median R**, {number(typical)}. The middle half "
            f"of the scores (the band) spans {number(high[at] - low[at])}."
        )

"""Lesson 1's explorers."""

from typing import Any

import numpy as np

from helpers.numerics.checks import Array, evaluate, mean_square
from helpers.numerics.data import draw_data
from helpers.numerics.polynomial import fit_polynomial
from helpers.numerics.repeats import labelled_samples, repeated_errors
from helpers.numerics.risk import NODES, WEIGHTS, true_error
from helpers.old.explorers import shared
from helpers.old.explorers.controls import Slider, Steps, Target, named
from helpers.old.explorers.frame import Explorer, State
from helpers.old.figures import style
from helpers.old.figures.axis import Axis
from helpers.old.figures.panel import Layout, Panel
from helpers.old.figures.style import Role, key, number

ELLIE, IRENE = Role("Ellie", style.GREY, "X", dash="-."), Role("Irene", style.INK, "p")


def sit_exams(seed: int) -> tuple[Array, Array]:
    """Each student's score on 1,000 past questions, and on exams 0% to 100% recycled."""
    rng = np.random.default_rng(seed)
    questions = rng.uniform(size=2000)
    answers = (questions > 0.5) ^ (rng.uniform(size=2000) < 0.1)
    cuts = np.linspace(0, 1, 101)
    rules_right = (questions > cuts[:, None]) == answers
    irene = rules_right[rules_right[:, :1000].mean(axis=1).argmax()]
    right = 100 * np.array([np.isin(questions, questions[:1000]), irene])
    exams = [right[:, 1000 - 10 * share : 2000 - 10 * share].mean(axis=1) for share in range(101)]
    return right[:, :1000].mean(axis=1), np.transpose(exams)


class Exam(Explorer):
    """Ellie memorizes and Irene learns a rule. The slider recycles past questions."""

    _question = "How much of the exam must be recycled before Ellie beats Irene?"
    _controls = (Slider("recycled", 50, 0, 100),)
    _presets = {"all new": {"recycled": 0}, "all recycled": {"recycled": 100}}

    def _layouts(self, now: State) -> list[Layout]:
        score = Axis("score (%)", -6, 106, ticks=range(0, 101, 25))
        keys = [key(style.TRAIN, "past papers", line=False), key(style.TEST, "exam", line=False)]
        return [
            Layout(Axis("", -0.6, 1.6, ticks={0: "Ellie", 1: "Irene"}), score, keys),
            Layout(Axis("recycled questions (%)", -3, 103), score, [ELLIE, IRENE]),
        ]

    def _compute(self, now: State) -> Any:
        return self._remember(sit_exams, now.seed)

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, right), (past, exams) = panels, result
        ellie, irene = exams[:, now.recycled]
        for shift, scores, role in [(-0.15, past, style.TRAIN), (0.15, (ellie, irene), style.TEST)]:
            left.whiskers([shift, 1 + shift], [0, 0], scores, role)
            left.points([shift, 1 + shift], scores, role, size=11)
        shared.draw_curves(right, range(101), now.recycled, {ELLIE: exams[0], IRENE: exams[1]})
        winner = "A tie" if ellie == irene else "Ellie wins" if ellie > irene else "Irene wins"
        return (
            f"With {now.recycled}% of the exam recycled, Ellie scores {ellie:.1f}% and Irene "
            f"{irene:.1f}%. **{winner}.** On the past papers they scored {past[0]:.0f}% and "
            f"{past[1]:.1f}%, whatever the exam."
        )


class TwoErrors(Explorer):
    """One fit's training, test and true error, among those of 50 other samples."""

    _question = "Which follows the true error R: the training error, or the test error?"
    _controls = (Slider("degree", 3, 0, 12), shared.SAMPLE_SIZE, shared.SOME_NOISE, Target())
    _presets = {
        "flattered": {"degree": 8, "noise": 0.5},
        "more data": {"degree": 8, "noise": 0.5, "sample_size": 100},
    }

    def _layouts(self, now: State) -> list[Layout]:
        columns = Axis("", -0.5, 2.5, ticks={0: "training", 1: "test", 2: "true R"})
        this, others = Role("this sample", style.INK, "o"), Role("50 others", style.GREY, ".")
        keys = [key(this, line=False), key(others, line=False), style.NOISE]
        errors = Axis("mean squared error", 0.002, 20, log=True)
        return [shared.fit_layout(now.target), Layout(columns, errors, keys)]

    def _compute(self, now: State) -> Any:
        n, target = now.sample_size, shared.function(now.target)
        return (
            self._remember(shared.sample_fits, now.target, n, now.noise, now.seed, 12),
            self._remember(repeated_errors, target, now.noise, n, min(12, n - 1), 50, now.seed),
        )

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, right), (fits, (train, misses, true)) = panels, result
        d, caveat = fits.shown(now.degree)
        shared.draw_fit(left, now.target, fits.data.x_train, fits.data.y_train, fits.curves[d])
        others = shared.settled([train[:, d], misses[:, d].mean(axis=1), true[:, d]])
        mine = fits.train[d], fits.test[d], fits.true[d]
        right.level(now.noise**2, style.NOISE)
        for column, role in enumerate([style.TRAIN, style.TEST, style.TRUE_ERROR]):
            shared.draw_swarm(right, column, others[column], role)
            right.current(column, mine[column], role)
        low_train, low_test = np.sum(others[:2] < others[2], axis=1)
        return caveat + (
            f"Degree {d} on this sample: training error **{number(mine[0])}**, test error "
            f"**{number(mine[1])}**, true error R **{number(mine[2])}**. In the 50 other samples, "
            f"the training error is below R {low_train} times and the test error {low_test} times."
        )


TEST_SIZES = (5, 10, 20, 30, 50, 100, 200, 500, 1000)


def score_test_sets(target: Any, degree: int, seed: int) -> tuple[Array, Array, float, float]:
    """100 test sets' scores and standard errors at each size, R, and one point's spread."""
    target, noise, sizes = shared.function(target), 0.1, np.array(TEST_SIZES)
    data = draw_data(target, 20, noise, seed=0)
    model = fit_polynomial(data.x_train, data.y_train, degree)
    x, y = labelled_samples(target, noise, 100, max(TEST_SIZES), seed, stream=2)
    losses = (model(x) - y) ** 2
    scores = np.array([losses[:, :m].mean(axis=1) for m in sizes])
    errors = np.array([losses[:, :m].std(axis=1, ddof=1) / np.sqrt(m) for m in sizes])
    miss, risk = model(NODES) - evaluate("target", target, NODES), true_error(model, target, noise)
    fourth_moment = (miss**4 + 6 * miss**2 * noise**2 + 3 * noise**4) @ WEIGHTS
    return scores, errors, risk, np.sqrt(fourth_moment - risk**2)


class ScorePrecision(Explorer):
    """One fixed model, scored on 100 test sets of the chosen size."""

    _question = "How many test points does it take to know R to within about 10%?"
    _controls = (Steps("test_size", 30, named(*TEST_SIZES)), Slider("degree", 3, 0, 10), Target())
    _presets = {"tiny test set": {"test_size": 10}, "large test set": {"test_size": 1000}}

    def _layouts(self, now: State) -> list[Layout]:
        covers = key(style.TEST, "covers R", line=False)
        misses = key(Role("misses R", style.INK, "x"), line=False)
        theory = key(style.TRUE_ERROR, "1/√m law")
        return [
            Layout(Axis("test set", -1, 102), Axis("test error ÷ R", 0, 3), [covers, misses]),
            Layout(
                Axis("test size m", 4, 1250, log=True, ticks=[5, 20, 100, 1000]),
                Axis("typical miss (% of R)", 2, 300, log=True, ticks=[3, 10, 30, 100, 300]),
                [key(style.TEST, "measured", line=False), theory],
            ),
        ]

    def _compute(self, now: State) -> Any:
        return self._remember(score_test_sets, now.target, now.degree, now.seed)

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, right), (scores, errors, risk, spread) = panels, result
        at, sets = TEST_SIZES.index(now.test_size), np.arange(1, 101)
        ratio, reach = scores[at] / risk, 1.96 * errors[at] / risk
        covers = np.abs(ratio - 1) <= reach
        left.whiskers(
            sets, np.maximum(ratio - reach, 0), ratio + reach, style.TEST, linewidth=0.8, alpha=0.5
        )
        left.points(sets[covers], ratio[covers], style.TEST, size=2.5)
        left.points(sets[~covers], ratio[~covers], Role("", style.INK, "x"))
        left.level(1, style.TRUE_ERROR)
        typical = 100 * np.sqrt(mean_square(scores / risk - 1))
        right.cursor(now.test_size)
        right.line(TEST_SIZES, 100 * spread / risk / np.sqrt(TEST_SIZES), style.TRUE_ERROR)
        right.points(TEST_SIZES, typical, style.TEST)
        right.current(now.test_size, typical[at], style.TEST)
        return (
            f"The degree-{now.degree} fit has R = {number(risk)}. Scores on {now.test_size} test "
            f"points average {ratio.mean():.0%} of R, and typically miss it by "
            f"**{typical[at]:.0f}%**. The bar of ±1.96 standard errors covers R for "
            f"{covers.sum()} of the 100 test sets."
        )


class Shift(Explorer):
    """The inputs met in use move away from those that trained and tested the model."""

    _question = "The test score was good. For which degrees does that survive a shift?"
    _controls = (Slider("shift", 0.0, 0, 1, 0.05), Slider("degree", 5, 0, 10), Target())
    _presets = {"shifted": {"shift": 0.5}, "right model": {"shift": 0.5, "degree": 3}}
    _SHIFTS, _GRID = np.linspace(0, 1, 21), np.linspace(-1, 2, 301)

    def _layouts(self, now: State) -> list[Layout]:
        y = Axis.around("y", evaluate("target", shared.function(now.target), self._GRID), 0.15)
        keys = [
            key(style.TEST, "test error before", marker=False),
            key(style.TRUE_ERROR, "R after"),
        ]
        return [
            Layout(
                Axis("x (shaded: the inputs after the shift)", -1.05, 2.05),
                y,
                [style.TRAINING_POINTS, style.TARGET, style.FIT],
            ),
            Layout(Axis("shift", -0.03, 1.03), Axis(shared.ERROR.label, 1e-3, 1e4, log=True), keys),
        ]

    def _compute(self, now: State) -> Any:
        target = shared.function(now.target)
        data = draw_data(target, 20, 0.1, now.seed)
        model = fit_polynomial(data.x_train, data.y_train, now.degree)
        x = np.append(self._SHIFTS, now.shift)[:, None] + NODES
        return data, model, (model(x) - evaluate("target", target, x)) ** 2 @ WEIGHTS + 0.1**2

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        (left, right), (data, model, risks) = panels, result
        test = float(mean_square(model(data.x_test) - data.y_test))
        left.shade(now.shift - 1, now.shift + 1)
        shared.draw_fit(left, now.target, data.x_train, data.y_train, model(self._GRID), self._GRID)
        right.level(test, style.TEST)
        right.cursor(now.shift)
        right.line(self._SHIFTS, risks[:-1], style.TRUE_ERROR)
        right.current(now.shift, risks[-1], style.TRUE_ERROR)
        return (
            f"Degree {now.degree} scored {number(test)} on test inputs from −1 to 1. On inputs "
            f"from {now.shift - 1:.2g} to {now.shift + 1:.3g} its true error is "
            f"**{number(risks[-1])}**, or {number(risks[-1] / test)} times that score."
        ).replace(" -", " −")

"""An explorer for data whose target nobody knows: the fit, the U-curve and the learning curve."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from helpers.explorers import shared
from helpers.explorers.controls import Slider
from helpers.explorers.dial import Curve, Dial
from helpers.explorers.frame import Explorer, State
from helpers.figures import style
from helpers.figures.axis import Axis
from helpers.figures.numbers import number
from helpers.figures.scene import Panel, Scene, Touch
from helpers.numerics import checks
from helpers.numerics.checks import Array
from helpers.numerics.family import Family
from helpers.numerics.oddities import copies
from helpers.numerics.study import MAX_DEGREE, Data, Errors, Study, learning_curves, study
from helpers.numerics.verdict import Verdict, judge

FEWEST, MOST_DRAWN = 5, 1000
# For each finding: the title of the errors' panel, and the verdict in the readout.
WORDS = {
    "pattern": (
        "The rule picks {choice}",
        "**The one-standard-error rule picks {choice}**, with {share} of the error of always "
        "guessing the mean.",
    ),
    "too few": (
        "Too few points to choose",
        "**Too few points to choose with confidence:** the rule picks {choice}.",
    ),
    "on log axes": (
        "Try logarithmic axes",
        "**There is a pattern, but it shows only on logarithmic axes.**",
    ),
    "without odd points": (
        "An odd point hides the pattern",
        "**There is a pattern, but an odd point hides it.**",
    ),
    "beyond": (
        "None follows the pattern",
        "**There is a pattern that these {models} cannot follow:** points with similar x have "
        "similar y.",
    ),
    "none": (
        "None clearly beats the mean",
        "**No clear signal:** none of these {models} beats guessing the mean by a standard "
        "error. If there is a pattern, these points are too few or too noisy to show it.",
    ),
}
FIT_TITLES = {
    -1: "Too stiff for these data",
    0: "The simplest good fit",
    1: "More flexible than needed",
}


class SampleSize(Slider):
    def stops(self, value: float) -> list[tuple[str, Any]]:
        """A file may have too many rows for each to be a stop."""
        if self.high <= 500:
            return super().stops(value)
        sizes = np.geomspace(self.low, self.high, 100).round().astype(int).tolist()
        return [(str(size), size) for size in sorted({*sizes, value})]


@dataclass(frozen=True)
class Outcome:
    sample: Data
    grid: Array
    study: Study
    verdict: Verdict


def examine(data: Data, size: int, forward: bool, family: Family | None) -> Iterator[Outcome]:
    sample, grid = data[:size], np.linspace(data.x.min(), data.x.max(), 201)
    for found in study(sample, grid, forward, family):
        yield Outcome(sample, grid, found, judge(sample, found))


class UnknownTarget(Explorer):
    _question = "Which degree do these data support, and would more of them help?"
    _options = {"model": None}

    def __init__(
        self, x: Array, y: Array, labels: tuple[str, str], preset: str | None = None, **opening: Any
    ) -> None:
        x, y = checks.paired(x, y)
        if len(x) < FEWEST:
            raise checks.InputError(f"Too few points: there are {len(x)}, and it takes {FEWEST}.")
        if max(abs(x).max(), abs(y).max()) > 1e100 or 0 < np.ptp(y) < 1e-100:
            raise checks.InputError("These values are too extreme to square. Use other units.")
        self._data = Data(x, y, np.arange(len(x)), copies(x, y))
        self._labels = [label if len(label) < 25 else f"{label[:23]}…" for label in labels]
        self._controls = (
            Slider("degree", 1, 0, MAX_DEGREE),
            SampleSize("sample_size", len(x), FEWEST, len(x)),
            Slider("noise", 0.0, 0, 1, 0.05, most=1000),
        )
        super().__init__(preset, **opening)

    def _draw(self, now: State) -> Scene:
        return self._scene_of(now, self._data, forward=False)[0]

    def _scene_of(self, now: State, data: Data, forward: bool) -> tuple[Scene, Outcome]:
        shuffled = self._memory.result(Data.shuffled, data, now.noise, now.seed)
        outcome = self._memory.so_far(examine, shuffled, now.sample_size, forward, now.model)
        found, verdict, size = outcome.study, outcome.verdict, len(outcome.sample.x)
        asked, scores, fitting = self._dial(now, outcome), found.held_out, self._memory.unfinished
        dial = replace(asked, at=min(asked.at, len(found.train) - 1))
        spread = float(np.std(data.y)) or 1
        lowest = np.clip(self._memory.result(lowest_error, data), 1e-6 * spread**2, spread**2)
        lowest = min(lowest, scores.mean.min() or lowest) if now.model else lowest
        room = 1.7 if 2 * now.framed.sample_size > len(data.x) else 5  # small samples stray further
        highest = room * spread**2 * (1 + now.framed.noise**2)
        errors = Axis("mean squared error", lowest / room, highest, log=True)
        left = self._fit_panel(data, outcome, dial)
        middle = Panel("", dial.axis(dial.noun), errors)
        low, high = scores.mean - scores.standard_error, scores.mean + scores.standard_error
        middle.band(np.arange(len(low)), low.clip(min=errors.low), high, style.VALIDATION)
        held_out = Curve("held out", scores.mean, style.VALIDATION)
        dial.plot(middle, Curve("training", found.train, style.TRAIN), held_out)
        middle.labels.clear()  # the two curves often run too close together to be named in place
        curves = (
            {} if fitting else self._memory.so_far(learning_curves, shuffled, forward, now.model)
        )
        curves = curves | {size: Errors(found.train, scores.mean)}
        right = learning_panel(curves, size, dial, len(data.x), errors)
        for panel in (middle, right):
            panel.key("held out", style.VALIDATION)
            panel.key("training", style.TRAIN)
        name = dial.name(dial.at)
        words = f"{name[0].upper()}{name[1:]} on {size:,} points"
        if size > MOST_DRAWN:
            words += f" ({MOST_DRAWN:,} drawn)"
        if now.noise:
            words += f", with added noise σ = {number(now.noise * spread)}"
        words += (
            f": training error {number(found.train[dial.at])}, {found.method} error "
            f"{number(scores.mean[dial.at])} ± {number(scores.standard_error[dial.at])}. "
        )
        if fitting:
            middle.title = f"Fitted {len(found.train)} of {len(dial.labels)}…"
            words += f"**Working:** {len(found.train)} of {len(dial.labels)} models are fitted."
            return Scene([left, middle, right], words), outcome
        if dial.at < asked.at:
            words = f"Too few distinct inputs to fit and validate {dial.name(asked.at)}. {words}"
        middle.shade(len(found.train) - 0.5, middle.x.high if len(low) < len(dial.labels) else 0)
        blanks = {
            "choice": dial.name(verdict.choice),
            "share": f"{verdict.share:.0%}" if verdict.share >= 0.01 else "under 1%",
            "models": "models" if now.model else "degrees",
        }
        middle.title, sentence = (text.format(**blanks) for text in WORDS[verdict.finding])
        if verdict.finding == "pattern":
            left.title = FIT_TITLES[np.sign(dial.at - verdict.choice)]
            if verdict.choice == scores.simplest_degree:
                middle.level(high[scores.best_degree], style.NOISE, "best + 1 s.e.")
        if verdict.finding == "pattern" and verdict.choice == len(dial.labels) - 1:
            sentence += " That is the last one tried, so the shape may need more."
        return Scene([left, middle, right], words + sentence), outcome

    def _dial(self, now: State, outcome: Outcome) -> Dial:
        return Dial.capacity(now, MAX_DEGREE)

    def _fit_panel(self, data: Data, outcome: Outcome, dial: Dial) -> Panel:
        x, y = Axis.around(self._labels[0], data.x), Axis.around(self._labels[1], data.y, 0.15)
        panel, drawn = Panel("The data and the fit", x, y, share=1.3), outcome.sample[:MOST_DRAWN]
        if outcome.verdict.finding == "beyond":  # joined up, the points show what the fits miss
            joined = drawn[np.argsort(drawn.x)]
            panel.line(joined.x, joined.y, style.TRAIN, width=1, opacity=0.5)
        panel.dots(drawn.x, drawn.y, style.TRAIN, min(7, shared.dot_size(len(drawn.x))), 0.6)
        panel.line(outcome.grid, outcome.study.curves[dial.at], style.FIT, dial.name(dial.at))
        return panel


def lowest_error(data: Data) -> float:
    """The best polynomial's score on all the data, so that the error axis can hold still."""
    return float(next(study(data, data.x[:1], False, None)).held_out.mean.min())


def learning_panel(curves: dict[int, Errors], size: int, dial: Dial, most: int, y: Axis) -> Panel:
    sizes = sorted(n for n in curves if dial.at < len(curves[n].train))
    x = Axis("sample size", FEWEST / 1.3, most * 1.3, log=True)
    train = [curves[n].train[dial.at] for n in sizes]
    held_out = [curves[n].held_out[dial.at] for n in sizes]
    at = sizes.index(size)
    title = "The gap is small" if held_out[at] <= 1.1 * train[at] else "A gap remains"
    panel = Panel(title, x, replace(y, label=""))
    tips = [
        f"{n:,} points\ntraining {number(a)}\nheld out {number(b)}"
        for n, a, b in zip(sizes, train, held_out, strict=True)
    ]
    panel.touch = Touch("pick", sizes, None, tips, sizes, "sample_size", at)
    for errors, role in (train, style.TRAIN), (held_out, style.VALIDATION):
        panel.line(sizes, errors, role)
        panel.dots(size, errors[at], role, 14 if role is style.TRAIN else 10)
    return panel

"""What lesson 5's explorers share: a dial that runs across the interpolation threshold."""

from dataclasses import replace

import numpy as np

from helpers.explorers.dial import Curve, Dial
from helpers.figures import style
from helpers.figures.axis import Axis
from helpers.figures.numbers import number
from helpers.figures.scene import Panel
from helpers.figures.style import Role
from helpers.numerics.checks import Array

THRESHOLD = Role(style.GREY, dash=(5, 4), width=1.3)
OTHERWISE = Role(style.GREY, width=2)  # the curve that another setting would give
MEDIAN_R = replace(style.TRUE_ERROR, marker="dot", width=3)


def uneven_axis(dial: Dial, ticks: slice) -> Axis:
    """The stops crowd round the threshold, where most happens, and the label owns up to it."""
    axis = dial.axis(f"{dial.noun} (uneven steps)")
    return replace(axis, ticks=dict(list(enumerate(dial.labels.values()))[ticks]))


def draw_threshold(panel: Panel, dial: Dial, value: int, name: str = "threshold") -> None:
    at = np.interp(value, list(dial.labels), range(len(dial.labels)))
    panel.segments((at, panel.y.low), (at, panel.y.high), THRESHOLD)
    panel.label(at, panel.y.value([0.96, 0.3, 0.4, 0.2, 0.5]), name, THRESHOLD)


def draw_curve(panel: Panel, dial: Dial, curve: Curve) -> None:
    """A plain line, with a dot and its value at the dial's stop."""
    panel.line(np.arange(len(curve.values)), curve.values, curve.role)
    if dial.at < len(curve.values):
        value = curve.values[dial.at]
        panel.dots(dial.at, value, curve.role, size=12)
        panel.label(dial.at, value, f"{curve.name} {number(value)}", curve.role, bold=True)


def draw_samples(panel: Panel, each: Array, unpenalized: Array | None) -> None:
    """Behind the median R: every sample's, and under a penalty the median without it."""
    stops = np.arange(len(each))
    panel.key("median R", MEDIAN_R, line=True)
    panel.key(f"each of {each.shape[1]} runs", style.FAINT, line=True)
    panel.line(stops, each.T, style.FAINT, opacity=0.28)
    if unpenalized is not None:
        panel.line(stops, unpenalized, OTHERWISE)
        panel.label(unpenalized.argmax(), unpenalized.max(), "no penalty", OTHERWISE)


def regime(features: int, points: int) -> str:
    side = "at" if features == points else "below" if features < points else "past"
    return f"{features} feature{'s' * (features > 1)} for {points} points, {side} the threshold"

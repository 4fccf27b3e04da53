"""Pictures without sliders, drawn with the same marks as the explorers."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.numerics import checks
from helpers.numerics.checks import Function
from helpers.numerics.data import Data
from helpers.old.figures import style
from helpers.old.figures.axis import Axis
from helpers.old.figures.canvas import PAGE_WIDTH, Canvas
from helpers.old.figures.panel import Layout
from helpers.old.figures.style import key

ROLES = {
    "train": style.TRAIN,
    "test": style.TEST,
    "validation": style.VALIDATION,
    "true": style.TRUE_ERROR,
    "bias2": style.BIAS,
    "variance": style.VARIANCE,
    "noise": style.NOISE,
    "floor": style.Role("variance ÷ 200", style.AMBER, dash="--", width=1),
    "formula": style.Role("formula", style.GREY, dash="-.", width=1.5),
}


@dataclass(frozen=True)
class Picture:
    description: str
    png: bytes = field(repr=False)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict, dict]:
        png = b64encode(self.png).decode()
        # Only the HTML form can carry a description for screen readers.
        tag = f'<img alt="{escape(self.description)}" width="{PAGE_WIDTH}" style="max-width:100%"'
        data = {"text/html": f'{tag} src="data:image/png;base64,{png}">', "image/png": png}
        return data | {"text/plain": self.description}, {"image/png": {"width": PAGE_WIDTH}}


def fits(
    x: ArrayLike,
    y: ArrayLike,
    models: Mapping[str, Any],
    target: Function | None = None,
    labels: tuple[str, str] = ("x", "y"),
) -> Picture:
    """One titled panel for each model. A list of models is drawn as a bundle with its mean."""
    x, y = checks.paired(x, y)
    span = (x.min(), x.max()) if target is None else (min(x.min(), -1), max(x.max(), 1))
    grid = np.linspace(*span, 1201 if all(map(callable, models.values())) else 201)
    axes = Axis.around(labels[0], grid, 0.03), Axis.around(labels[1], y, 0.25)
    bundled = any(not callable(model) for model in models.values())
    keys: list = (
        [style.FITS, style.MEAN_FIT, style.INPUTS]
        if bundled
        else [style.TRAINING_POINTS, style.FIT]
    )
    keys += [style.TARGET] if target else []
    canvas = Canvas([Layout(*axes, title=title) for title in models], shared_keys=keys)
    for panel, model in zip(canvas.panels, models.values(), strict=True):
        if callable(model):
            panel.points(
                x, y, style.TRAIN, size=4 if len(x) <= 40 else 2, zorder=2 + (len(x) <= 40)
            )
            panel.line(grid, checks.evaluate("model", model, grid), replace(style.FIT, width=1.6))
        else:
            bundle = np.array([checks.evaluate("model", refit, grid) for refit in model])
            for some in np.array_split(bundle, min(10, len(bundle))):  # so that overlaps darken
                panel.bundle(grid, some, style.FITS, alpha=0.15)
            panel.points(x, np.full(len(x), panel.y.low), style.INPUTS, size=12)
            panel.line(grid, bundle.mean(axis=0), style.MEAN_FIT)
        if target:
            panel.line(grid, checks.evaluate("target", target, grid), style.TARGET)
    return Picture(f"Fits of {labels[1]} against {labels[0]}: {'; '.join(models)}.", canvas.png())


def curves(
    x: ArrayLike,
    labels: tuple[str, str] = ("degree", "mean squared error"),
    limits: tuple[float, float] | None = None,
    log: str = "y",
    dots: Mapping[str, ArrayLike] | None = None,
    **series: ArrayLike,
) -> Picture:
    """Curves over x, each named at its end. A keyword from ROLES says what a curve means.

    `dots` holds simulated values, under the same names, to set beside the lines.
    """
    dots = dots or {}
    x = checks.vector("x", x)
    if not series or {*series, *dots} - ROLES.keys():
        raise ValueError(f"name each curve as one of {', '.join(ROLES)}; got {[*series, *dots]}")
    lines = {
        ROLES[name]: np.broadcast_to(np.asarray(ys, float), x.shape) for name, ys in series.items()
    }
    everything = np.concatenate(list(lines.values()))
    everything = everything[np.isfinite(everything)]
    if limits is None and "y" in log:
        limits = max(everything.min(), 1e-6) / 2, max(2 * everything.max(), 1e-5)
    y_axis = Axis(labels[1], *limits, "y" in log) if limits else Axis.around(labels[1], everything)
    x_axis = (
        Axis(labels[0], x.min() / 1.1, x.max() * 1.1, True) if "x" in log else _x_axis(labels[0], x)
    )
    dotted = {name: replace(ROLES[name], marker=ROLES[name].marker or "o") for name in dots}
    keys = [key(role, f"{role.label}, simulated", line=False) for role in dotted.values()]
    canvas = Canvas([Layout(x_axis, y_axis, keys, right_margin=1.7)])
    (panel,) = canvas.panels
    for role, ys in lines.items():
        shown = np.where(ys < 1e-13, 0, ys) if y_axis.log else ys
        panel.line(x, np.where(np.isinf(ys), np.nan, shown), role, marker=len(x) <= 40 and not dots)
    for name, values in dots.items():
        panel.points(x, values, dotted[name], size=6)
    low, high = y_axis.place([y_axis.low, y_axis.high])
    ends = sorted(
        (np.clip(y_axis.place(ys[-1]), low, high), r.label, r.colour) for r, ys in lines.items()
    )
    gap = 0.085 * (high - low)  # one line of text
    steps = gap * np.arange(len(ends))
    heights = (
        np.minimum(np.maximum.accumulate([end[0] for end in ends] - steps), high - steps[-1])
        + steps
    )
    for height, (_, label, colour) in zip(heights, ends, strict=True):
        panel.text(x_axis.high, 10**height if y_axis.log else height, f"  {label}", colour)
    names = ", ".join(role.label for role in lines)
    return Picture(f"Curves of {labels[1]} against {labels[0]}: {names}.", canvas.png())


def _x_axis(label: str, x: checks.Array) -> Axis:
    room = 0.02 * np.ptp(x) or 1
    counts = len(x) <= 21 and np.array_equal(x, x[0].round() + np.arange(len(x)))
    return Axis(label, x.min() - room, x.max() + room, ticks=x.tolist() if counts else None)


def misses(data: Data, models: Mapping[str, Function]) -> Picture:
    """Each test point's share of a model's test error, above the training inputs."""
    losses = [
        (checks.evaluate("model", m, data.x_test) - data.y_test) ** 2 for m in models.values()
    ]
    shares = [100 * loss / loss.sum() for loss in losses]
    x_axis = Axis.around("x", data.x_test, 0.04)
    layouts = [
        Layout(x_axis, Axis.around("share of test error (%)", [0, share.max()], 0.1), title=title)
        for title, share in zip(models, shares, strict=True)
    ]
    canvas = Canvas(layouts, [key(style.TEST, "test points", line=False), style.INPUTS])
    for panel, share in zip(canvas.panels, shares, strict=True):
        panel.whiskers(data.x_test, 0 * share, share, style.TEST, linewidth=1)
        panel.points(data.x_test, share, style.TEST, size=3)
        panel.points(
            data.x_train, np.full(len(data.x_train), 0.7 * panel.y.low), style.INPUTS, size=8
        )
    return Picture(f"Each test point's share of the error: {'; '.join(models)}.", canvas.png())

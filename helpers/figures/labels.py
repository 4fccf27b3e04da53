"""Measure words, and find each label a place where it covers the least."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from helpers.figures.style import INK, Colour
from helpers.numerics.checks import Array

if TYPE_CHECKING:
    from helpers.figures.layout import Plot

CELL = 5  # pixels; ink is counted on a grid this coarse
# Above, below, right, left, the four corners, and then the same further out.
_SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)] * 3)
_REACH = np.repeat([0, 12, 28], 8)[:, None]


@dataclass(frozen=True)
class Text:
    """(x, y) is the middle of the first line's left end, or of the whole line if centred."""

    x: float
    y: float
    words: str
    size: float
    colour: Colour = INK
    bold: bool = False
    centred: bool = False


@lru_cache(maxsize=512)
def text_width(words: str, size: float, bold: bool = False) -> float:
    """Roughly, in DejaVu Sans. That is Matplotlib's font, and wider than browsers' usual ones."""
    ems = sum(
        0.33 if c in " ijlft.,:;|()'’-\xa0" else 0.42 if c in "r⁻⁰¹²³⁴⁵⁶⁷⁸⁹" else
        0.95 if c in "mwMW%×—" or c > "\u2200" else 0.63
        for c in words
    )  # fmt: skip
    return ems * size * (1.13 if bold else 1)


def wrapped(title: str, room: float, size: float) -> list[str]:
    lines = [""]
    for word in title.split(" "):
        if lines[-1] and text_width(f"{lines[-1]} {word}", size, bold=True) > room:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    return lines[:3]


def place_labels(plot: "Plot", font: float) -> list[Text]:
    """Bold labels choose first. None leaves the plot, and none covers another if it can help it."""
    if not plot.panel.labels:
        return []
    corner, size = np.array([plot.left, plot.top]), np.array([plot.width, plot.height])
    ink, texts, taken = _ink_totals(plot), [], list[tuple[Array, Array]]()
    for label in sorted(plot.panel.labels, key=lambda label: not label.bold):
        places = np.column_stack(plot.pixels(label.x, label.y)) - corner
        places = places[~np.isnan(places).any(axis=1)]
        inside = (np.abs(places - size / 2) <= size / 2 + 1).all(axis=1)
        places = places[inside] if inside.any() else places.clip([0, 8], size - [0, 8])
        if not len(places):
            continue
        half = np.array([text_width(label.words, font, label.bold) / 2 + 2, 0.6 * font])
        gap = 9 if label.bold else 7
        offsets = _SIDES * _REACH if label.centred else _SIDES * (half + gap + _REACH)
        wanted = (places[:, None] + offsets).reshape(-1, 2)
        centres = np.minimum(np.maximum(wanted, half), size - half + [8, 0])
        cost = np.add.outer(0.1 * np.arange(len(places)), 0.9 * _REACH.ravel()).ravel()
        cost += 0.6 * np.abs(centres - wanted).sum(axis=1)
        # Ink between a label and its place counts too, or it would seem to name another curve.
        between = np.tile(_SIDES * _REACH / 2, (len(places), 1)) * (not label.centred)
        cost += _ink_under(ink, centres - between, half + np.abs(between))
        for other, other_half in taken:
            cost += 1000 * (np.abs(centres - other) < half + other_half).all(axis=1)
        taken.append((centres[cost.argmin()], half))
        x, y = corner + taken[-1][0]
        texts.append(Text(x, y, label.words, font, label.role.colour, label.bold, centred=True))
    return texts


def _ink_totals(plot: "Plot") -> Array:
    """Ink on a grid, summed from the top left, so that four entries give any rectangle's."""
    ink = np.zeros((int(plot.width) // CELL + 4, int(plot.height) // CELL + 4))
    for mark in plot.marks:
        if mark.kind == "areas":
            continue
        x, y = plot.pixels(mark.x, mark.y)
        x, y = x - plot.left, (y - plot.top).clip(-plot.height, 2 * plot.height)
        if mark.kind != "dots":
            between = _shares(min(60, 2 + 600 // x.shape[1]))
            x, y = (v[:, :-1, None] + (v[:, 1:] - v[:, :-1])[..., None] * between for v in (x, y))
        on = (x >= 0) & (x <= plot.width) & (y >= 0) & (y <= plot.height)
        cells = x[on].astype(int) // CELL + 1, y[on].astype(int) // CELL + 1
        ink[cells] += mark.opacity * mark.size * (0.4 if mark.role.dash else 0.7)
    return ink.cumsum(axis=0).cumsum(axis=1)


@lru_cache
def _shares(count: int) -> Array:
    return np.linspace(0, 1, count)


def _ink_under(totals: Array, centres: Array, half: Array) -> Array:
    last = np.array(totals.shape) - 1
    corners = np.array([centres - half, centres + half + CELL]) / CELL
    (x0, x1), (y0, y1) = corners.clip(0, last).astype(int).transpose(2, 0, 1)
    return totals[x1, y1] - totals[x0, y1] - totals[x1, y0] + totals[x0, y0]

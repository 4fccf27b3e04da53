"""An axis with fixed limits, and ticks that have room for their labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from helpers.numerics.checks import Array
from helpers.old.figures.style import scientific

LETTER, LINE = 0.092, 0.3  # the room in inches that a tick label needs, across and up


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    log: bool = False
    ticks: Sequence[float] | Mapping[Any, str] | None = None

    @classmethod
    def around(cls, label: str, values: ArrayLike, margin: float = 0.06) -> "Axis":
        low, high = float(np.asarray(values).min()), float(np.asarray(values).max())
        room = margin * (high - low) or max(1.0, abs(high) / 10)
        return cls(label, low - room, high + room)

    def place(self, values: ArrayLike) -> Array:
        """Where values fall on the page. On a log scale, 0 goes just below the end."""
        values = np.asarray(values, dtype=float)
        return np.log10(np.where(values == 0, self.low / 2, values)) if self.log else values

    def tick_labels(self, inches: float, upright: bool) -> dict[float, str]:
        """The densest round values that fit along this length."""
        if isinstance(self.ticks, Mapping):
            return dict(self.ticks)
        if self.ticks is not None:
            return _written(np.array(self.ticks, dtype=float))
        span = np.ptp(self.place([self.low, self.high]))
        for values in self._candidates():
            labels = _written(values[(values >= self.low) & (values <= self.high)], self.log)
            need = LINE if upright else LETTER * (max(map(len, labels.values()), default=0) + 2)
            if (np.diff(self.place(list(labels))) * inches / span >= need).all():
                break
        return labels

    def _candidates(self) -> list[Array]:
        if not self.log:
            locators = [
                MaxNLocator(count, steps=[1, 2, 5, 10], min_n_ticks=1) for count in (5, 3, 2, 1)
            ]
            return [np.array(locator.tick_values(self.low, self.high)) for locator in locators]
        powers = np.arange(np.floor(np.log10(self.low)), np.log10(self.high) + 1)
        sparse = [10 ** powers[powers % step == 0] for step in (1, 2, 4, 8, 50)]
        return [np.outer(10**powers, [1, 2, 5]).ravel(), *sparse]


def _written(values: Array, log: bool = False) -> dict[float, str]:
    """Each value with as few digits as tell it from its neighbours."""
    exact = len(values) < 2 or log
    tolerance = (
        1e-9 * np.abs(values) if exact else np.full(len(values), np.diff(values).min() / 100)
    )
    labels = {}
    for value, slack in zip(values.tolist(), tolerance, strict=True):
        digits = next(d for d in range(17) if abs(float(f"{value:.{d}e}") - value) <= slack)
        rounded = float(f"{value:.{digits}e}") if abs(value) > slack else 0
        if rounded == 0 or 1e-3 <= abs(rounded) < (1e4 if log else 1e6):
            labels[value] = np.format_float_positional(float(rounded), trim="-")
        else:
            labels[value] = scientific(rounded, digits, times="×").removeprefix("1×")
    return {value: label.replace("-", "−") for value, label in labels.items()}

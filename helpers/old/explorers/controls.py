"""What a reader can set, and the widget that sets it."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import ipywidgets as widgets

from helpers.numerics import checks
from helpers.numerics.data import TARGETS
from helpers.old.figures.style import power_of_ten

WHOLE_LABEL = {"description_width": "initial"}


@dataclass(frozen=True)
class Control:
    name: str
    value: Any

    def checked(self, value: Any) -> Any:
        raise NotImplementedError

    def widget(self) -> widgets.DOMWidget:
        raise NotImplementedError

    def show(self, widget: widgets.DOMWidget, value: Any) -> None:
        widget.value = value


@dataclass(frozen=True)
class Slider(Control):
    low: float
    high: float
    step: float = 1
    while_dragging: bool = True

    def checked(self, value: Any) -> float:
        if isinstance(value, Real) and not self.low <= float(value) <= self.high:
            raise ValueError(f"{self.name} must be from {self.low} to {self.high}, not {value}")
        check = checks.whole if isinstance(self.step, int) else checks.non_negative
        return check(self.name, value)

    def widget(self) -> widgets.DOMWidget:
        kind = widgets.IntSlider if isinstance(self.step, int) else widgets.FloatSlider
        span = {"min": self.low, "max": self.high, "step": self.step}
        return kind(self.value, **span, continuous_update=self.while_dragging, style=WHOLE_LABEL)


@dataclass(frozen=True)
class Steps(Control):
    """A slider over a list of values, each with its label."""

    labels: Mapping[Any, str]
    kind = widgets.SelectionSlider

    def checked(self, value: Any) -> Any:
        for option in self.labels:
            if option == value:
                return option
        options = ", ".join(repr(option) for option in self.labels)
        raise ValueError(f"{self.name} must be one of {options}, not {value!r}")

    def widget(self) -> widgets.DOMWidget:
        options = [(label, value) for value, label in self.labels.items()]
        return self.kind(options=options, value=self.value, style=WHOLE_LABEL)


class Choice(Steps):
    """A drop-down list. Unlike a slider, it may change the axes."""

    kind = widgets.Dropdown


class Target(Choice):
    """One of the course's targets by name, or the reader's own function."""

    def __init__(self, value: str = "cubic", visible: bool = False) -> None:
        super().__init__("target", value, named(*TARGETS))
        self.visible = visible

    def checked(self, value: Any) -> Any:
        return value if callable(value) else super().checked(value)

    def widget(self) -> widgets.DOMWidget:
        widget = super().widget()
        widget.layout.display = None if self.visible else "none"
        return widget

    def show(self, widget: widgets.DOMWidget, value: Any) -> None:
        if callable(value) and value is not widget.value:
            widget.options = [*widget.options[: len(TARGETS)], ("your own", value)]
        widget.value = value


def named(*values: Any) -> dict[Any, str]:
    return {value: str(value) for value in values}


def powers_of_ten(lowest: int, highest: int) -> dict[float, str]:
    return {float(f"1e{power}"): power_of_ten(power) for power in range(lowest, highest + 1)}

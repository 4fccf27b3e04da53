"""What every explorer shares: controls, drawing, the readout, presets and the saved picture.

An explorer states its `_controls`, its axes (`_layouts`), its numbers (`_compute`) and its marks
(`_draw`). The last three see the controls' values as `now.degree`, `now.noise` and so on.
"""

import gc
from base64 import b64encode
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from types import SimpleNamespace as State
from typing import Any

import ipywidgets as widgets
from threadpoolctl import ThreadpoolController

from helpers.numerics import checks
from helpers.old.explorers.controls import Choice, Control
from helpers.old.explorers.view import View, close_earlier_run, widget_bundle
from helpers.old.figures.canvas import PAGE_WIDTH, Canvas
from helpers.old.figures.panel import Layout, Panel

# Our matrices are small, and on a shared or busy machine extra threads only wait for each other.
_THREADS = ThreadpoolController()


class Explorer:
    """Opens at the named preset, if there is one, and then at any values given by name."""

    _question: str
    _controls: Sequence[Control]
    _presets: Mapping[str, Mapping[str, Any]] = {}

    def __init__(self, preset: str | None = None, *, seed: int = 0, **opening: Any) -> None:
        self._defaults = {control.name: control.value for control in self._controls}
        self._opening = self._defaults | self._checked(
            self._preset(preset) | opening | {"seed": seed}
        )
        self._values = dict(self._opening)
        self._canvas: Canvas | None = None
        self._laid_out_for: list | None = None
        self._remembered: dict[str, tuple] = {}
        self._problem: Exception | None = None
        self._setting = False
        self._inputs = {control.name: control.widget() for control in self._controls}
        for name, widget in self._inputs.items():
            widget.description = "K" if name == "k" else name.replace("_", " ")
            widget.observe(lambda change, name=name: self._moved(name, change.new), "value")
        actions = {"Reset": self.reset, "New sample": self.new_sample}
        moments = {name: lambda name=name: self.set(name) for name in self._presets}
        self._view = View(self._question, list(self._inputs.values()), actions, moments)
        close_earlier_run(self)
        self.reset()

    def _layouts(self, now: State) -> Sequence[Layout]:
        raise NotImplementedError

    def _compute(self, now: State) -> Any:
        raise NotImplementedError

    def _draw(self, now: State, result: Any, *panels: Panel) -> str:
        """Put the marks on the panels, and return the readout, with **stars** around bold."""
        raise NotImplementedError

    @property
    def widget(self) -> widgets.Widget:
        return self._view.box

    @property
    def values(self) -> dict[str, Any]:
        return dict(self._values)

    @property
    def presets(self) -> list[str]:
        return list(self._presets)

    @property
    def readout(self) -> str:
        return self._words.replace("**", "")

    def set(self, preset: str | None = None, **values: Any) -> None:
        """Go to a preset, or move some controls, and draw once."""
        self._values |= self._checked(self._preset(preset) | values)
        self._setting = True
        try:
            for control in self._controls:
                control.show(self._inputs[control.name], self._values[control.name])
        finally:
            self._setting = False
        self._refresh()

    def reset(self) -> None:
        self.set(**self._opening)

    def new_sample(self) -> None:
        self.set(seed=self._values["seed"] + 1)

    def save(self, path: str | PathLike) -> None:
        """Write the current picture to a .png, .svg or .pdf file."""
        if Path(path).suffix.lower() not in {".png", ".svg", ".pdf"}:
            raise ValueError(f"path must end in .png, .svg or .pdf, not {str(path)!r}")
        if self._canvas is None or self._problem:
            raise ValueError(f"there is no picture to save: {self._problem or 'it was closed'}")
        self._canvas.figure.savefig(path, dpi="figure", facecolor="white")

    def close(self) -> None:
        self._view.close()
        self._remembered = {}
        self._drop_canvas()

    def _drop_canvas(self) -> None:
        if self._canvas is not None:
            self._canvas = None
            gc.collect()  # a figure refers to itself, so its pixels would otherwise linger

    def _remember(self, function: Any, *arguments: Any) -> Any:
        """function(*arguments), computed again only when the arguments change."""
        known = self._remembered.get(function.__name__)
        if known is None or known[0] != arguments:
            known = self._remembered[function.__name__] = arguments, function(*arguments)
        return known[1]

    def _preset(self, name: str | None) -> dict[str, Any]:
        if name is None:
            return {}
        if name not in self._presets:
            raise ValueError(f"preset must be one of {self.presets}, not {name!r}")
        return self._defaults | {"seed": 0} | dict(self._presets[name])

    def _checked(self, values: dict[str, Any]) -> dict[str, Any]:
        rules = {control.name: control.checked for control in self._controls}
        rules["seed"] = lambda value: checks.whole("seed", value)
        for name in values.keys() - rules.keys():
            raise ValueError(f"{name} is not a setting here; the settings are {', '.join(rules)}")
        return {name: rules[name](value) for name, value in values.items()}

    def _moved(self, name: str, value: Any) -> None:
        if not self._setting:
            self._values[name] = value
            self._refresh()

    def _refresh(self) -> None:
        now = State(**self._values)
        choices = [self._values[c.name] for c in self._controls if isinstance(c, Choice)]
        try:
            with _THREADS.limit(limits=1):
                result = self._compute(now)
            if self._canvas is None or choices != self._laid_out_for:
                self._drop_canvas()
                self._canvas, self._laid_out_for = Canvas(self._layouts(now)), choices
            self._canvas.clear()
            self._words, self._problem = self._draw(now, result, *self._canvas.panels), None
            picture = self._canvas.png()
        except Exception as problem:  # Jupyter would send it to a log that nobody has open
            cause = problem if isinstance(problem, ValueError) else repr(problem)
            self._words, self._problem, picture = f"**No picture:** {cause}.", problem, b""
        self._view.show(picture, self._words)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict, dict]:
        """The live widget, with the picture and its words for viewers that have no kernel."""
        data = widget_bundle(self.widget) | {"text/plain": f"{self._question}\n{self.readout}"}
        if self._view.picture.value:
            data["image/png"] = b64encode(self._view.picture.value).decode()
        return data, {"image/png": {"width": PAGE_WIDTH}}

"""An explorer's picture, drawn the usual ways. The peers share its computation and its caches."""

from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt
from helpers.figures.arrange import lay_out
from helpers.figures.canvas import DPI, INCHES
from helpers.figures.panel import Panel
from IPython import get_ipython
from matplotlib.figure import Figure

from helpers.explorers.frame import Explorer, State


def slider(explorer: Explorer, name: str) -> Any:
    control = next(control for control in explorer._controls if control.name == name)
    return control.widget()


def paint(explorer: Explorer, panels: list[Panel], now: State) -> None:
    for panel in panels:
        panel.clear()
    explorer._draw(now, explorer._compute(now), *panels)
    for panel in panels:
        panel.finish()


def new_figure(explorer: Explorer, now: State, dpi: int = DPI) -> tuple[Figure, list[Panel]]:
    figure = plt.figure(figsize=INCHES, dpi=dpi)
    panels = lay_out(figure, explorer._layouts(now))
    paint(explorer, panels, now)
    return figure, panels


def with_interact(explorer: Explorer, name: str) -> widgets.interactive:
    shell = get_ipython()
    shell.run_line_magic("matplotlib", "inline")
    # By default each figure is drawn twice, to crop it. That would flatter us, and change its size.
    shell.run_line_magic("config", "InlineBackend.print_figure_kwargs = {'bbox_inches': None}")

    def show(value: Any) -> None:
        new_figure(explorer, State(**explorer.values | {name: value}))
        plt.show()

    return widgets.interactive(show, value=slider(explorer, name))


def with_ipympl(explorer: Explorer, name: str) -> widgets.VBox:
    get_ipython().run_line_magic("matplotlib", "widget")
    with plt.ioff():  # ipympl doubles the resolution itself on a high-density screen
        figure, panels = new_figure(explorer, State(**explorer.values), DPI // 2)

    def show(change: Any) -> None:
        paint(explorer, panels, State(**explorer.values | {name: change.new}))
        figure.canvas.draw_idle()

    control = slider(explorer, name)
    control.observe(show, "value")
    return widgets.VBox([control, figure.canvas])

"""Panels side by side, with margins in inches and the legends above the axes."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from helpers.old.figures.axis import LETTER
from helpers.old.figures.panel import Layout, Panel
from helpers.old.figures.style import FONT_SIZE, INK, Role

LEFT, BOTTOM, TOP, TEXT_ROW, KEY_WIDTH = 0.8, 0.7, 0.29, 0.2, 1.45


def lay_out(
    figure: Figure, layouts: Sequence[Layout], shared_keys: Sequence[Role] = ()
) -> list[Panel]:
    width, height = figure.get_size_inches()
    column = width / len(layouts)
    rows = [ceil(len(layout.keys) / max(column // KEY_WIDTH, 1)) for layout in layouts]
    titled = any(layout.title for layout in layouts)
    top = height - TOP - TEXT_ROW * (max(rows) + titled + 1.3 * bool(shared_keys))
    panels = []
    for i, (layout, row_count) in enumerate(zip(layouts, rows, strict=True)):
        letters = max(
            map(len, layout.y.tick_labels(top - BOTTOM, upright=True).values()), default=0
        )
        margin = LEFT + LETTER * max(letters - 4, 0)
        left, across = i * column + margin, column - margin - layout.right_margin
        box = np.divide([left, BOTTOM, across, top - BOTTOM], [width, height] * 2)
        panels.append(Panel(figure.add_axes(tuple(box)), layout))
        _legend(figure, layout.keys, row_count, left + 0.46 * across, top + 0.23)
    _legend(figure, shared_keys, 1, (width + LEFT) / 2, height - 0.25)
    return panels


def _legend(figure: Figure, keys: Sequence[Role], rows: int, middle: float, bottom: float) -> None:
    if keys:
        figure.legend(
            [Line2D([], [], **key.style()) for key in keys],
            [key.label for key in keys],
            loc="lower center",
            bbox_to_anchor=tuple([middle, bottom] / figure.get_size_inches()),
            ncols=ceil(len(keys) / rows),
            fontsize=FONT_SIZE - 1,
            labelcolor=INK,
            frameon=False,
            borderaxespad=0,
            borderpad=0,
            labelspacing=0.2,
            columnspacing=1,
            handlelength=1.7,
            handletextpad=0.4,
        )

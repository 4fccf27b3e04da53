"""One pair of fixed axes, and the few marks that every picture in the course is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch, Polygon
from matplotlib.transforms import Affine2D, ScaledTranslation
from numpy.typing import ArrayLike

from helpers.numerics.checks import Array
from helpers.old.figures.axis import Axis
from helpers.old.figures.lettering import lettering
from helpers.old.figures.style import FONT_SIZE, GREY, INK, PALE, Role, number

STAR = {"marker": "*", "markersize": 12, "markeredgewidth": 0}


@dataclass(frozen=True)
class Layout:
    x: Axis
    y: Axis
    keys: Sequence[Role] = ()
    title: str = ""
    right_margin: float = 0.2


class Panel:
    def __init__(self, axes: Axes, layout: Layout) -> None:
        self.axes, self.x, self.y = axes, layout.x, layout.y
        self.marks: list[Artist] = []
        self._lines: dict[tuple, list[Line2D]] = {}
        self._off_scale: dict[int, tuple[float, float, float, Role]] = {}
        axes.set_facecolor("white")
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(GREY)
        axes.spines["bottom"].set_position(("outward", 14))  # a clear strip for off-scale labels
        inches = np.divide(axes.bbox.size, axes.figure.dpi)
        for axis, drawn, length in zip(
            (self.x, self.y), (axes.xaxis, axes.yaxis), inches, strict=True
        ):
            labels = axis.tick_labels(length, upright=drawn is axes.yaxis)
            drawn.set_ticks(axis.place(list(labels)), list(labels.values()))
            drawn.set_label_text(axis.label, size=FONT_SIZE, color=INK, parse_math=False)
        axes.set(
            xlim=self.x.place([self.x.low, self.x.high]),
            ylim=self.y.place([self.y.low, self.y.high]),
        )
        axes.tick_params(labelsize=FONT_SIZE - 1, color=GREY, labelcolor=INK)
        axes.grid(axis="y", color=PALE)
        axes.set_axisbelow(True)
        if layout.title:
            axes.set_title(layout.title, size=FONT_SIZE, weight="bold", color=INK, pad=20)

    def line(self, x: ArrayLike, y: ArrayLike, role: Role, marker: bool = True) -> None:
        self._plot(x, y, role.style(marker=marker, size=4))
        self._notice(x, y, role)

    def points(self, x: ArrayLike, y: ArrayLike, role: Role, size: float = 5, **more: Any) -> None:
        self._plot(x, y, role.style(line=False, size=size) | more)
        self._notice(x, y, role)

    def current(self, x: float, y: float, role: Role) -> None:
        """A large marker for the value that the readout is about."""
        self._plot([x], [y], role.style(line=False, size=9) | ({} if role.marker else STAR))
        self._notice([x], [y], role, priority=np.inf)

    def bundle(self, x: ArrayLike, rows: Array, role: Role, **more: Any) -> None:
        """One curve for each row, joined into a single path because that draws far faster."""
        gap = np.full((len(rows), 1), np.nan)
        xs, ys = np.hstack([np.broadcast_to(x, rows.shape), gap]), np.hstack([rows, gap])
        self._plot(xs.ravel(), ys.ravel(), role.style(marker=False) | more)
        self._notice(xs.ravel(), ys.ravel(), role)

    def whiskers(
        self, x: ArrayLike, low: ArrayLike, high: ArrayLike, role: Role, **more: Any
    ) -> None:
        self.bundle(np.asarray(x)[:, None], np.column_stack([low, high]), role, **more)

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, role: Role) -> None:
        x, low, high = np.broadcast_arrays(x, low, high)
        outline = self._placed(np.append(x, x[::-1]), np.append(low, high[::-1]))
        self._add(Polygon(np.column_stack(outline), fc=role.colour, alpha=0.17, lw=0, zorder=1))

    def level(self, y: float, role: Role) -> None:
        self._plot([self.x.low, self.x.high], [y, y], role.style(marker=False))

    def cursor(self, x: float, dash: str = "-") -> None:
        style = {"color": GREY, "linewidth": 1, "linestyle": dash, "zorder": 1.5}
        self._plot([x, x], [self.y.low, self.y.high], style)

    def shade(self, left: float, right: float) -> None:
        self.band([left, right], self.y.low, self.y.high, Role("", GREY))

    def text(
        self, x: float, y: float, words: str, colour: str = INK, anchor: tuple = (0, 0.5)
    ) -> None:
        to_pixels = Affine2D().scale(1 / 72) + self.axes.figure.dpi_scale_trans
        place = float(self.x.place(x)), float(self.y.place(y))
        at = ScaledTranslation(*place, self.axes.transData)  # type: ignore[arg-type]
        label = PathPatch(lettering(words, anchor), fc=colour, lw=0, zorder=5, label=words)
        label.set_transform(to_pixels + at)
        label.set_snap(False)
        label.set_clip_on(False)
        self._add(label)

    def finish(self) -> list[Artist]:
        """Give each edge an arrow with the size of what lies beyond it."""
        for side, (_, x, y, role) in self._off_scale.items():
            edge = self.y.high if side > 0 else self.y.low
            arrow = {"marker": "^" if side > 0 else "v", "markersize": 8, "color": role.colour}
            self._plot([x], [edge], arrow | {"clip_on": False, "zorder": 4})
            on_right = self.x.place(x) > self.x.place([self.x.low, self.x.high]).mean()
            self.text(x, edge, f"  {number(y)}  ", anchor=(int(on_right), 0.5 - 0.9 * side))
        self._off_scale = {}
        return sorted(self.marks, key=Artist.get_zorder)

    def clear(self) -> None:
        for mark in self.marks:
            if isinstance(mark, Line2D):
                mark.set_visible(False)
            else:
                mark.remove()
        self.marks, self._off_scale = [], {}

    def _placed(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        low, high = self.y.place([self.y.low, self.y.high])
        far = 30 * (high - low)  # the renderer slows, then fails, on points far off the page
        return self.x.place(x), np.clip(self.y.place(y), low - far, high + far)

    def _plot(self, x: ArrayLike, y: ArrayLike, style: dict) -> None:
        # Making a line costs as much as drawing it, so cleared ones are used again.
        alike = self._lines.setdefault(tuple(style.items()), [])
        line = next((line for line in alike if not line.get_visible()), None)
        if line is None:
            alike.append(line := Line2D([], [], **style))
            self.axes.add_artist(line)
        line.set_data(*self._placed(x, y))
        line.set_visible(True)
        line.set_zorder(style.get("zorder", 2) + len(self.marks) / 1000)  # the latest on top
        self.marks.append(line)

    def _add(self, mark: Artist) -> None:
        self.marks.append(self.axes.add_artist(mark))

    def _notice(self, x: ArrayLike, y: ArrayLike, role: Role, priority: float = 0) -> None:
        x, y = np.asarray(x), np.asarray(y)
        for side, edge in ((1, self.y.high), (-1, self.y.low)):
            beyond = side * (y - edge)
            if (beyond > 0).any():
                worst = np.nanargmax(beyond)
                rank = priority + beyond[worst]
                if rank > self._off_scale.get(side, (0,))[0]:
                    self._off_scale[side] = (rank, x[worst], y[worst], role)

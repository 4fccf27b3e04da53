"""A figure that turns into a PNG quickly: the axes are drawn once, and only the marks again."""

from collections.abc import Sequence
from io import BytesIO
from itertools import combinations

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

from helpers.numerics.checks import Array
from helpers.old.figures import style
from helpers.old.figures.arrange import lay_out
from helpers.old.figures.panel import Layout

INCHES = (9.0, 3.7)
DPI = 200  # two pixels for each one on the page, which is what a high-density screen shows
PAGE_WIDTH = 900


def _colours() -> bytes:
    """Each course colour, its tints, and its blends with the others: 256 colours suffice."""
    names = (style.INK, style.BLUE, style.VERMILION, style.PURPLE, style.GREEN, style.AMBER)
    hues, white = [np.array(to_rgb(name)) for name in names], np.ones(3)
    tints = [np.linspace(hue, white, 24, endpoint=False) for hue in hues]
    blends = [np.linspace(a, b, 5)[1:-1] for a, b in combinations(hues, 2)]
    washes = [
        white + share * (a + b - 2 * white)
        for a, b in combinations(hues, 2)
        for share in (0.08, 0.16, 0.25, 0.36)
    ]
    colours = np.vstack([white, *tints, *blends, *washes])
    return np.round(255 * colours).astype(np.uint8).tobytes()


COLOURS = _colours()
PALETTE = Image.new("P", (1, 1))
PALETTE.putpalette(COLOURS)


def palette_numbers(pixels: Array) -> Array:
    row = Image.frombytes("RGB", (len(pixels), 1), pixels.tobytes(), "raw", "RGBX")
    return np.asarray(row.quantize(palette=PALETTE, dither=Image.Dither.NONE))[0]


class Canvas:
    def __init__(self, layouts: Sequence[Layout], shared_keys: Sequence[style.Role] = ()) -> None:
        self.figure = Figure(figsize=INCHES, dpi=DPI, facecolor="white")
        self.figure.set_layout_engine("none")
        self.panels = lay_out(self.figure, layouts, shared_keys)
        self._agg = FigureCanvasAgg(self.figure)
        self._agg.draw()
        self._background = self._pixels().copy()
        self._background_numbers = palette_numbers(self._background)

    def clear(self) -> None:
        for panel in self.panels:
            panel.clear()

    def png(self) -> bytes:
        pixels = self._pixels()
        pixels[:] = self._background
        for panel in self.panels:
            for mark in panel.finish():
                panel.axes.draw_artist(mark)
        # A palette makes compression, the slowest step, four times less work,
        # and only the pixels that the marks touched need looking up in it.
        numbers, touched = (
            self._background_numbers.copy(),
            np.flatnonzero(pixels != self._background),
        )
        if touched.size:
            numbers[touched] = palette_numbers(pixels[touched])
        image, file = Image.frombytes("P", self._agg.get_width_height(), numbers.data), BytesIO()
        image.putpalette(COLOURS)
        image.save(file, "png", compress_level=1)
        return file.getvalue()

    def _pixels(self) -> Array:
        return np.asarray(self._agg.buffer_rgba()).view(np.uint32).ravel()

"""Short labels as outlines of letters. Matplotlib's own text costs ten times as much to draw."""

from functools import cache

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path

from helpers.old.figures.style import FONT_SIZE

FONT = FontProperties(family="DejaVu Sans", size=FONT_SIZE - 1)
CAP_HEIGHT = 0.73 * FONT.get_size_in_points()


@cache
def _letter(character: str) -> tuple[Path, float]:
    def width(text: str) -> float:
        return text_to_path.get_text_width_height_descent(text, FONT, ismath=False)[0]

    blank = character.isspace()
    outline = Path(np.empty((0, 2))) if blank else TextPath((0, 0), character, prop=FONT)
    return outline, width(f"0{character}0") - width("00")


def lettering(words: str, anchor: tuple[float, float]) -> Path:
    """The words in points. `anchor` is the origin, in fractions of their width and height."""
    outlines, widths = zip(*map(_letter, words), strict=True)
    starts = np.cumsum([0, *widths])
    origin = np.multiply(anchor, [starts[-1], CAP_HEIGHT])
    vertices = [o.vertices + [start, 0] for o, start in zip(outlines, starts, strict=False)]
    codes = [outline.codes for outline in outlines if outline.codes is not None]
    return Path(np.vstack(vertices) - origin, np.concatenate(codes))

"""The lessons' still pictures. End a notebook cell with one to show it."""

from helpers.figures.pixels import digits
from helpers.figures.still import beside, curves, fits, misses

__all__ = ["beside", "curves", "digits", "fits", "misses"]

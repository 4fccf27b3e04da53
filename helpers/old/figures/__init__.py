"""The lessons' still pictures. End a notebook cell with one to show it."""

from helpers.old.figures.still import curves, fits, misses

__all__ = ["curves", "fits", "misses"]

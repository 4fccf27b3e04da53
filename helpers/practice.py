"""Where handouts and practice copies find `Homework`. The checks are in `assignments`."""

from assignments import Homework

__all__ = ["Homework"]

"""The homework: a folder for each assignment, with its master notebook beside its `checks.py`.

The names in `__all__` are what a `checks.py` may use, and docs/checks.md describes them. Terms
keep their own copies of their checks, so what these accept and refuse must never change.
"""

from assignments.comparing import close, expect, expect_labels, number, numbers, parts
from assignments.homework import Homework
from assignments.samples import random_target, spread_inputs
from assignments.verdict import Case, Mistake, call, instant

__all__ = [
    "Case",
    "Homework",
    "Mistake",
    "call",
    "close",
    "expect",
    "expect_labels",
    "instant",
    "number",
    "numbers",
    "parts",
    "random_target",
    "spread_inputs",
]

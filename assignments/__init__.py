"""The homework: a folder for each assignment, with its master notebook beside its `checks.py`.

The names in `__all__` are what a `checks.py` may use, and docs/checks.md describes them. Terms
keep their own copies of their checks, so what these accept and refuse must never change.
"""

from assignments.chance import expect_on_average, success_rate
from assignments.comparing import (
    close,
    expect,
    expect_estimate,
    expect_labels,
    number,
    numbers,
    parts,
)
from assignments.degree_rules import expect_degree_rule, true_errors_by_degree
from assignments.homework import Homework
from assignments.samples import random_target, spread_inputs
from assignments.trials import Trials
from assignments.verdict import Case, Mistake, call, instant

__all__ = [
    "Case",
    "Homework",
    "Mistake",
    "Trials",
    "call",
    "close",
    "expect",
    "expect_degree_rule",
    "expect_estimate",
    "expect_labels",
    "expect_on_average",
    "instant",
    "number",
    "numbers",
    "parts",
    "random_target",
    "spread_inputs",
    "success_rate",
    "true_errors_by_degree",
]

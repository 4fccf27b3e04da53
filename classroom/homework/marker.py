"""What runs in the kernel beside a student's code: their data, and the hidden checks."""

import json
import os
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

from assignments import Homework
from assignments.loading import Checks

BRIEF = "marking.json"


class _Quiet(Homework):
    def check(self, question: str, answer: Any) -> None:
        """A student's own calls would only repeat the hidden check, on the same clock."""


@cache
def _brief() -> dict[str, Any]:
    path = Path(BRIEF)
    brief = json.loads(path.read_bytes())
    path.unlink()
    return brief


def load() -> Homework:
    from IPython import get_ipython

    if shell := get_ipython():
        shell.ask_exit = lambda: None  # a stray exit() should not cost the questions after it
    brief = _brief()
    return _Quiet(
        Checks(brief["checks"]), brief["data"], brief["key"] if brief["unlocked"] else None
    )


def mark(question: str, namespace: dict[str, Any]) -> float:
    """Print the verdict. nbgrader takes the value of the cell as its marks."""
    brief = _brief()
    homework = Homework(Checks(brief["checks"]), brief["data"], brief["key"])
    if question not in namespace:
        print(f"✗ `{question}` was never defined: its cell is missing, or did not finish.")
        return 0.0
    with (
        open(os.devnull, "w", encoding="utf-8") as void,
        redirect_stdout(void),
        redirect_stderr(void),
    ):
        verdict = homework.judge(question, namespace[question], brief["seed"])
    print(verdict.message)
    return float(verdict.credit * brief["points"][question])

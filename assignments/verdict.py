"""What the checks share: run a learner's answer, compare it, and say what went wrong."""

import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.numerics import checks
from helpers.numerics.checks import Array

Numbers = dict[str, Any]


class Mistake(Exception):
    def __init__(self, message: str, credit: float = 0.0) -> None:
        super().__init__(message)
        self.credit = credit


class Sealed(Exception):
    """A check needs the key, and a handout has none."""


@dataclass(frozen=True)
class Case:
    """One learner's numbers, the truth behind them, and a source of test inputs."""

    data: Numbers
    key: Numbers | None
    rng: np.random.Generator

    def secret(self, name: str) -> Any:
        if self.key is None:
            raise Sealed
        return self.key[name]


@dataclass(frozen=True)
class Verdict:
    credit: float  # the share of the question's marks
    message: str


Check = Callable[[Any, Case], str | None]  # raises a Mistake, or may return a remark


def judge(check: Check, answer: Any, case: Case) -> Verdict:
    if answer is ...:
        return Verdict(0, "○ Not answered yet.")
    try:
        with warnings.catch_warnings(action="ignore"):
            return Verdict(1, f"✓ Correct. {check(answer, case) or ''}".strip())
    except NotImplementedError:
        return Verdict(0, "○ Not answered yet: this function, or one that it calls, is unwritten.")
    except Sealed:
        return Verdict(0, "● Your answer has the right form. It is marked after you hand in.")
    except Mistake as mistake:
        return Verdict(mistake.credit, f"✗ {mistake}")


def call(function: Any, *arguments: Any) -> Any:
    """Call a learner's function on copies, so that it may change them."""
    if not callable(function):
        raise Mistake(f"This answer should be a function, not {type(function).__name__}.")
    try:
        result = function(*deepcopy(arguments))
    except NotImplementedError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)[1:2]
        where = "".join(f" at `{frame.line}`" for frame in frames if frame.line)
        raise Mistake(f"Your function raised {type(error).__name__}{where}: {error}") from None
    if result is None:
        raise Mistake("Your function returned None. Is a `return` missing?")
    return result


def numbers(value: Any, name: str = "Your answer") -> Array:
    try:
        return checks.finite(name, value)
    except (ValueError, OverflowError) as error:
        raise Mistake(f"{error}.") from None


def number(value: Any, name: str = "Your answer") -> float:
    array = numbers(value, name)
    if array.size != 1:
        raise Mistake(f"{name} should be one number, but has shape {array.shape}.")
    return array.item()


def parts(result: Any, *names: str) -> list[Any]:
    if not (isinstance(result, tuple | list) or np.ndim(result)) or len(result) != len(names):
        raise Mistake(f"Return {len(names)} things, in this order: {', '.join(names)}.")
    return list(result)


def close(got: ArrayLike, wanted: ArrayLike, tolerance: float = 1e-4) -> bool:
    return np.shape(got) == np.shape(wanted) and np.allclose(got, wanted, tolerance, atol=1e-7)


def expect(
    got: Any,
    right: ArrayLike,
    mistakes: Mapping[str, ArrayLike],
    name: str = "Your result",
    tolerance: float = 1e-4,
) -> None:
    """Accept the right value. Name a known wrong one, and describe any other."""
    got = numbers(got, name) if np.ndim(right) else number(got, name)
    if close(got, right, tolerance):
        return
    for message, wrong in mistakes.items():
        if close(got, wrong, tolerance):
            raise Mistake(message)
    if np.shape(got) != np.shape(right):
        raise Mistake(f"{name} has shape {np.shape(got)}, but should have {np.shape(right)}.")
    first = np.argmin(np.isclose(got, right, tolerance, atol=1e-7))
    place = f" at index {[int(i) for i in np.unravel_index(first, np.shape(got))]}"
    raise Mistake(
        f"{name}{place if np.ndim(got) else ''} is {np.ravel(got)[first]:.5g}, "
        f"but should be {np.ravel(right)[first]:.5g}."
    )


def expect_labels(answer: Any, case: Case, name: str, reasons: dict[str, str], count: int) -> None:
    """Compare one label for each team. Each wrong label costs half of the marks."""
    allowed = ", ".join(f'"{label}"' for label in reasons)
    if not isinstance(answer, Sequence | np.ndarray) or np.size(np.array(answer, object)) != count:
        raise Mistake(f"Give a list of {count} labels, one for each team, from: {allowed}.")
    labels = [" ".join(str(label).lower().split()) for label in answer]
    for label in labels:
        if label not in reasons:
            raise Mistake(f'"{label}" is not one of {allowed}.')
    wrong = [
        f'Team {team} is not "{label}": {reasons[right]}.'
        for team, label, right in zip("ABCDEF", labels, case.secret(name), strict=False)
        if label != right
    ]
    if wrong:
        raise Mistake("\n  ".join(wrong), credit=max(0, 1 - len(wrong) / 2))

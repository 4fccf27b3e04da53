"""Read a learner's result as numbers or labels, compare it, and say what went wrong."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from assignments.verdict import Case, Mistake

NEGLIGIBLE = 1e-7


def numbers(value: Any, name: str = "Your answer") -> np.ndarray:
    """The value as an array of finite real numbers."""
    if value is None:
        raise Mistake(f"{name} is None. Did it come from `print`, or a function with no `return`?")
    if callable(value):
        raise Mistake(f"{name} is a function. Call it, with brackets, to get its value.")
    try:
        given = np.asarray(value)
    except (ValueError, TypeError):
        raise Mistake(f"{name} has parts of different lengths. It should be one array.") from None
    if given.dtype == object and any(entry is None for entry in given.flat):
        raise Mistake(f"{name} holds None where a number should be. Is a `return` missing?")
    try:
        if given.dtype.kind in "cmM" or np.ma.is_masked(value):
            raise TypeError
        array = given.astype(float)
    except (TypeError, ValueError, OverflowError):
        raise Mistake(f"{name} should be made of real numbers, but is {value!r:.60}.") from None
    if np.isnan(array).any():
        raise Mistake(
            f"{name} {'holds' if array.ndim else 'is'} NaN, which means “not a number”. "
            "Look for 0 / 0, the root of a negative number, or the mean of an empty array."
        )
    if np.isinf(array).any():
        verb = "holds infinity" if array.ndim else "is infinite"
        raise Mistake(f"{name} {verb}. Look for a division by zero, or an overflow.")
    return array


def number(value: Any, name: str = "Your answer") -> float:
    """The value as one finite real number."""
    array = numbers(value, name)
    if array.size != 1:
        raise Mistake(f"{name} should be one number, but has shape {array.shape}.")
    return array.item()


def parts(result: Any, *names: str) -> list[Any]:
    """The things that a function returned together, one for each name."""
    if not (isinstance(result, tuple | list) or np.ndim(result)) or len(result) != len(names):
        raise Mistake(f"Return {len(names)} things, in this order: {', '.join(names)}.")
    return list(result)


def close(got: ArrayLike, wanted: ArrayLike, tolerance: float = 1e-4) -> bool:
    """Whether the shapes agree, and every entry is within this share of the wanted one."""
    return np.shape(got) == np.shape(wanted) and np.allclose(got, wanted, tolerance, NEGLIGIBLE)


def expect(
    got: Any,
    right: ArrayLike,
    mistakes: Mapping[str, ArrayLike] | None = None,
    name: str = "Your result",
    tolerance: float = 1e-4,
) -> None:
    """Accept the right value. Name a known wrong one, and describe any other."""
    got = numbers(got, name) if np.ndim(right) else number(got, name)
    if close(got, right, tolerance):
        return
    for message, wrong in (mistakes or {}).items():
        if close(got, wrong, tolerance):
            raise Mistake(message)
    same_shape = np.shape(got) == np.shape(right)
    agree = same_shape and np.isclose(got, right, tolerance, NEGLIGIBLE)
    raise Mistake(difference(name, got, right, agree))


def expect_estimate(
    got: Any, truth: float, mistakes: Mapping[str, float], tolerance: float, advice: str = ""
) -> None:
    """Accept a number near the truth. Name a wrong one only if this is a rounding of it."""
    got = number(got)
    if close(got, truth, tolerance):
        return
    for message, wrong in sorted(mistakes.items(), key=lambda each: abs(each[1] - got)):
        if close(got, wrong, 0.005) or got == float(f"{wrong:.2g}"):
            raise Mistake(message)
    side = "high" if got > truth else "low"
    raise Mistake(f"{got:.3g} is more than {tolerance:.0%} too {side}. {advice}".strip())


def difference(name: str, got: ArrayLike, right: ArrayLike, agree: ArrayLike) -> str:
    """Describe the first entry that does not agree, with enough digits to show that."""
    if np.shape(got) != np.shape(right):
        found, wanted = (
            f"an array of shape {np.shape(each)}" if np.ndim(each) else "one number"
            for each in (got, right)
        )
        return f"{name} is {found}, but should be {wanted}."
    first = np.argmin(agree)
    if np.ndim(got):
        name += f" at index {[int(i) for i in np.unravel_index(first, np.shape(got))]}"
    for digits in range(4, 18):
        found, wanted = (f"{np.ravel(each)[first]:.{digits}g}" for each in (got, right))
        if found != wanted:
            break
    return f"{name} is {found}, but should be {wanted}."


def expect_labels(
    answer: Any, case: Case, name: str, reasons: Mapping[str, str], count: int, item: str = "team"
) -> None:
    """Compare labels for items A, B, C… with the key's. Each wrong one costs half of the marks."""
    allowed = ", ".join(f'"{label}"' for label in reasons)
    if not isinstance(answer, Sequence | np.ndarray) or np.size(np.array(answer, object)) != count:
        raise Mistake(f"Give a list of {count} labels, one for each {item}, from: {allowed}.")
    spellings = {_plain(label): label for label in reasons}
    for label in answer:
        if _plain(label) not in spellings:
            raise Mistake(f'"{label}" is not one of {allowed}.')
    labels = [spellings[_plain(label)] for label in answer]
    wrong = [
        f'{item.capitalize()} {letter} is not "{label}": {reasons[right]}.'
        for letter, label, right in zip(ascii_uppercase, labels, case.secret(name), strict=False)
        if label != right
    ]
    if wrong:
        raise Mistake("\n  ".join(wrong), credit=max(0, 1 - len(wrong) / 2))


def _plain(label: object) -> str:
    return " ".join(str(label).lower().split())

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
    if np.shape(got) != np.shape(right):
        shape = f"has shape {np.shape(got)}" if np.ndim(got) else "is one number"
        raise Mistake(f"{name} {shape}, but should have shape {np.shape(right)}.")
    first = np.argmin(np.isclose(got, right, tolerance, NEGLIGIBLE))
    index = [int(i) for i in np.unravel_index(first, np.shape(got))]
    found, wanted = np.ravel(got)[first], np.ravel(right)[first]
    digits = next((n for n in range(4, 17) if f"{found:.{n}g}" != f"{wanted:.{n}g}"), 17)
    raise Mistake(
        f"{name}{f' at index {index}' if index else ''} is {found:.{digits}g}, "
        f"but should be {wanted:.{digits}g}."
    )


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

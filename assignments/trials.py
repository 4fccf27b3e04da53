"""Try a learner's function on several examples, and find the wrong function that it agrees with."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from assignments.comparing import difference, numbers, parts
from assignments.verdict import Mistake, call

MOST_SHOWN = 12  # entries of an array that a message writes out


class Trials:
    """What a function returns for each example. Name the results if it returns several."""

    def __init__(self, function: Any, examples: Iterable[Sequence], *names: str) -> None:
        self._function, self._examples, self._names = function, list(examples), names
        if not self._examples:
            raise ValueError("Trials needs at least one example")
        self._results = []
        for example in self._examples:
            try:
                result = call(function, *example)
                if isinstance(result, Iterator):  # such as `zip(*pairs)`
                    result = call(partial(list, result))
                self._results.append(parts(result, *names) if names else result)
            except Mistake as mistake:
                raise self._on(example, str(mistake)) from None

    def expect(
        self,
        solution: Callable[..., ArrayLike],
        mistakes: Callable[..., Mapping[str, ArrayLike]] | None = None,
        part: str | None = None,
        tolerance: float = 1e-4,
        advice: str = "",
    ) -> None:
        """Accept what `solution` returns. `mistakes` returns wrong results by their messages."""
        name, results = f"Your {part or 'result'}", []
        for example, result in zip(self._examples, self._results, strict=True):
            try:
                results.append(numbers(result[self._names.index(part)] if part else result, name))
            except Mistake as mistake:
                raise self._on(example, str(mistake)) from None
        for example, got in zip(self._examples, results, strict=True):
            right = np.asarray(solution(*deepcopy(example)), float)
            agree = _agree(got, right, tolerance)
            if not agree.all():
                if mistakes and (named := self._explanation(mistakes, results, tolerance)):
                    raise Mistake(named)
                found = got.reshape(()) if got.size == 1 and not right.ndim else got
                is_column = right.ndim == 1 and got.shape == (len(right), 1)
                remedy = "Flatten it with `.ravel()`." if is_column else advice
                message = f"{difference(name, found, right, agree)} {remedy}"
                raise self._on(example, message.strip())

    def _explanation(self, mistakes: Callable, results: list, tolerance: float) -> str | None:
        """A mistake is named only if it explains every result, and not one by coincidence."""
        tables = [mistakes(*deepcopy(example)) for example in self._examples]
        for message in tables[0]:
            if all(
                _agree(got, np.asarray(table.get(message, np.nan), float), tolerance).all()
                for got, table in zip(results, tables, strict=True)
            ):
                return message
        return None

    def _on(self, example: Sequence, message: str) -> Mistake:
        if not callable(self._function):
            return Mistake(message)
        try:
            names = list(inspect.signature(self._function).bind(*example).arguments)
        except (TypeError, ValueError):
            names = []
        labels = [f"{name}=" for name in names] if len(names) == len(example) else []
        shown = [(labels[i] if labels else "") + _shown(each) for i, each in enumerate(example)]
        return Mistake(f"{message}\n  The call had {', '.join(shown)}.")


def _agree(got: np.ndarray, right: np.ndarray, tolerance: float) -> np.ndarray:
    """Entry by entry, in any units. An entry near zero gets the leeway of a typical one."""
    if got.shape != right.shape and not (got.size == 1 and right.ndim == 0):
        return np.array(False)
    typical = np.median(abs(right)) if right.size else 0
    rounding = 1e-12 * (abs(right).max(initial=0) or 1)
    return abs(got - right) <= tolerance * np.maximum(abs(right), typical) + rounding


def _shown(value: Any) -> str:
    if isinstance(value, np.ufunc):
        return f"np.{value.__name__}"
    if callable(value):
        return "<a function>"
    if isinstance(value, np.ndarray):
        small = value.size <= MOST_SHOWN
        return _shown(value.tolist()) if small else f"<an array of shape {value.shape}>"
    if isinstance(value, list):
        small = len(value) <= MOST_SHOWN
        return f"[{', '.join(map(_shown, value))}]" if small else f"<a list of {len(value)}>"
    return f"{value:.6g}" if isinstance(value, float | np.number) else f"{value!r:.60}"

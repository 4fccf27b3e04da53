"""Mark answers that chance has a hand in, over enough trials that luck costs no marks."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from assignments.comparing import number
from assignments.verdict import Mistake

MOST_TRIALS, LEAD = 200, 7
MOST_ESTIMATES, FEWEST_TO_FAIL = 40, 6


def success_rate(trial: Callable[[], bool], needed: float) -> float:
    """The share of trials that succeed. They stop once it is clearly above or below `needed`."""
    successes = 0
    for count in range(1, MOST_TRIALS + 1):
        successes += bool(trial())
        if abs(successes - needed * count) >= LEAD:
            break
    return successes / count


def expect_on_average(
    trial: Callable[[], tuple[Any, float, Mapping[str, float]]],
    name: str = "Your result",
    tolerance: float = 0.1,
) -> None:
    """Accept a noisy estimate that is right on average, as a simulation or a bootstrap is.

    Each trial returns the learner's number, the right one, and wrong ones by their messages.
    """
    rows = []
    for count in range(1, MOST_ESTIMATES + 1):
        got, right, mistakes = trial()
        rows.append(np.array([number(got, name), *mistakes.values()]) / right)
        ratio, *wrong = np.mean(rows, axis=0)
        if abs(ratio - 1) <= tolerance:
            return
        luck = 5 * np.std(rows, axis=0)[0] / count**0.5
        if count >= FEWEST_TO_FAIL and not abs(ratio - 1) < tolerance + luck:
            break
    distances = abs(ratio / np.array(wrong) - 1)
    if mistakes and distances.min() <= tolerance / 2:
        raise Mistake(list(mistakes)[distances.argmin()])
    raise Mistake(f"{name} was {ratio:.3g} times the right one, on average over {count} trials.")

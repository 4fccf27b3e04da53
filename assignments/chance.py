"""Mark answers that chance has a hand in, over enough trials that luck costs no marks."""

from collections.abc import Callable, Mapping, Sequence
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
    trial: Callable[[Any], tuple[Any, float, Mapping[str, float]]],
    settings: Sequence[Any],
    name: str = "Your result",
    tolerance: float = 0.1,
    advice: str = "",
) -> None:
    """Accept a noisy estimate that is right on average, as a simulation or a bootstrap is.

    `trial(setting)` returns the learner's number, the right one, and wrong ones by their messages.
    """

    def averages(setting: Any) -> tuple[float, dict[str, float]]:
        """The learner's number over the right one, and how far it is from each wrong one."""
        rows = []
        for count in range(1, MOST_ESTIMATES + 1):
            got, right, mistakes = trial(setting)
            rows.append(np.array([number(got, name), *mistakes.values()]) / right)
            ratio, *wrong = np.mean(rows, axis=0)
            luck = 5 * np.std(rows, axis=0)[0] / count**0.5
            is_clearly_off = count >= FEWEST_TO_FAIL and not abs(ratio - 1) < tolerance + luck
            if abs(ratio - 1) <= tolerance or is_clearly_off:
                break
        return ratio, dict(zip(mistakes, abs(ratio / np.array(wrong) - 1), strict=True))

    ratios, distances = zip(*map(averages, settings), strict=True)
    off = [ratio for ratio in ratios if not abs(ratio - 1) <= tolerance]
    if not off:
        return
    # A mistake is named only if it explains every setting, and not one by coincidence.
    worst = {
        message: max(each.get(message, np.inf) for each in distances) for message in distances[0]
    }
    if min(worst.values(), default=np.inf) <= tolerance:
        raise Mistake(min(worst, key=worst.__getitem__))
    raise Mistake(f"{name} was {off[0]:.3g} times the right one, on average. {advice}".strip())

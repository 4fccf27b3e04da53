"""Mark a way of choosing a model by how often it chooses well, so that luck costs no marks."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial.legendre import leggauss, legvander

from assignments import (
    Case,
    Mistake,
    call,
    number,
    random_target,
    spread_inputs,
)

MOST_TRIALS = 200
LEAD = 9  # stop once the good choices are this many ahead of the pass mark, or behind it

POINTS, NOISE, MAX_DEGREE = 40, 0.2, 25
# For each kind of target: its degrees, how near the best R is good, and the pass mark.
TARGETS = {"simple": ((2, 4), 1.15, 0.40), "wiggly": ((12, 14), 2.0, 0.25)}
HIGH_DEGREE = 12
NODES, WEIGHTS = leggauss(MAX_DEGREE + 1)
AT_NODES = legvander(NODES, MAX_DEGREE)


def shortfall(trial: Callable[[], float], slack: float, pass_mark: float) -> str | None:
    """Run trials, each giving R over the best R, and describe the record if it is too poor."""
    good = 0
    for count in range(1, MOST_TRIALS + 1):
        good += trial() <= slack
        if abs(good - pass_mark * count) >= LEAD:
            break
    if good >= pass_mark * count:
        return None
    return (
        f"your choice came within {slack - 1:.0%} of the best true error in {good} of {count} "
        f"samples, and it needs to in {pass_mark:.0%} of them"
    )


def degree_problem(
    rng: np.random.Generator, degree: int, sets: int
) -> tuple[np.ndarray, np.ndarray]:
    """Rows x, y for each set of points, and R for every degree's fit to the first set."""
    target = random_target(rng, degree)
    inputs = [spread_inputs(rng, POINTS).round(3) for _ in range(sets)]
    rows = np.vstack([(x, (target(x) + rng.normal(0, NOISE, POINTS)).round(2)) for x in inputs])
    # The leading columns of a QR factorization are those of every lower degree's.
    q, r = np.linalg.qr(legvander(rows[0], MAX_DEGREE))
    fits = np.cumsum(np.linalg.solve(r.T, AT_NODES.T).T * (rows[1] @ q), axis=1)
    return rows, WEIGHTS / 2 @ (fits - target(NODES)[:, None]) ** 2 + NOISE**2


def mark_degree_method(function: Any, case: Case, *names: str) -> str:
    """Mark `function`, which takes the arrays that `names` has in the learner's data."""
    choices = []

    def choose(rows: Any) -> int:
        degree = number(call(function, *rows), "The degree")
        if not (degree.is_integer() and 0 <= degree <= MAX_DEGREE):
            raise Mistake(f"Return a whole degree from 0 to {MAX_DEGREE}, not {degree:g}.")
        choices.append(int(degree))
        return int(degree)

    own = choose([np.array(case.data[name]) for name in names])
    remark = f"On your own sample you chose degree {own}."
    if case.key:
        errors = case.key["true_errors"]
        remark += (
            f" Its true error is {errors[own]:.3g}; the best was degree {np.argmin(errors)}, "
            f"with {min(errors):.3g}. One sample's luck does not affect your mark."
        )
    went_high = {}
    for kind, ((low, high), slack, pass_mark) in TARGETS.items():
        first = len(choices)

        def trial(low: int = low, high: int = high) -> float:
            degree = int(case.rng.integers(low, high + 1))
            rows, errors = degree_problem(case.rng, degree, len(names) // 2)
            return errors[choose(rows)] / errors.min()

        if record := shortfall(trial, slack, pass_mark):
            raise Mistake(f"{_habit(choices)}On {kind} targets, {record}.\n  {remark}")
        went_high[kind] = np.mean(np.array(choices[first:]) >= HIGH_DEGREE)
    # A coin tossed between two good guesses gets this far, but goes high as often for both kinds.
    if went_high["simple"] > went_high["wiggly"] / 2:
        raise Mistake(f"Your choices do not tell wiggly targets from simple ones.\n  {remark}")
    return remark


def _habit(choices: list[int]) -> str:
    if min(choices) >= MAX_DEGREE - 2:
        return "You always take the highest degrees, as the training error would have you do. "
    if len(set(choices)) == 1:
        return f"You chose degree {choices[0]} whatever the data. "
    return ""

"""Signs that a learner's own data need care before any model is fitted."""

import re

import numpy as np

from helpers.numerics.checks import Array


def missing_codes(values: Array) -> list[float]:
    """Extremes such as −99.99 or −200 that stand apart, and look more chosen than measured."""
    codes = []
    for code in sorted({float(values.min()), float(values.max())}):
        nines = re.fullmatch(r"(-9|-?99+)(\.9+)?", f"{code:.15g}")
        repeated = code == round(code) and (code < 0 or code >= 1e20) and np.sum(values == code) > 1
        if (nines or repeated) and len(rest := np.unique(values[values != code])) > 1:
            gap = abs(rest - code).min()
            if gap > 2 * np.median(np.diff(rest)) and (
                code < 0 <= rest[0] or gap > np.ptp(rest) / 2
            ):
                codes.append(code)
    return codes

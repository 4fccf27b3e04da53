"""Rows that sum up other rows, and so are no observations."""

import re
from collections import Counter

import numpy as np

from helpers.numerics.checks import Array

SUMMARY = re.compile(
    r"(?=\D)\W*((?P<total>((grand|sub)\W?)?(total[es]?|totaal|sum|summe|gesamt))"
    r"|(?P<centre>average|avg|mean|median)|(st|std|standard)\W*(dev\w*|err\w*)?|sd"
    r"|var(iance)?|min(imum)?|max(imum)?|range|mode|count|n|\d\d%)\W*",
    re.I,
)


def labelled(columns: list[Array], numbers: Array) -> Array:
    """Which rows' labels mark a summary. "Average" may also be an answer, and "Max" a name."""
    found = np.zeros(len(numbers), bool)
    for cells in columns:
        counts, foot = Counter(cells), len(cells)
        words = {word: match for word in counts if (match := SUMMARY.fullmatch(word))}
        others = [count for word, count in counts.items() if word and word not in words]
        names = len(others) > max(2, sum(others) / 2) or counts[""] > len(cells) / 2
        for word, match in words.items():
            if counts[word] < len(cells) and (match["total"] or (match["centre"] and names)):
                found |= cells == word
        # Other statistics stand at the foot, once each, and are several or set apart.
        while foot > 1 and cells[foot - 1] in words and counts[cells[foot - 1]] == 1:
            foot -= 1
        found[foot:] |= len(cells) - foot > 1 or (np.diff(numbers[foot - 1 :]) > 1).any()
    return found


def totals(x: Array, y: Array) -> Array:
    """Whether the first or the last point is the sum of all the others, in both x and y."""
    found = np.zeros(len(x), bool)
    for end in (0, -1) if len(x) > 3 else ():
        pairs = ((values[end], np.delete(values, end)) for values in (x, y))
        found[end] = all(
            np.isclose(total, rest.sum(), rtol=1e-4, atol=0) and abs(total) > abs(rest).max()
            for total, rest in pairs
        )
    return found

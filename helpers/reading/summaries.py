"""Rows that sum up other rows, and so are no observations."""

import re
from collections import Counter

import numpy as np

from helpers.numerics.checks import Array

SUMMARY = re.compile(
    r"(?=\D)\W*((?P<total>((grand|sub)\W?)?(total[es]?|totaal|sum|summe|gesamt))"
    r"|(?P<centre>average|avg|mean|median)|(st|std|standard)\W*(dev\w*|err\w*)?|sd"
    r"|var(iance)?|min(imum)?|max(imum)?|range|mode|count|n|(25|50|75)%)\W*",
    re.I,
)
WITHIN = re.compile(r"\b(total|average|avg|mean|median)\b", re.I)  # as in "Class average"


def labelled(columns: list[Array], after_gap: Array) -> Array:
    """Which rows' labels mark a summary. "Average" may also be an answer, and "Max" a name."""
    found = np.zeros(len(after_gap), bool)
    for cells in columns:
        counts, foot = Counter(cells), len(cells)
        words = {word: match for word in counts if (match := SUMMARY.fullmatch(word))}
        others = [count for word, count in counts.items() if word and word not in words]
        names = len(others) > max(2, sum(others) / 2) or counts[""] > len(cells) / 2
        for word, match in words.items():
            if counts[word] < len(cells) and (match["total"] or (match["centre"] and names)):
                found |= cells == word
        # Other statistics stand at the foot, once each, and are several or set apart.
        while (
            foot > 1
            and counts[label := cells[foot - 1]] == 1
            and (label in words or WITHIN.search(label))
        ):
            foot -= 1
        if 2 * foot >= len(cells):
            found[foot:] |= len(cells) - foot > 1 or after_gap[foot:].any()
    return found


def totals(values: Array, after_gap: Array) -> Array:
    """Which points, by column of `values`, are summaries in both x and y, whatever their labels."""
    found = np.zeros(n := len(after_gap), bool)

    def is_sum(point: Array, rest: Array) -> bool:
        close = np.isclose(point, rest.sum(axis=1), rtol=1e-4, atol=0)
        return all(close) and all(abs(point) > abs(rest).max(axis=1))

    if n > 3:
        found[[0, -1]] = is_sum(values[:, 0], values[:, 1:]), is_sum(values[:, -1], values[:, :-1])
        # A few rows that are set apart at the foot, and open with a sum or a mean.
        if after_gap.sum() < n / 4 and (foot := n - 1 - after_gap[::-1].argmax()) > max(2, n - 9):
            point, rest = values[:, foot], values[:, :foot]
            is_mean = np.all(abs(point - rest.mean(axis=1)) < 0.01 * np.ptp(rest, axis=1))
            found[foot:] |= after_gap[foot] and (is_mean or is_sum(point, rest))
    return found

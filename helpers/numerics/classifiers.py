"""Two classifiers. Each returns a row of predictions for every capacity, with labels 0 and 1."""

from collections.abc import Sequence

import numpy as np

from helpers.numerics.checks import Array


def nearest_neighbours(x: Array, y: Array, x_new: Array, ks: Sequence[int]) -> Array:
    """The majority label of the k nearest points, or of all of them if there are fewer."""
    distances = (x_new[:, :1] - x[:, 0]) ** 2 + (x_new[:, 1:] - x[:, 1]) ** 2
    votes = y.astype(np.int16)[distances.argsort(axis=1)].cumsum(axis=1, dtype=np.int16)
    voters = np.minimum(ks, len(y))
    return (2 * votes[:, voters - 1] > voters).T


def tree(x: Array, y: Array, x_new: Array, depths: Sequence[float]) -> Array:
    """Cut the points in two, then each part again, and take each box's majority."""
    predictions = np.zeros((len(depths), len(x_new)), dtype=bool)
    boxes = [(0, x, y, np.arange(len(x_new)))]
    while boxes:
        depth, x_box, y_box, inside = boxes.pop()
        # Trees that may go deeper overwrite this when they come to the box's two parts.
        predictions[np.searchsorted(depths, depth) :, inside] = y_box.mean() > 0.5
        if 0 < y_box.mean() < 1 and np.ptp(x_box, axis=0).any():
            column, cut = purest_cut(x_box, y_box)
            low, new_low = x_box[:, column] <= cut, x_new[inside, column] <= cut
            boxes.append((depth + 1, x_box[low], y_box[low], inside[new_low]))
            boxes.append((depth + 1, x_box[~low], y_box[~low], inside[~new_low]))
    return predictions


def purest_cut(x: Array, y: Array) -> tuple[int, float]:
    """The column and the place that leave the two parts least mixed, by Gini's measure."""
    values, ones = np.sort(x, axis=0), y[x.argsort(axis=0)].cumsum(axis=0)[:-1]
    count, other_ones = np.arange(1, len(y))[:, None], y.sum() - ones
    mixed = ones * (1 - ones / count) + other_ones * (1 - other_ones / (len(y) - count))
    mixed[values[1:] == values[:-1]] = np.inf
    row, column = np.unravel_index(mixed.argmin(), mixed.shape)
    middle = values[row : row + 2, column].mean()
    return int(column), min(middle, np.nextafter(values[row + 1, column], -np.inf))

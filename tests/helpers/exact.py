"""The same mathematics from the normal equations, in 200-digit arithmetic."""

import mpmath
import numpy as np

mp = mpmath.mp.clone()
mp.dps = 200


def powers(x, degree):
    return mp.matrix([[mp.mpf(v) ** k for k in range(degree + 1)] for v in x])


def floats(matrix):
    return np.array(matrix.tolist(), dtype=float)


def predict(x, y, degree, x_new, penalty=0):
    return floats(precise(x, y, degree, x_new, penalty))[:, 0]


def precise(x, y, degree, x_new, penalty=0):
    low, high = mp.mpf(float(min(x))), mp.mpf(float(max(x)))
    train, new = (
        powers([(2 * mp.mpf(float(v)) - low - high) / ((high - low) or 2) for v in xs], degree)
        for xs in (x, x_new)
    )
    gram = train.T * train + mp.diag([0] + [penalty] * degree)
    return new * mp.lu_solve(gram, train.T * mp.matrix([float(v) for v in y]))


def smoother(x, degree, x_new):
    train = powers(x, degree)
    return powers(x_new, degree) * mp.inverse(train.T * train) * train.T

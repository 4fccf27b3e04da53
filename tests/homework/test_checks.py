"""Each check meets a right answer written another way, and every wrong answer that it names.

The masters' own solutions are checked in test_editions.py.
"""

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from scipy import integrate, linalg, stats
from sklearn import metrics, model_selection
from sklearn.linear_model import Ridge

from assignments.loading import ASSIGNMENTS, Checks, folder_of
from helpers.practice import Homework

HW1, HW2, HW3, HW4, HW5 = ASSIGNMENTS
SEEDS = (1, 2, 3)  # marking draws other test inputs in every term
fit = Polynomial.fit


def mse(model, x, y):
    return metrics.mean_squared_error(y, model(x))


def simulated(model, target, noise, low=-1):
    rng = np.random.default_rng(0)
    x = rng.uniform(low, 1, 50_000)
    return mse(model, x, target(x) + rng.normal(0, noise, x.size))


def integral(model, target):
    return integrate.quad(lambda x: (model(x) - target(x)) ** 2, -1, 1)[0]


def curves(a, b, c, d, top):
    models = [fit(a, b, degree) for degree in range(top + 1)]
    return np.array([[mse(model, *points) for model in models] for points in ((a, b), (c, d))])


def table(x, degree):
    return np.column_stack([x**k for k in range(degree + 1)])


def ridge(x, y, degree, penalty):
    model = Ridge(alpha=penalty).fit(table(x, degree)[:, 1:], y)
    return [model.intercept_, *model.coef_]


def refits(x, x_test, target, noise, degree, draws):
    labels = target(x)[:, None] + noise * np.random.RandomState(0).randn(len(x), draws)
    return (np.vander(x_test, degree + 1) @ np.polyfit(x, labels, degree)).T


def bias(fits, truth):
    return fits.mean(axis=0) - truth


def three(fits, truth, noise):
    variance = fits.var(axis=0, ddof=1).mean()
    total = np.mean((fits - truth) ** 2)
    return [total - variance, variance, total + noise**2]


def but(position, wrong):
    def decompose(fits, truth, noise):
        result = three(fits, truth, noise)
        result[position] = wrong(fits, truth, noise, result[position])
        return result

    return decompose


def variance(x, x_test, noise, degree):
    inverse = np.linalg.inv(table(x, degree).T @ table(x, degree))
    return noise**2 * np.mean([row @ inverse @ row for row in table(x_test, degree)])


def fold_scores(x, y, degree, folds, on_fold=True):
    for fold in folds:
        inside = np.isin(range(len(x)), fold)
        scored = inside if on_fold else ~inside
        yield mse(fit(x[~inside], y[~inside], degree), x[scored], y[scored])


def passing(mean, error):
    return [d for d in range(len(mean)) if mean[d] <= min(mean) + error[mean.argmin()]]


def smallest(features, y):
    if features.shape[1] > len(y):
        return features.T @ np.linalg.solve(features @ features.T, y)
    return np.linalg.solve(features.T @ features, features.T @ y)


def descent(a, b, c, d, weights=lambda a, b, p: linalg.lstsq(a[:, :p], b)[0]):
    return [np.mean((c[:, :p] @ weights(a, b, p) - d) ** 2) for p in range(1, a.shape[1] + 1)]


# For each function: what the verdict must say, and an answer that should earn it.
FUNCTIONS = {
    (HW1, "mean_squared_error"): {
        "✓": mse,
        "one value for each point": lambda m, x, y: (m(x) - y) ** 2,
        "sum of the squared": lambda m, x, y: sum((m(x) - y) ** 2),
        "root of the mean": lambda m, x, y: mse(m, x, y) ** 0.5,
        "mean absolute": lambda m, x, y: metrics.mean_absolute_error(y, m(x)),
        "averaged before squaring": lambda m, x, y: np.mean(m(x) - y) ** 2,
        "n − 1": lambda m, x, y: sum((m(x) - y) ** 2) / (len(x) - 1),
        "is 7, but should be": lambda m, x, y: 7,
        "`return` missing": lambda m, x, y: None,
        "raised ZeroDivisionError at `": lambda m, x, y: 1 / 0,
        "is NaN": lambda m, x, y: np.nan,
    },
    (HW1, "two_errors"): {
        "✓": lambda *a: curves(*a)[:, -1],
        "swapped": lambda *a: curves(*a)[::-1, -1],
        "error on the training data": lambda a, b, c, d, k: curves(a, b, a, b, k)[:, -1],
        "fitted again": lambda a, b, c, d, k: (mse(fit(a, b, k), a, b), mse(fit(c, d, k), c, d)),
        "took part in the fit": lambda a, b, c, d, k: [
            mse(fit([*a, *c], [*b, *d], k), *points) for points in ((a, b), (c, d))
        ],
        "Return 2 things": lambda *a: 1.0,
    },
    (HW1, "standard_error"): {
        "✓": lambda m, x, y: np.sqrt(np.var((m(x) - y) ** 2) / len(x)),
        "single losses": lambda m, x, y: np.std((m(x) - y) ** 2, ddof=1),
        "by m.": lambda m, x, y: np.std((m(x) - y) ** 2) / len(x),
        "variance of the mean": lambda m, x, y: stats.sem((m(x) - y) ** 2) ** 2,
        "spread of the misses": lambda m, x, y: stats.sem(m(x) - y),
    },
    (HW1, "generalization_error"): {
        "✓": simulated,
        "noise is missing": lambda m, t, s: simulated(m, t, 0),
        "You added σ.": lambda m, t, s: integral(m, t) / 2 + s,
        "cover [0, 1]": lambda m, t, s: simulated(m, t, s, low=0),
        "half of it": lambda m, t, s: integral(m, t) + 2 * s**2,
    },
    (HW2, "powers"): {
        "✓": lambda x, d: table(x, d).tolist(),
        "first column": lambda x, d: table(x, d)[:, 1:],
        "highest power": lambda x, d: table(x, d - 1),
        "falling order": lambda x, d: np.vander(x, d + 1),
        "swapped": lambda x, d: [x**k for k in range(d + 1)],
        "has shape (9, 5), but should have shape (9, 4)": lambda x, d: table(x, d + 1),
        "at index [0, 0] is 2": lambda x, d: 2 * table(x, d),
    },
    (HW2, "error_curves"): {
        "✓": curves,
        "swapped": lambda *a: curves(*a)[::-1],
        "last degree": lambda *a: curves(*a)[:, :-1],
        "Degree 0": lambda *a: curves(*a)[:, 1:],
        "sums": lambda *a: curves(*a) * [[len(a[0])], [len(a[2])]],
        "errors on the training data": lambda a, b, c, d, k: curves(a, b, a, b, k),
        "fitted again": lambda a, b, c, d, k: (curves(a, b, a, b, k)[0], curves(c, d, c, d, k)[0]),
    },
    (HW2, "ridge_weights"): {
        "✓": ridge,
        "constant": lambda x, y, d, p: Ridge(p, fit_intercept=False).fit(table(x, d), y).coef_,
        "λ²": lambda x, y, d, p: ridge(x, y, d, p**2),
        "to the mean": lambda x, y, d, p: ridge(x, y, d, p * len(x)),
        "no effect": lambda x, y, d, p: np.polyfit(x, y, d)[::-1],
    },
    (HW3, "redrawn_fits"): {
        "✓": refits,
        "shape should be": lambda *a: refits(*a).T,
        "same fit": lambda *a: refits(*a[:-1], 1).repeat(a[-1], axis=0),
        "deviation σ²": lambda x, t, f, s, d, n: refits(x, t, f, s**2, d, n),
        "deviation 1": lambda x, t, f, s, d, n: refits(x, t, f, 1, d, n),
        "noise to the predictions": lambda *a: (
            refits(*a) + np.random.default_rng(0).normal(0, a[3], (a[-1], len(a[1])))
        ),
        "wrong curve": lambda x, t, f, s, d, n: refits(x, t, np.sin, s, d, n),
    },
    (HW3, "decompose"): {
        "✓": three,
        "the bias, not its square": but(0, lambda f, t, s, right: bias(f, t).mean()),
        "size of the bias": but(0, lambda f, t, s, right: abs(bias(f, t)).mean()),
        "root of bias²": but(0, lambda f, t, s, right: right**0.5),
        "before squaring": but(0, lambda f, t, s, right: bias(f, t).mean() ** 2),
        "σ² is counted in your bias": but(0, lambda f, t, s, right: right + s**2),
        "variance is counted": but(0, lambda f, t, s, right: np.mean((f - t) ** 2)),
        "about the truth": but(1, lambda f, t, s, right: np.mean((f - t) ** 2)),
        "across inputs": but(1, lambda f, t, s, right: f.var(axis=1).mean()),
        "mixes all inputs": but(1, lambda f, t, s, right: f.var()),
        "standard deviation": but(1, lambda f, t, s, right: right**0.5),
        "noise is missing": but(2, lambda f, t, s, right: right - s**2),
        "You added σ ": but(2, lambda f, t, s, right: right - s**2 + s),
    },
    (HW3, "exact_variance"): {
        "✓": variance,
        "scaled by σ.": lambda x, t, s, d: s * variance(x, t, 1, d),
        "sum over": lambda x, t, s, d: variance(x, t, s, d) * len(t),
        "σ² is counted": lambda x, t, s, d: variance(x, t, s, d) + s**2,
        "at the training inputs": lambda x, t, s, d: variance(x, x, s, d),
    },
    (HW4, "make_folds"): {
        "✓": lambda n, k, rng: (
            fold
            for _, fold in model_selection.KFold(k, shuffle=True, random_state=0).split([0] * n)
        ),
        "overlap": lambda n, k, rng: [rng.choice(n, n // k, replace=False) for _ in range(k)],
        "were not shuffled": lambda n, k, rng: np.array_split(range(n), k),
        "not shuffled": lambda n, k, rng: [rng.permutation(range(i, n, k)) for i in range(k)],
        "7 points are in no fold": lambda n, k, rng: rng.permutation(n)[: n // k * k].reshape(
            k, -1
        ),
        "differ by one": lambda n, k, rng: np.split(rng.permutation(n), n // k * np.arange(1, k)),
        "return 5 folds": lambda n, k, rng: np.array_split(rng.permutation(n), k + 1),
        "from 0 to 59": lambda n, k, rng: np.array_split(rng.permutation(n) + 1, k),
        "a list of folds": lambda n, k, rng: k,
    },
    (HW4, "cross_validation_error"): {
        "✓": lambda *a: sum(fold_scores(*a)) / len(a[-1]),
        "error on the training data": lambda x, y, d, folds: mse(fit(x, y, d), x, y),
        "trained on": lambda *a: np.mean(list(fold_scores(*a, on_fold=False))),
        "sum of": lambda *a: sum(fold_scores(*a)),
        "last fold": lambda *a: list(fold_scores(*a))[-1],
    },
    (HW4, "simplest_good_degree"): {
        "✓": lambda *a: min(passing(*a)),
        "lowest mean": lambda mean, error: mean.argmin(),
        "highest degree": lambda *a: max(passing(*a)),
        "own standard error": lambda mean, error: np.argmax(mean - error <= mean.min()),
    },
    (HW5, "minimum_norm_fit"): {
        "✓": smallest,
        "their norm is": lambda f, y: smallest(f, y) + linalg.null_space(f).sum(axis=1),
        "through every point": lambda f, y: smallest(f, y) * (0.9 if f.shape[1] > len(y) else 1),
        "not the least-squares": lambda f, y: Ridge(fit_intercept=False).fit(f, y).coef_,
        "predictions": lambda f, y: f @ smallest(f, y),
        "With 8 points and 20 features": lambda f, y: smallest(f, y) if len(y) > 8 else f[99],
    },
    (HW5, "descent_curve"): {
        "✓": descent,
        "training data": lambda a, b, c, d: descent(a, b, a, b),
        "last fit": lambda *a: descent(*a)[:-1],
        "cut one fit short": lambda *a: descent(*a, lambda a, b, p: smallest(a, b)[:p]),
    },
    (HW5, "noise_gain"): {
        "✓": lambda f: np.linalg.norm(np.linalg.pinv(f)) ** 2,
        "summed 1/s.": lambda f: sum(1 / linalg.svdvals(f)),
        "summed s²": lambda f: np.sum(f**2),
        "share alone": lambda f: 1 / min(linalg.svdvals(f)) ** 2,
        "a norm": lambda f: np.linalg.norm(np.linalg.pinv(f)),
    },
}
QUESTIONS = [
    (name, question)
    for name in ASSIGNMENTS
    for question in Checks.read(folder_of(name) / "checks.py").questions
]


@pytest.mark.parametrize(
    ("assignment", "question", "phrase"),
    [(*which, phrase) for which, answers in FUNCTIONS.items() for phrase in answers],
)
def test_verdict(assignment, question, phrase):
    homework = Homework.practice(assignment)
    for seed in SEEDS:
        verdict = homework.judge(question, FUNCTIONS[assignment, question][phrase], seed)
        assert phrase in verdict.message
        assert verdict.credit == (phrase == "✓")


@pytest.mark.parametrize(("assignment", "question"), QUESTIONS)
def test_nonsense_gets_a_sentence_and_no_marks(assignment, question):
    homework = Homework.practice(assignment)
    values = [None, "three", [], {}, {1: 2}, [[1], [1, 2]], np.nan, 1j, np.ones((2, 3)), -1e300]
    values += [np.array(-5.0), ("a", "b"), [None] * 3, [None] * 5, np.ones((6, 1)), 10**400]
    for answer in [*values, *(lambda *_, value=value: value for value in values), lambda: 0]:
        verdict = homework.judge(question, answer)
        assert (verdict.credit, verdict.message[0]) == (0, "✗")


def test_an_answer_may_change_its_arguments():
    def in_place(model, x, y):
        y -= model(x)
        return y @ y / len(y)

    assert Homework.practice(HW1).judge("mean_squared_error", in_place).credit == 1


def test_unknown_names_list_the_known_ones():
    with pytest.raises(ValueError, match="hw1_two_errors"):
        Homework.practice("hw9")
    with pytest.raises(ValueError, match="two_errors"):
        Homework.practice(HW1).check("three_errors", 0)
    with pytest.raises(ValueError, match="worked solution"):
        Homework.practice(HW1).answer("two_errors")

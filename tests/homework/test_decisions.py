"""Luck costs no marks: sound methods always pass, and training errors and guesses do not."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
from sklearn.linear_model import RidgeCV

from assignments import Homework
from assignments.format_1 import method
from assignments.hw5_double_descent import checks as hw5_double_descent
from assignments.loading import ASSIGNMENTS
from helpers import cross_validate, degree_sweep, fit_polynomial

HW1, HW2, HW3, HW4, HW5 = ASSIGNMENTS
TERMS = range(5)  # each has its own hidden samples


@cache
def variants(assignment):
    return [Homework.practice(assignment, seed) for seed in range(100)]


def score(data, points=slice(None), on_training=False):
    model = np.polynomial.Legendre.fit(data.x_train, data.y_train, 12)
    x, y = (data.x_train, data.y_train) if on_training else (data.x_test, data.y_test)
    return np.mean((model(x[points]) - y[points]) ** 2)


def diagnose(data):
    return [
        "Underfits " if train > 2 * floor else "overfits" if test > 2 * floor else "about right"
        for floor, train, test in data.teams
    ]


def remedy(data):
    return tuple(
        "more capacity" if train > 2 else "more data" if test > 1.7 * train else "neither"
        for train, test in data.curves[:, :, -1]
    )


def forecast(data):
    sizes = data.widths[data.curves.argmax(axis=1)]
    return np.where(abs(data.used - 2 * sizes) < abs(data.used - sizes), "rises", "falls")


def differences(data):
    return np.mean((data.readings - np.roll(data.readings, 1, axis=1)) ** 2) / 2


DECISIONS = {
    (HW1, "expected_error"): {
        "✓": lambda d: score(d, ~np.isin(d.x_test, d.x_train)),
        "error on the training data": lambda d: score(d, on_training=True),
        "copies of training points": score,
        "more than 15% away": lambda d: 1000,
    },
    (HW2, "diagnoses"): {
        "✓": diagnose,
        "even its training error is far above": lambda d: ["overfits"] * 5,
        "training error is under": lambda d: ["underfits"] * 5,
        "both of its errors are near": lambda d: ["overfits"] * 5,
        "list of 5 labels": lambda d: diagnose(d)[:4],
        '"fine" is not one of': lambda d: ["fine"] * 5,
    },
    (HW3, "remedies"): {
        "✓": remedy,
        "still far apart": lambda d: ["neither"] * 6,
        "cannot cure bias": lambda d: ["more data"] * 6,
        "met at the noise floor": lambda d: ["more data"] * 6,
    },
    (HW3, "noise_floor"): {
        "✓": differences,
        "training error": lambda d: d.readings.var(axis=1).mean(),
        "This is σ.": lambda d: differences(d) ** 0.5,
        "between settings": lambda d: d.readings.var(),
        "more than 15% away": lambda d: 1000,
    },
    (HW4, "reported_error"): {
        "✓": lambda d: min(zip(d.validation_errors, d.test_errors, strict=True))[1],
        "winner's validation error": lambda d: min(d.validation_errors),
        "test set chose": lambda d: min(d.test_errors),
        "not the test error of": lambda d: 0,
    },
    (HW5, "forecasts"): {
        "✓": forecast,
        "moves the peak away": lambda d: ["rises"] * 6,
        "which is where it is": lambda d: ["falls"] * 6,
    },
}


@pytest.mark.parametrize(
    ("assignment", "question", "phrase"),
    [(*which, phrase) for which, answers in DECISIONS.items() for phrase in answers],
)
def test_every_variant_gives_the_same_verdict(assignment, question, phrase):
    for homework in variants(assignment):
        verdict = homework.judge(question, DECISIONS[assignment, question][phrase](homework.data))
        assert phrase in verdict.message
        assert (verdict.credit == 1) == (phrase == "✓")


@pytest.mark.parametrize(("assignment", "question"), DECISIONS)
def test_a_classmates_answer_seldom_passes(assignment, question):
    everyone = variants(assignment)
    passed = [
        homework.judge(question, classmate.answer(question)).credit == 1
        for classmate in everyone[:20]
        for homework in everyone[20:]
    ]
    assert np.mean(passed) < 0.12


def test_each_wrong_label_costs_half():
    homework = Homework.practice(HW5)
    right = homework.answer("forecasts")
    flipped = [{"rises": "falls", "falls": "rises"}[label] for label in right]
    credits = [homework.judge("forecasts", flipped[:n] + right[n:]).credit for n in range(4)]
    assert credits == [1, 0.5, 0, 0]


def test_the_forecasts_are_what_doubling_the_data_does():
    rng = np.random.default_rng(0)

    def errors(n, p):
        for _ in range(25):
            features, truth = rng.normal(size=(n, 100)), np.full(100, 0.1)
            y = features @ truth + rng.normal(0, 0.4, n)
            weights = np.linalg.lstsq(features[:, :p], y)[0]
            yield np.sum((np.pad(weights, (0, 100 - p)) - truth) ** 2) + 0.4**2

    for homework in variants(HW5)[:4]:
        teams = homework._key["sizes"], homework.data.used, homework.answer("forecasts")
        for n, p, label in zip(*teams, strict=True):
            before, after = np.median(list(errors(n, p))), np.median(list(errors(2 * n, p)))
            assert label == ("rises" if after > before else "falls")
    for p in (12, 80):
        measured = np.mean([np.mean(list(errors(30, p))) for _ in range(12)])
        assert measured == pytest.approx(hw5_double_descent._expected_error(30, p, 0.4), rel=0.06)


def split(x, y, held):
    return degree_sweep(x[held:], y[held:], x[:held], y[:held], 25).test.argmin()


def criterion(x, y, charge):
    return np.argmin(40 * np.log(degree_sweep(x, y, x, y, 25).train) + charge(np.arange(2, 28)))


def penalty_by(folds, features, y, penalties=None):
    penalties = np.logspace(-3, 4, 15) if penalties is None else penalties
    losses = 0
    for fold in folds:
        u, s, vt = np.linalg.svd(np.delete(features, fold, axis=0), full_matrices=False)
        weights = (s * (np.delete(y, fold) @ u) / (s**2 + penalties[:, None])) @ vt
        losses += np.sum((weights @ features[fold].T - y[fold]) ** 2, axis=1)
    return penalties[np.argmin(losses)]


def scikit_learn_penalty(features, y):

    return RidgeCV(np.logspace(-3, 4, 15), fit_intercept=False).fit(features, y).alpha_


ROWS = np.arange(60)
SOUND = {
    (HW2, "held-out error"): lambda *sets: degree_sweep(*sets, 25).test.argmin(),
    (HW2, "pooled 5-fold"): lambda a, b, c, d: cross_validate([*a, *c], [*b, *d], 25).best_degree,
    (HW4, "3-fold"): lambda x, y: cross_validate(x, y, 25, k=3).best_degree,
    (HW4, "5-fold"): lambda x, y: cross_validate(x, y, 25).best_degree,
    (HW4, "10-fold"): lambda x, y: cross_validate(x, y, 25, k=10).best_degree,
    (HW4, "leave-one-out"): lambda x, y: cross_validate(x, y, 25, k=40).best_degree,
    (HW4, "one standard error"): lambda x, y: cross_validate(x, y, 25).simplest_degree,
    (HW4, "the same, 3-fold"): lambda x, y: cross_validate(x, y, 25, k=3).simplest_degree,
    (HW4, "80/20 split"): lambda x, y: split(x, y, 8),
    (HW4, "70/30 split"): lambda x, y: split(x, y, 12),
    (HW4, "BIC"): lambda x, y: criterion(x, y, lambda k: k * np.log(40)),
    (HW4, "AICc"): lambda x, y: criterion(x, y, lambda k: 2 * k + 2 * k * (k + 1) / (39 - k)),
    (HW5, "3-fold"): lambda *data: penalty_by(np.split(ROWS, 3), *data),
    (HW5, "5-fold, coarse"): lambda *data: penalty_by(
        np.split(ROWS, 5), *data, 10.0 ** np.r_[-3:5]
    ),
    (HW5, "80/20 split"): lambda *data: penalty_by([ROWS[:12]], *data),
    (HW5, "leave-one-out"): scikit_learn_penalty,
}


def marks(assignment, rule, seed):
    question = "choose_penalty" if assignment == HW5 else "choose_degree"
    return variants(assignment)[seed].judge(question, rule, seed)


@pytest.mark.parametrize(("assignment", "name"), SOUND)
def test_every_standard_method_earns_full_marks(assignment, name):
    assert [marks(assignment, SOUND[assignment, name], seed).credit for seed in TERMS] == [1] * 5


@pytest.mark.parametrize("assignment", [HW2, HW4, HW5])
def test_no_fixed_or_random_guess_earns_marks(assignment):
    guesses = np.logspace(-3, 4, 22) if assignment == HW5 else np.arange(26)
    for seed, guess in enumerate(guesses):
        verdict = marks(assignment, lambda *_, guess=guess: guess, seed)
        assert verdict.credit == 0
        assert "whatever the data" in verdict.message or "training error" in verdict.message
    rng = np.random.default_rng(0)
    assert not any(marks(assignment, lambda *_: rng.choice(guesses), seed).credit for seed in TERMS)


@pytest.mark.parametrize("assignment", [HW2, HW4])
def test_a_coin_tossed_between_two_good_guesses_earns_nothing(assignment):
    rng = np.random.default_rng(0)
    verdicts = [marks(assignment, lambda *_: rng.choice([4, 14]), seed) for seed in TERMS]
    assert not any(verdict.credit for verdict in verdicts)
    assert any("do not tell wiggly targets from simple" in v.message for v in verdicts)


def test_choosing_by_training_error_is_named():
    def by_training_error(x, y, *_):
        return degree_sweep(x, y, x, y, 25).train.argmin()

    def smallest_residual(features, y):
        def residual(penalty):
            ridge = features.T @ features + penalty * np.eye(50)
            return np.linalg.norm(features @ np.linalg.solve(ridge, features.T @ y) - y)

        return min(np.logspace(-3, 4, 8), key=residual)

    for case in ((HW2, by_training_error), (HW4, by_training_error), (HW5, smallest_residual)):
        verdict = marks(*case, seed=0)
        assert verdict.credit == 0
        assert "training error" in verdict.message


def test_two_folds_starve_the_fits():
    choices = Counter()

    def two_fold(x, y):
        choices["two"] += (degree := cross_validate(x, y, 19, k=2).best_degree)
        choices["five"] += cross_validate(x, y, 25).best_degree
        return degree

    assert "On wiggly targets" in marks(HW4, two_fold, 0).message
    assert choices["two"] < choices["five"]


def test_impossible_choices_are_named():
    assert "whole degree from 0 to 25, not 2.5" in marks(HW4, lambda *_: 2.5, 0).message
    assert "logarithm" in marks(HW5, lambda *_: -2, 0).message


def test_the_true_error_on_ones_own_sample_is_feedback(monkeypatch):

    target = np.polynomial.Legendre([1, -1, 2, 0.5])
    monkeypatch.setattr(method, "random_target", lambda rng, degree: target)
    homework = Homework.practice(HW4)
    model, x = fit_polynomial(homework.data.x, homework.data.y, 1), np.linspace(-1, 1, 100_001)
    truth = np.mean((model(x) - target(x)) ** 2) + 0.2**2
    message = homework.judge("choose_degree", lambda x, y: 1).message
    assert f"you chose degree 1. Its true error is {truth:.3g};" in message

import itertools
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, validation_curve
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import helpers
from helpers import Family, SealedTestSet, chapter_data, cubic, fit_polynomial, true_error
from helpers.numerics.checks import InputError

DATA = chapter_data(sample_size=43, noise=0.5)
X, Y = DATA.x_train, DATA.y_train
PLANE = np.random.default_rng(0).uniform(-1, 1, (43, 2))
WORDS = np.where(PLANE[:, 0] + 0.3 * np.sin(40 * X) > 0, "yes", "no")
TREE, NEIGHBOURS = DecisionTreeRegressor(random_state=0), KNeighborsRegressor()
CURVE = make_pipeline(PolynomialFeatures(), LinearRegression())
SCALED = make_pipeline(StandardScaler(), KNeighborsClassifier())
TREES, POLYNOMIALS = Family(TREE, max_depth=[1, 3]), Family(fit_polynomial, degree=range(7))
CLASSIFIERS = Family(DecisionTreeClassifier(), max_depth=[1])


@pytest.mark.parametrize(
    "model, name, values, x, y",
    [
        (TREE, "max_depth", [1, 3, None], X, Y),
        (NEIGHBOURS, "n_neighbors", np.array([20, 5, 1]), PLANE, Y),
        (NEIGHBOURS, "weights", ["uniform", "distance"], X, Y),
        (CURVE, "polynomialfeatures__degree", range(1, 5), X, Y),
        (SCALED, "kneighborsclassifier__n_neighbors", [25, 5, 1], PLANE, WORDS),
        (DecisionTreeClassifier(random_state=0), "max_depth", [1, 4], PLANE, (WORDS == "no") * 7),
    ],
)
def test_against_validation_curve(model, name, values, x, y):
    family, order = Family(model, **{name: values}), np.random.default_rng(3).permutation(43)
    x_mixed, y_mixed, classes = x[order], y[order], y is not Y
    scores = validation_curve(
        model,
        x_mixed.reshape(43, -1),
        y_mixed,
        param_name=name,
        param_range=values,
        cv=KFold(4),
        scoring="accuracy" if classes else "neg_mean_squared_error",
    )
    train, test = (1 - score if classes else -score for score in scores)
    ours = family.cross_validate(x, y, k=4, seed=3)
    mean, standard_error = test.mean(axis=1), test.std(axis=1, ddof=1) / 2
    assert_allclose([ours.mean, ours.standard_error], [mean, standard_error])
    assert ours.best == values[mean.argmin()]
    assert ours.simplest == values[np.argmax(mean <= (mean + standard_error)[mean.argmin()])]
    first_fold = family.sweep(x_mixed[11:], y_mixed[11:], x_mixed[:11], y_mixed[:11])
    assert_allclose([first_fold.train, first_fold.test], [train[:, 0], test[:, 0]], atol=1e-12)


@pytest.mark.parametrize("k", [5, 43])
def test_a_function_is_validated_on_the_same_folds_as_the_polynomials(k):
    ours, fast = POLYNOMIALS.cross_validate(X, Y, k, 2), helpers.cross_validate(X, Y, 6, k, 2)
    assert_allclose([ours.mean, ours.standard_error], [fast.mean, fast.standard_error])
    assert (ours.best, ours.simplest) == (fast.best_degree, fast.simplest_degree)


def test_a_function_gets_its_parameter_by_name():
    family = Family(partial(fit_polynomial, degree=9), penalty=[1, 0.1])
    assert_allclose(family.fit(X, Y, 0.1)(X), fit_polynomial(X, Y, 9, 0.1)(X))


def test_bias_and_variance_approach_the_closed_forms():
    ours = POLYNOMIALS.bias_variance(X, DATA.x_test, np.abs, 0.2, draws=150)
    closed = helpers.bias_variance(X, DATA.x_test, np.abs, 0.2, 6)
    assert_allclose(ours.variance, closed.variance, rtol=0.25)
    assert_allclose(ours.bias2, closed.bias2, rtol=0.25)
    assert ours.noise == closed.noise
    neighbours = Family(NEIGHBOURS, n_neighbors=[4, 1])
    parts = neighbours.bias_variance(PLANE, PLANE, lambda x: x[:, 0], 2, draws=60, seed=1)
    assert_allclose(parts.variance, [4 / 4, 4 / 1], rtol=0.15)  # σ²/k


class Shrunk:
    """An estimator that owes nothing to scikit-learn, and spoils what it is given."""

    def set_params(self, share):
        self.share = share

    def fit(self, x, y):
        self.mean = self.share * y.mean()
        x[:] = y[:] = 0

    def predict(self, x):
        return np.full((len(x), 1), self.mean)


def test_the_estimator_and_the_data_are_copied():
    estimator, x, y = Shrunk(), np.array([1.0, 2]), np.array([3.0, 5])
    family = Family(estimator, share=[0.5, 1])
    half, whole = (family.fit(x, y, share) for share in family.values)
    assert (half([0]), whole([0])) == (2, 4)
    assert not vars(estimator) and x.all() and y.all()


def test_an_earlier_fit_is_forgotten():
    forest = partial(RandomForestRegressor, 2, warm_start=True, random_state=0)
    used, new = (Family(m, max_depth=[2]) for m in (forest().fit(X[:, None], -Y), forest()))
    assert_allclose(used.fit(X, Y, 2)(X), new.fit(X, Y, 2)(X))


def test_the_loss_can_be_chosen():
    def constant(x, y, label):
        return lambda x_new: label

    x, y = [0, 1, 2, 3], [0, 0, 0, 4]
    assert_allclose(Family(constant, label=[0, 4]).sweep(x, y, x, y).test, [4, 12])
    assert_allclose(Family(constant, label=[0, 4], loss="0-1").sweep(x, y, x, y).test, [0.25, 0.75])


def test_tables_serve_as_arrays():
    x, y = pd.DataFrame(PLANE, index=range(43, 0, -1)), pd.Series(WORDS, dtype="category")
    assert CLASSIFIERS.cross_validate(x, y).mean == CLASSIFIERS.cross_validate(PLANE, WORDS).mean


def test_fitted_estimators_are_scored_like_functions():
    pipeline = make_pipeline(PolynomialFeatures(3), LinearRegression()).fit(X[:, None], Y)
    ours, sealed = fit_polynomial(X, Y, 3), SealedTestSet(DATA.x_test, DATA.y_test)
    assert_allclose(true_error(pipeline, cubic, 0.5), true_error(ours, cubic, 0.5))
    assert_allclose(sealed.score(pipeline), sealed.score(ours))
    flat = LinearRegression().fit(PLANE, Y)
    assert_allclose(SealedTestSet(PLANE, Y).score(flat), (1 - flat.score(PLANE, Y)) * Y.var())


def sweep_of(fit):
    return Family(fit, width=[2]).sweep(X, Y, X, Y)


@pytest.mark.parametrize(
    "mistake, message",
    [
        (lambda: Family(TREE), "exactly one parameter.*got none"),
        (lambda: Family(TREE, max_depth=[1], splitter=["best"]), "got max_depth, splitter"),
        (lambda: Family(TREE, max_depth=3), "max_depth must list its values"),
        (lambda: Family(TREE, max_depth={1, 2}), "least capacity first"),
        (lambda: Family(TREE, max_depth=[]), "between 1 and 10,000 values"),
        (lambda: Family(TREE, max_depth=itertools.count()), "between 1 and 10,000 values"),
        (lambda: Family(TREE, depth=[1]), "does not take depth.*max_depth"),
        (lambda: Family(fit_polynomial, width=[1]), "does not take width"),
        (lambda: Family(DecisionTreeRegressor, max_depth=[1]), r"write DecisionTreeRegressor\(\)"),
        (lambda: Family(StandardScaler(), copy=[True]), "StandardScaler is neither"),
        (lambda: Family(TREE, max_depth=[1], loss="hinge"), 'loss must be "squared" or "0-1"'),
        (lambda: Family(TREE, max_depth=[0]).sweep(X, Y, X, Y), "max_depth=0 failed to fit"),
        (lambda: Family(NEIGHBOURS, n_neighbors=[40]).cross_validate(X, Y), "n_neighbors=40 fail"),
        (lambda: sweep_of(lambda x, y, width: None), "width=2 returned None"),
        (lambda: sweep_of(lambda x, y, width: y), "width=2 must be a function of x"),
        (lambda: sweep_of(lambda x, y, width: np.log), "width=2 must be finite"),
        (lambda: TREES.sweep(X, Y, X, Y[:3]), "x_test and y_test differ in length"),
        (lambda: TREES.sweep(X, Y, PLANE, Y), "differ in their columns: 1 and 2"),
        (lambda: TREES.sweep(X, WORDS, X, WORDS), "y_train must hold real numbers"),
        (lambda: TREES.cross_validate(X, Y, k=44), "k must be between 2 and"),
        (lambda: TREES.bias_variance(X, X, cubic, 0.1, draws=1), "draws must be between 2"),
        (lambda: CLASSIFIERS.bias_variance(X, X, cubic, 0.1), "only for the squared loss"),
        (lambda: CLASSIFIERS.fit([0, 1], [0, np.nan], 1), "y must be finite"),
        (lambda: CLASSIFIERS.sweep(X, WORDS, X, WORDS == "no"), "text with numbers"),
        (lambda: true_error(TREE, cubic, 0.1), "model failed.*not fitted yet"),
        (lambda: true_error(TREES, cubic, 0.1), "a fitted estimator, not Family"),
    ],
)
def test_the_error_names_the_cause(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()

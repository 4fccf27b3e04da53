"""Any model with a capacity dial, put through the same experiments as the polynomials."""

import inspect
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.numerics import checks
from helpers.numerics.checks import Array, Function, InputError, mean_square
from helpers.numerics.data import draw_samples
from helpers.numerics.decomposition import Decomposition
from helpers.numerics.polynomial import Sweep
from helpers.numerics.selection import CrossValidation, fold_numbers

MOST_VALUES = 10_000


@dataclass(frozen=True)
class Choice:
    """Cross-validation errors in the order of a family's values, and the two values to choose."""

    mean: Array
    standard_error: Array
    best: Any
    simplest: Any  # the first value within one standard error of the best


class Family:
    """A model and the values of one of its parameters, from least capacity to most.

        Family(DecisionTreeRegressor(), max_depth=range(1, 13))
        Family(my_fit, width=[1, 0.3, 0.1])  # my_fit(x, y, width) returns a function of x

    The loss is "squared" or "0-1". A classifier defaults to the second.
    """

    def __init__(self, model: Any, /, *, loss: str | None = None, **parameter: Iterable) -> None:
        if len(parameter) != 1:
            raise InputError(
                "Family needs exactly one parameter and its values, such as max_depth=[1, 2, 3], "
                f"but got {', '.join(parameter) or 'none'}"
            )
        ((self.parameter, values),) = parameter.items()
        self.values = _listed(self.parameter, values)
        self._model = _checked(model, self.parameter, self.values[0])
        self.loss = _usual_loss(model) if loss is None else loss
        if self.loss not in ("squared", "0-1"):
            raise InputError(f'loss must be "squared" or "0-1", not {loss!r}')

    def __repr__(self) -> str:
        name = getattr(self._model, "__name__", type(self._model).__name__)
        return f"Family({name}, {self.parameter}={list(self.values)}, loss={self.loss!r})"

    def fit(self, x: ArrayLike, y: ArrayLike, value: Any) -> Callable[[ArrayLike], Array]:
        """One member of the family, fitted, as a function of x."""
        x, y = self._examples(x, y)
        name, setting = f"the model with {self.parameter}={value!r}", {self.parameter: value}
        try:
            if _is_estimator(self._model):
                model = _fresh(self._model)
                model.set_params(**deepcopy(setting))
                model.fit(x.reshape(len(x), -1).copy(), y.copy())
            else:
                model = self._model(x.copy(), y.copy(), **setting)
        except Exception as error:
            raise InputError(f"{name} failed to fit ({type(error).__name__}: {error})") from error
        if model is None:
            raise InputError(f"{name} returned None, not a function of x: is a `return` missing?")
        kind = checks.finite if self.loss == "squared" else checks.labels
        return lambda x_new: checks.predict(name, model, np.atleast_1d(x_new), kind)

    def sweep(
        self, x_train: ArrayLike, y_train: ArrayLike, x_test: ArrayLike, y_test: ArrayLike
    ) -> Sweep:
        """The training and test error at each value."""
        x_train, y_train = self._examples(x_train, y_train, "_train")
        x_test, y_test = self._examples(x_test, y_test, "_test")
        _same_columns(x_train, x_test)
        train, test = [], []
        for value in self.values:
            model = self.fit(x_train, y_train, value)
            train.append(self._error(model(x_train), y_train))
            test.append(self._error(model(x_test), y_test))
        return Sweep(np.array(train), np.array(test))

    def cross_validate(self, x: ArrayLike, y: ArrayLike, k: int = 5, seed: int = 0) -> Choice:
        """K-fold cross-validation of each value, on the folds of `helpers.cross_validate`."""
        x, y = self._examples(x, y)
        k = checks.folds(k, len(x))
        order = np.random.default_rng(checks.whole("seed", seed)).permutation(len(x))
        x, y, folds = x[order], y[order], fold_numbers(len(x), k)
        errors = np.empty((len(self.values), k))
        for fold in range(k):
            held, rest = folds == fold, folds != fold
            for i, value in enumerate(self.values):
                model = self.fit(x[rest], y[rest], value)
                errors[i, fold] = self._error(model(x[held]), y[held])
        scores = CrossValidation.of(errors)
        best, simplest = self.values[scores.best_degree], self.values[scores.simplest_degree]
        return Choice(scores.mean, scores.standard_error, best, simplest)

    @checks.within_memory()
    def bias_variance(
        self,
        x_train: ArrayLike,
        x_test: ArrayLike,
        target: Function,
        noise: float,
        draws: int = 200,
        seed: int = 0,
    ) -> Decomposition:
        """Bias² and variance at each value, measured by refitting on `draws` redraws of the noise.

        On average the bias² is too high by the variance over `draws`.
        """
        if self.loss != "squared":
            raise InputError("bias² and variance add up only for the squared loss, not for 0-1")
        x_train, x_test = checks.rows("x_train", x_train), checks.rows("x_test", x_test)
        _same_columns(x_train, x_test)
        noise = checks.non_negative("noise", noise)
        draws = checks.between("draws", draws, 2, 100_000)
        _, unit_noise = draw_samples(draws, len(x_train), checks.whole("seed", seed), stream=1)
        label_sets = checks.predict("target", target, x_train) + noise * unit_noise
        truth, bias2, variance = checks.predict("target", target, x_test), [], []
        for value in self.values:
            fits = np.array([self.fit(x_train, y, value)(x_test) for y in label_sets])
            mean_fit = fits.mean(axis=0)
            bias2.append(mean_square(mean_fit - truth))
            variance.append(mean_square(fits - mean_fit).mean())
        return Decomposition(np.array(bias2), np.array(variance), noise**2)

    def _examples(self, x: ArrayLike, y: ArrayLike, suffix: str = "") -> tuple[Array, Array]:
        kind = checks.finite if self.loss == "squared" else checks.labels
        x, y = checks.rows(f"x{suffix}", x), checks.vector(f"y{suffix}", y, kind)
        checks.same_length(x, y, suffix)
        return x, y

    def _error(self, predictions: Array, y: Array) -> float:
        if self.loss == "squared":
            return float(mean_square(predictions - y))
        if isinstance(predictions[0], str) != isinstance(y[0], str):
            raise InputError("the predictions and the labels mix text with numbers")
        return float(np.mean(predictions != y))


def _is_estimator(model: Any) -> bool:
    return all(hasattr(model, method) for method in ("fit", "predict", "set_params"))


def _fresh(estimator: Any) -> Any:
    """A copy. scikit-learn's own also forgets an earlier fit, which a warm start would build on."""
    return getattr(estimator, "__sklearn_clone__", lambda: deepcopy(estimator))()


def _usual_loss(model: Any) -> str:
    try:
        kind = model.__sklearn_tags__().estimator_type
    except AttributeError:  # not scikit-learn's, or from before its version 1.6
        kind = getattr(model, "_estimator_type", None)
    return "0-1" if kind == "classifier" else "squared"


def _listed(name: str, values: Any) -> tuple:
    if isinstance(values, str | set) or not np.iterable(values):
        raise InputError(f"{name} must list its values, least capacity first, not be {values!r}")
    plain = (value.item() if isinstance(value, np.generic) else value for value in values)
    listed = tuple(islice(plain, MOST_VALUES + 1))
    if not 1 <= len(listed) <= MOST_VALUES:
        raise InputError(f"{name} must list between 1 and {MOST_VALUES:,} values")
    return listed


def _checked(model: Any, name: str, value: Any) -> Any:
    """The model, once it is known to take the parameter."""
    if isinstance(model, type) and _is_estimator(model):
        raise InputError(f"the model is a class: write {model.__name__}(), with the brackets")
    if not (_is_estimator(model) or callable(model)):
        raise InputError(
            f"the model must have fit, predict and set_params, or be a function of x, y and {name}"
            f": {type(model).__name__} is neither"
        )
    try:
        if _is_estimator(model):
            _fresh(model).set_params(**{name: value})
        else:
            inspect.signature(model).bind("x", "y", **{name: value})
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(f"the model does not take {name} as its parameter: {error}") from None
    return model


def _same_columns(x_train: Array, x_test: Array) -> None:
    train, test = x_train[0].size, x_test[0].size
    if train != test:
        raise InputError(f"x_train and x_test differ in their columns: {train} and {test}")

"""The lessons' explorers. End a notebook cell with one, such as `UCurve(degree=3)`, to show it."""

from helpers.old.explorers.bias_variance import BiasVariance, LearningCurves
from helpers.old.explorers.double_descent import MoreData, PolynomialDescent, RandomFeatures
from helpers.old.explorers.model_selection import ChoosingK, CrossValidation, Folds, Peeking
from helpers.old.explorers.real_data import Cars, Forecast, Leakage
from helpers.old.explorers.two_errors import Exam, ScorePrecision, Shift, TwoErrors
from helpers.old.explorers.u_curve import Kernel, Ridge, ShuffledLabels, UCurve
from helpers.old.explorers.your_data import YourData

__all__ = [
    "BiasVariance",
    "Cars",
    "ChoosingK",
    "CrossValidation",
    "Exam",
    "Folds",
    "Forecast",
    "Kernel",
    "Leakage",
    "LearningCurves",
    "MoreData",
    "Peeking",
    "PolynomialDescent",
    "RandomFeatures",
    "Ridge",
    "ScorePrecision",
    "Shift",
    "ShuffledLabels",
    "TwoErrors",
    "UCurve",
    "YourData",
]

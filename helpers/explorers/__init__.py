"""The lessons' explorers. End a notebook cell with one, such as `UCurve(degree=3)`, to show it."""

from helpers.explorers.bias_variance import BiasVariance
from helpers.explorers.capacity import Kernel, Ridge, ShuffledLabels
from helpers.explorers.cars import Cars
from helpers.explorers.choosing_k import ChoosingK
from helpers.explorers.cross_validation import CrossValidation
from helpers.explorers.folds import Folds
from helpers.explorers.forecast import Forecast
from helpers.explorers.leaderboard import Leaderboard
from helpers.explorers.leakage import Leakage
from helpers.explorers.learning_curves import LearningCurves
from helpers.explorers.more_data import MoreData
from helpers.explorers.own import explore
from helpers.explorers.peeking import Peeking
from helpers.explorers.plane import Neighbours, Tree
from helpers.explorers.polynomial_descent import PolynomialDescent
from helpers.explorers.random_features import RandomFeatures
from helpers.explorers.training import Training
from helpers.explorers.two_errors import Exam, ScorePrecision, Shift, TwoErrors
from helpers.explorers.u_curve import UCurve
from helpers.explorers.widths import Widths
from helpers.explorers.your_data import YourData

__all__ = [
    "BiasVariance",
    "Cars",
    "ChoosingK",
    "CrossValidation",
    "Exam",
    "Folds",
    "Forecast",
    "Kernel",
    "Leaderboard",
    "Leakage",
    "LearningCurves",
    "MoreData",
    "Neighbours",
    "Peeking",
    "PolynomialDescent",
    "RandomFeatures",
    "Ridge",
    "ScorePrecision",
    "Shift",
    "ShuffledLabels",
    "Tree",
    "Training",
    "TwoErrors",
    "UCurve",
    "Widths",
    "YourData",
    "explore",
]

import numpy as np
import pytest
from helpers.explorers.double_descent import COUNTS, SIZES

from helpers import cubic, explorers, fit_polynomial
from helpers.numerics.wide import fine_grid
from tests.lessons.evidence import falling, near, shown


def test_three_bases(lesson):
    data, models, x = lesson.data, lesson.models, np.linspace(-1, 1, 2001)
    test = {name: np.mean((m(data.x_test) - data.y_test) ** 2) for name, m in models.items()}
    threshold = np.mean(
        (fit_polynomial(data.x_train, data.y_train, 19)(data.x_test) - data.y_test) ** 2
    )
    lesson.says(r"test error of $5 \times 10^{13}$", near(threshold, 5e13))
    lesson.says("even worse than degree 19", test["powers"] > threshold)
    lesson.says("from below 1 to above $10^{13}$", test["damped"] < test["Legendre"] < 1)
    lesson.says(
        "pass through every training point",
        *(np.allclose(m(data.x_train), data.y_train, atol=1e-3) for m in models.values()),
    )
    lesson.says("sags between the points", 0.8 < np.median(models["Legendre"](x) / cubic(x)) < 0.97)
    p = lesson.legvander(x, 10)[:, 10]
    lesson.says(
        "crosses zero $k$ times", np.sum(p[1:] * p[:-1] < 0) == 10, np.abs(p).max() < 1 + 1e-12
    )
    f = lesson.bases["damped"](data.x_train, 400)
    formula = lesson.bases["damped"](x, 400) @ f.T @ np.linalg.solve(f @ f.T, data.y_train)
    lesson.says(r"F^\top (F F^\top)^{-1} y", np.allclose(formula, models["damped"](x)))
    assert np.allclose(
        shown(explorers.PolynomialDescent())[1][-1], models["damped"](fine_grid("damped")[0])
    )


def test_polynomial_double_descent(lesson):
    explorer = explorers.PolynomialDescent()
    powers, legendre, damped = (
        np.median([shown(explorer, basis=b, seed=s)[3] for s in range(15)], axis=0)
        for b in lesson.bases
    )
    lesson.says(
        "peaks at the threshold and then falls",
        legendre.argmax() == damped.argmax() == 19,
        damped[-1] < legendre[-1] < 5,
    )
    lesson.says("With plain powers there is no second descent", powers[-1] > powers[19])
    lesson.says("does not get back down to degree 3", damped[-1] > damped[3])


@pytest.mark.parametrize("seed", range(3))
def test_random_features(lesson, seed):
    few, peak, wide = (np.median([lesson.test_error(p) for _ in range(25)]) for p in (20, 40, 400))
    lesson.says("400 does best, by a wide margin", 5 * wide < few < peak / 5)
    explorer, at = explorers.RandomFeatures(seed=seed), COUNTS.index(40)
    train, true, norm, singular = shown(explorer)
    lesson.says("fits its noisy labels exactly", train[-1] == 0, near(true[-1], wide, 0.4))
    lesson.says("The two panels line up", true.argmax() == norm.argmax() == singular.argmin() == at)
    lesson.says(
        "If $s = 0.02$, fitting noise of 0.1 in that direction takes a weight change of 5",
        0.005 < singular[at] < 0.05,
        near(0.1 / 0.02, 5),
    )
    lesson.says(
        "Even with the noise at zero there is a peak", shown(explorer, noise=0)[1].argmax() == at
    )
    lesson.says("and it moves too", COUNTS[shown(explorer, sample_size=55)[1].argmax()] == 55)
    _, cured, _, same = shown(explorer, penalty=1)
    lesson.says(
        "the peak melts away", cured[at] < cured[COUNTS.index(20)], (same == singular).all()
    )


@pytest.mark.parametrize("seed", range(3))
def test_more_data_can_hurt(lesson, seed):
    at_40, at_60 = (
        np.median([lesson.true_error(n, lesson.equal, 60, 0.5) for _ in range(40)])
        for n in (40, 60)
    )
    lesson.says("more than ten times as large", at_60 > 10 * at_40)
    explorer = explorers.MoreData(seed=seed)
    plain, cured = shown(explorer)[1], shown(explorer, penalty=15)[1]
    lesson.says(
        "the learning curve has a hill in it",
        SIZES[plain.argmax()] == 60,
        near(plain[3], at_40, 0.2),
    )
    lesson.says(
        "more data helps all along the way",
        falling(cured[[0, 1, 3, 7, 10, 11, 13]]),
        np.diff(cured).max() < 0.02,
    )


def test_the_formula(lesson):
    equal, counts, formula = (
        np.ones(200) / 200**0.5,
        np.array(lesson.counts),
        np.array(lesson.formula),
    )
    known = [lesson.expected_error(40, equal, p, 0.2) for p in (10, 30, 50, 200)]
    assert near(known, [1.331, 3.857, 4.351, 0.850], 1e-3)
    away = abs(counts - 40) > 2
    lesson.says("follow the formula", near(np.array(lesson.means)[away], formula[away], 0.2))
    lesson.says("The first descent is shallow", 0.7 < formula[:8].min() / formula[0] < 1)
    lesson.says(
        "there would be none",
        np.diff([lesson.expected_error(40, equal, p, 0.2) for p in range(1, 39)]).min() > 0,
    )

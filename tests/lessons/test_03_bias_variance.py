import numpy as np
from helpers.explorers.bias_variance import SIZES

import helpers
from helpers import cubic, explorers
from tests.lessons.evidence import falling, near, rising, shown


def parts(lesson, noise, target=cubic):
    return helpers.bias_variance(lesson.x_train, lesson.x_test, target, noise, 19)


def test_the_decomposition(lesson):
    exact, rng = parts(lesson, 0.5), np.random.default_rng(1)
    bias2, variance = exact.bias2, exact.variance
    lesson.says(r"\sigma = 0.5", lesson.noise == 0.5)
    lesson.says("they agree, but their mean is wrong", variance[1] < 0.1, bias2[1] > 1)
    lesson.says(
        "they disagree, yet their mean is right",
        variance[9] > 1 > 10 * variance[3],
        bias2[[3, 9]].max() < 1e-20,
    )
    lesson.says(
        "Degrees 1 and 9 are about equally bad", near(bias2[1] + variance[1], variance[9], 0.1)
    )
    for degree, models in lesson.refits.items():
        fits = np.array([model(lesson.x_test) for model in models])
        measured = np.mean((fits - cubic(lesson.x_test) - rng.normal(0, 0.5, fits.shape)) ** 2)
        lesson.says(
            "The parts add up", near(measured, bias2[degree] + variance[degree] + 0.25, 0.15)
        )
        lesson.says(
            "Least squares is linear",
            np.allclose(lesson.exact(degree, 0.5), [bias2[degree], variance[degree]]),
        )
    lesson.says(
        "above all in the hole", -0.83 < lesson.x_test[np.argsort(fits.var(axis=0))[-5]] < -0.23
    )


def test_what_each_slider_moves(lesson):
    quiet, loud = parts(lesson, 0.5), parts(lesson, 1)
    lesson.says(
        "The variance is four times as large",
        near(loud.variance, 4 * quiet.variance, 1e-9),
        (loud.bias2 == quiet.bias2).all(),
    )
    explorer = explorers.BiasVariance()
    for seed in range(5):
        redraws = shown(explorer, seed=seed)
        lesson.says(
            "Bias² drops to zero at degree 3", redraws.bias2[2] > 0, not redraws.bias2[3:].any()
        )
        lesson.says("Variance grows with every degree", rising(redraws.variance))
    sine = shown(explorer, target="sine").bias2
    lesson.says("its bias fades instead of vanishing", falling(sine[1:12:2]), sine[11] > 0)
    for target in ("abs", "step"):
        few, plenty = (shown(explorer, target=target, sample_size=n).bias2 for n in (20, 200))
        lesson.says(
            "bias falls at first and then explodes", few[:8].min() < few[0] / 2, few[19] > 100
        )
        lesson.says("With 200 points the bias stays low", plenty[8:].max() < plenty[0] / 5)


def test_learning_curves(lesson):
    train, true = lesson.degree_6["train"], lesson.degree_6["true"]
    lesson.says("No, it rises", rising(train), falling(true))
    lesson.says("they meet almost on the noise floor", near([train[-1], true[-1]], 0.01, 0.08))
    explorer = explorers.LearningCurves()
    for seed in range(3):
        medians = shown(explorer, seed=seed)[1]
        best = np.nanargmin(medians[1], axis=1)[[SIZES.index(n) for n in lesson.sizes]]
        by_hand = [lesson.true[n].argmin() for n in lesson.sizes]
        lesson.says("another run may differ by two", np.abs(best - by_hand).max() <= 2)
        lesson.says("its lowest point moves to the right", rising(best[[0, 2, 3, 4, 5]]))
        lesson.says("they meet far above it", (medians[:, -1, 1] > 0.09).all())
        lesson.says("overfitting starts sooner and is worse", falling(medians[1, :, 9]))
    lesson.says(
        "For the cubic it stays at degree 3",
        set(np.nanargmin(shown(explorer, target="cubic")[1, 1], axis=1)) == {3},
    )


def test_the_simulation_floor(lesson):
    lesson.says(r"own noise, $\sigma = 0.1$", near(lesson.parts.noise, 0.01))
    lesson.says(
        "the simulation sits on the exact line", near(lesson.variance, lesson.parts.variance, 0.3)
    )
    lesson.says("about 2,400 at degree 14", near(lesson.parts.variance[14], 2400))
    lesson.says(
        "reads about 12 on average, where the truth is 0",
        near([lesson.readings.mean(), lesson.floor], 12, 0.1),
    )
    lesson.says("usually leaves a negative number", np.mean(lesson.readings < lesson.floor) > 0.6)
    lesson.says("a few times above it", np.mean(lesson.readings > 3 * lesson.floor) > 0.03)

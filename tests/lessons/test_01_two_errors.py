import numpy as np
from helpers.explorers.two_errors import TEST_SIZES, score_test_sets, sit_exams

import helpers
from helpers import cubic, explorers
from tests.lessons.evidence import falling, many, near, rising, shown


def test_the_parable(lesson):
    right = {name: f(lesson.questions) == lesson.answers for name, f in lesson.students.items()}
    ellie, irene = ([r[:1000].mean(), r[1000:].mean()] for r in right.values())
    lesson.says("perfect on any question she has seen, and stuck on any other", ellie == [1, 0])
    lesson.says("Ellie's 100%", ellie[0] == 1, near(sit_exams(0)[0], [100, 100 * irene[0]], 1e-9))
    lesson.says("right about 90% of the time", near(irene, 0.9, 0.03))
    lesson.says("“yes” above 0.5", near(lesson.best_cut, 0.5))
    crossings = [np.argmax(np.subtract(*sit_exams(seed)[1]) > 0) for seed in range(10)]
    lesson.says("crosses Irene's near 90%", near(crossings, 90))


def test_the_running_example(lesson):
    data, model, x = lesson.data, lesson.model, np.linspace(-1, 1, 9)
    lesson.says(
        "5 + 1.2x - 3.4x^2 + 5.6x^3", np.allclose(cubic(x), np.polyval([5.6, -3.4, 1.2, 5], x))
    )
    lesson.says(r"\sigma = 0.1", near(np.std(data.y_test - cubic(data.x_test)), 0.1, 0.1))
    lesson.says("almost on top of the dashed target", np.abs(model(x) - cubic(x)).max() < 0.15)
    lesson.says("a wide hole on the left", np.diff(np.sort(data.x_train))[2] > 0.5)
    lesson.says(r"\sigma^2 = 0.01", near(lesson.true_error(cubic), 0.01, 1e-12))
    ours = helpers.true_error(helpers.fit_polynomial(data.x_train, data.y_train, 3), cubic, 0.1)
    lesson.says("exact for our polynomials", near(lesson.true_error(model), ours, 1e-10))
    train, test = (
        lesson.error(model, data.x_train, data.y_train),
        lesson.error(model, data.x_test, data.y_test),
    )
    lesson.says("the training error is even above the test error", train > test, near(train, ours))


def test_training_error_flatters(lesson):
    train, test, true = many(count=4000, max_degree=3)
    train, test, true = train[:, 3], test[:, 3], true[:, 3]
    lesson.says(
        "well below $R$, and below the noise floor too", train.mean() < 0.0085 < 0.01 < true.min()
    )
    lesson.says("The test error is equal to $R$", near(test.mean(), true.mean(), 0.02))
    lesson.says("in about 22% of samples", near(np.mean(train > 0.01), 0.22, 0.1))
    lesson.says("in about 11%", near(np.mean(train > test), 0.11, 0.15))
    lesson.says(
        "follows the formula down to zero", np.allclose(lesson.measured, lesson.formula, atol=3e-4)
    )


def test_the_clouds(lesson):
    train, test, true = np.median(many(), axis=1)[:, 3:]
    lesson.says("The test cloud stays about level with the cloud of $R$", near(test, true, 0.3))
    lesson.says("the training cloud sinks", falling(train), rising(test), rising(true))
    more = np.median(many(size=100, count=200), axis=1)
    closer = np.abs(more[:, 3:] - 0.01) < np.abs(np.array([train, test, true]) - 0.01)
    lesson.says("more data pulls all three toward the noise floor", closer.all())
    lesson.says(
        "more noise lifts all three together",
        near(np.median(many(noise=0.2), axis=1)[0, 3:], 4 * train),
    )
    lesson.says("Below degree 3 they meet well above the floor", (more[:, :3] > 0.5).all())


def test_a_test_error_is_a_mean(lesson):
    scores, _, risk, spread = score_test_sets("cubic", 3, seed=5)
    law = spread / np.sqrt(TEST_SIZES)
    lesson.says(r"follows the $1/\sqrt{m}$ law", near(scores.std(axis=1), law, 0.25))
    lesson.says("The mean stays at $R$", near(np.mean(lesson.scores), risk, 0.01))
    lesson.says(
        "about 200 test points to bring the typical miss down to 10%",
        near(spread / risk / 200**0.5, 0.1),
    )
    data = lesson.data
    wiggly = lesson.fit(data.x_train, data.y_train, 8)
    lesson.says("1.96 standard errors", near(lesson.coverage(lesson.model, 500), 0.95, 0.02))
    small = lesson.coverage(wiggly, 10), lesson.coverage(lesson.model, 10), 0.88
    lesson.says("The figure of 95%", rising(small))
    miss = np.sort((wiggly(np.linspace(-1, 1, 500)) - cubic(np.linspace(-1, 1, 500))) ** 2)
    lesson.says("Much of its error sits in a narrow range", miss[-100:].sum() > 0.7 * miss.sum())


def test_shift(lesson):
    explorer, data = explorers.Shift(), lesson.data
    lesson.says(
        "test error of 0.03", near(lesson.error(lesson.quintic, data.x_test, data.y_test), 0.03)
    )
    lesson.says("It grows more than tenfold", shown(explorer, shift=0.5)[2][-1] > 0.3)
    assert near(
        shown(explorer, shift=0.5)[2][-1], helpers.true_error(lesson.quintic, cubic, 0.1, 0.5), 1e-9
    )
    risks = np.median(
        [[shown(explorer, seed=s, degree=d)[2] for d in range(11)] for s in range(15)], axis=0
    )
    lesson.says(
        "Degree 3 suffers too, but it holds up best",
        risks[3, 20] > 2 * risks[3, 0],
        risks[:, 20].argmin() == 3,
    )

import numpy as np

from assignments import expect


def draw(rng):
    while True:  # until the right answer and the mistake are far apart
        y_train, y_test = rng.normal(rng.uniform(5, 10), 2, size=(2, 8)).round(1)
        if abs(y_train.mean() - y_test.mean()) > 0.5:
            return {"y_train": y_train, "y_test": y_test}, {}


def check_test_error(answer, case):
    y_train, y_test = case.data["y_train"], case.data["y_test"]
    mistakes = {"You fitted the constant to the test labels.": np.var(y_test)}
    expect(answer, np.mean((y_test - y_train.mean()) ** 2), mistakes)

"""Terms of format 1 mark as they always did, and released practice copies keep their answers."""

import json
import zipfile
from pathlib import Path

import pytest

from assignments.loading import FORMAT_1, Checks
from helpers.practice import Homework
from tests.assignments.answers import hw1, hw2, hw3, hw4, hw5

TERM = Path(__file__).parents[1] / "homework" / "term_format_1.zip"
HW1, HW2, HW3, HW4, HW5 = FORMAT_1
LENIENT = {(HW2, "choose_degree"), (HW4, "choose_degree")}  # they pass the narrowest gap


def stored(name):
    with zipfile.ZipFile(TERM) as term:
        return Homework(Checks.format_1(name), **json.loads(term.read(f"variants/{name}.json"))[0])


@pytest.mark.parametrize(
    ("name", "answers"), list(zip(FORMAT_1, (hw1, hw2, hw3, hw4, hw5), strict=True))
)
def test_a_stored_term_still_tells_right_from_wrong(name, answers):
    homework = stored(name)
    for question in Checks.format_1(name).questions:
        right, (_, wrong) = answers.RIGHT[question][0], answers.WRONG[question][0]
        if question in homework._key:
            right, wrong = right(homework.data), wrong(homework.data)
        assert homework.judge(question, right).credit == 1
        assert homework.judge(question, wrong).credit < 1 or (name, question) in LENIENT


@pytest.mark.parametrize(
    ("name", "question", "answer", "then"),
    [
        (HW1, "standard_error", lambda *a: hw1.bootstrap(hw1.losses(*a), 50), 0),
        (HW2, "choose_degree", hw2.rule(lambda train, held: abs(held - train).argmin()), 1),
        (HW3, "decompose", hw3.but(1, lambda fits, *_: fits.std(0).mean() ** 2), 1),
        (HW4, "simplest_good_degree", lambda mean, error: mean.argmin() - 2, 1),
    ],
)
def test_a_stored_term_keeps_even_its_unfair_verdicts(name, question, answer, then):
    assert stored(name).judge(question, answer).credit == then
    assert Homework.practice(name).judge(question, answer).credit == 1 - then


@pytest.mark.parametrize(
    ("name", "question", "typed"),
    [
        (HW1, "expected_error", 9.26),
        (HW3, "noise_floor", 0.178),
        (HW4, "reported_error", 3.014),
        (HW5, "forecasts", ["rises", "falls", "rises", "rises", "falls", "rises"]),
    ],
)
def test_an_answer_typed_into_a_released_practice_copy_is_still_right(name, question, typed):
    assert Homework.practice(name, seed=0).judge(question, typed).credit == 1

"""Right answers always pass, wrong ones never do, and a refusal says what to change.

`TERMS=100 pytest tests/assignments/test_fairness.py` tries more of the hidden test inputs.
"""

import os
from functools import cache
from importlib import import_module

import numpy as np
import pytest

from assignments import Homework
from assignments.loading import ASSIGNMENTS, Checks, folder_of

pytestmark = pytest.mark.slow
TERMS = int(os.environ.get("TERMS", 6))  # each draws other test inputs
VARIANTS = 256
CHECKS = {name: Checks.read(folder_of(name) / "checks.py") for name in ASSIGNMENTS}
ANSWERS = {name: import_module(f"tests.assignments.answers.{name[:3]}") for name in ASSIGNMENTS}
QUESTIONS = [(name, question) for name in ASSIGNMENTS for question in CHECKS[name].questions]


@cache
def variant(name, number):
    return Homework(CHECKS[name], **CHECKS[name].draw(np.random.default_rng(number)))


def is_about_own_data(name, question):
    return question in variant(name, 0)._key


def verdicts(name, question, answer):
    if is_about_own_data(name, question):
        everyone = [variant(name, number) for number in range(VARIANTS)]
        return [homework.judge(question, answer(homework.data)) for homework in everyone]
    return [variant(name, seed).judge(question, answer, seed) for seed in range(TERMS)]


def each(kind):
    for name, question in QUESTIONS:
        for number, answer in enumerate(getattr(ANSWERS[name], kind)[question]):
            yield pytest.param(name, question, answer, id=f"{name[:3]}-{question}-{number}")


@pytest.mark.parametrize(("name", "question", "answer"), list(each("RIGHT")))
def test_a_right_answer_always_earns_full_marks(name, question, answer):
    assert [v.message for v in verdicts(name, question, answer) if v.credit < 1] == []


@pytest.mark.parametrize(("name", "question", "wrong"), list(each("WRONG")))
def test_a_wrong_answer_is_always_refused_with_its_reason(name, question, wrong):
    words, answer = wrong
    found = verdicts(name, question, answer)
    assert [v.message for v in found if v.credit > 0.5 or v.message[0] != "✗"] == []
    assert [v.message for v in found if words not in v.message] == []


@pytest.mark.parametrize(("name", "question"), QUESTIONS)
def test_nonsense_gets_a_sentence_and_no_marks(name, question):
    values = [None, "three", [], {}, {1: 2}, [[1], [1, 2]], np.nan, 1j, np.ones((2, 3)), -1e300]
    values += [np.array(-5.0), ("a", "b"), [None] * 3, [None] * 5, np.ones((6, 1)), 10**400]
    for answer in [*values, *(lambda *_, value=value: value for value in values), lambda: 0]:
        verdict = variant(name, 0).judge(question, answer)
        assert (verdict.credit, verdict.message[0]) == (0, "✗")


@pytest.mark.parametrize(("name", "question"), [q for q in QUESTIONS if is_about_own_data(*q)])
def test_a_classmates_answer_seldom_passes(name, question):
    passed = [
        variant(name, mine).judge(question, variant(name, theirs).answer(question)).credit == 1
        for theirs in range(20)
        for mine in range(20, 100)
    ]
    assert np.mean(passed) < 0.12

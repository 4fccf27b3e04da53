"""One learner's copy of one assignment."""

import base64
import hashlib
import json
import lzma
import unicodedata
from importlib import import_module
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from assignments.verdict import Case, Numbers, Verdict, judge

HANDOUT_FORMAT = 1
ASSIGNMENTS = (
    "hw1_two_errors",
    "hw2_u_curve",
    "hw3_bias_variance",
    "hw4_model_selection",
    "hw5_double_descent",
)


class Homework:
    """A learner's `data`, and a `check` for each question. Start from `practice` or `handout`."""

    def __init__(self, assignment: str, data: Numbers, key: Numbers | None = None) -> None:
        self._module, self._data, self._key = module_of(assignment), data, key
        shared = getattr(self._module, "SHARED", {})
        arrays = {name: np.array(values)[()] for name, values in (shared | data).items()}
        self.data = SimpleNamespace(**arrays)

    @classmethod
    def practice(cls, assignment: str, seed: int = 0) -> "Homework":
        """A copy that knows its answers. Another seed gives other data."""
        return cls(assignment, *module_of(assignment).draw(np.random.default_rng(seed)))

    @classmethod
    def handout(
        cls, assignment: str, student_id: object, *, format: int, needs: str, term: str, packed: str
    ) -> "Homework":
        """The variant that this ID picks from those packed into a handout."""
        if format > HANDOUT_FORMAT:
            raise ValueError(f"this handout needs version {needs} of the course: please update")
        if not plain_id(student_id):
            print("Type your ID in the first cell, then run the notebook again from the top.")
        variants = json.loads(lzma.decompress(base64.b64decode(packed)))
        variant = variants[variant_number(term, student_id, len(variants))]
        return cls(assignment, variant["data"], variant.get("key"))

    def check(self, question: str, answer: Any) -> None:
        """Say whether the answer is right, and name the mistake if it is not."""
        print(self._judge(question, answer).message)

    def answer(self, question: str) -> Any:
        """The answer to a question about this data. A handout does not hold it."""
        if self._key is None:
            raise ValueError("a handout holds no answers: work this one out from your data")
        if question not in self._key or question not in self._module.CHECKS:
            raise ValueError(f"{question!r} has no stored answer: see its worked solution")
        return self._key[question]

    def _judge(self, question: str, answer: Any, seed: int = 0) -> Verdict:
        checks = self._module.CHECKS
        if question not in checks:
            raise ValueError(f"question must be one of {', '.join(checks)}, not {question!r}")
        case = Case(self._data, self._key, np.random.default_rng(seed))
        return judge(checks[question], answer, case)


def module_of(assignment: str) -> ModuleType:
    if assignment not in ASSIGNMENTS:
        raise ValueError(f"assignment must be one of {', '.join(ASSIGNMENTS)}, not {assignment!r}")
    return import_module(f"assignments.{assignment}.checks")


def plain_id(student_id: object) -> str:
    return "".join(unicodedata.normalize("NFKC", str(student_id)).casefold().split())


def variant_number(term: str, student_id: object, count: int) -> int:
    text = f"{term}:{plain_id(student_id)}".encode(errors="replace")
    return int.from_bytes(hashlib.sha256(text).digest()) % count

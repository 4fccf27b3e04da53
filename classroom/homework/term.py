"""A term's folder: its secret, its variants, and nbgrader's course inside it."""

import base64
import hmac
import json
import lzma
import os
import secrets
import sqlite3
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.preprocessors import ComputeChecksums, SaveCells
from sqlalchemy import URL

from assignments.homework import ASSIGNMENTS, module_of
from classroom.errors import CommandError
from classroom.homework import editions
from classroom.saving import save

TERM_FORMAT = 1
VARIANTS = 256


@dataclass(frozen=True)
class Term:
    folder: Path
    secret: str

    @classmethod
    def create(cls, folder: Path) -> "Term":
        folder = folder.resolve()
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise CommandError(f"{folder} already exists, and a term is never overwritten")
        folder.mkdir(parents=True, exist_ok=True)
        # nbgrader runs `alembic` to stamp a new gradebook, and the environment may not be active.
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        # Built aside, so that an interruption leaves an empty folder and not half a term.
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            draft = cls(Path(scratch), secrets.token_hex(32))
            for assignment in ASSIGNMENTS:
                print(f"Drawing {VARIANTS} variants of {assignment}", flush=True)
                draft._add(assignment)
            for part in draft.folder.iterdir():
                part.rename(folder / part.name)
        save(folder / "term.json", as_json({"format": TERM_FORMAT, "secret": draft.secret}))
        return cls(folder, draft.secret)

    @classmethod
    def open(cls, folder: Path) -> "Term":
        if not (folder / "term.json").is_file():
            raise CommandError(f"{folder} is not a term: make one with `homework new`")
        stored = load_json(folder / "term.json")
        if not isinstance(stored.get("format"), int):
            raise CommandError(f"{folder / 'term.json'} is damaged: it has no format number")
        if stored["format"] > TERM_FORMAT:
            raise CommandError(
                f"{folder} has format {stored['format']}, from a later release: update the course"
            )
        if not (folder / "nbgrader" / "gradebook.db").is_file():
            raise CommandError(f"{folder} has lost nbgrader/gradebook.db: restore it from a backup")
        return cls(folder.resolve(), stored["secret"])

    def derive(self, purpose: str) -> str:
        """Hexadecimal digits that cannot be guessed, and that do not reveal the secret."""
        return hmac.digest(self.secret.encode(), purpose.encode(), "sha256").hex()

    @property
    def id(self) -> str:
        return self.derive("id")[:12]

    @property
    def watermark(self) -> str:
        return self.derive("watermark")[:12]

    @property
    def course(self) -> Path:
        return self.folder / "nbgrader"

    @property
    def db_url(self) -> str:
        path = str(self.course / "gradebook.db")
        return URL.create("sqlite", database=path, query={"timeout": "60"}).render_as_string()

    def path(self, stage: str, assignment: str, student: str = "") -> Path:
        """Where nbgrader keeps a notebook: source, release, submitted or autograded."""
        return self.course / stage / student / assignment / f"{assignment}.ipynb"

    def notebook(self, stage: str, assignment: str, student: str = "") -> NotebookNode:
        return nbformat.read(self.path(stage, assignment, student), as_version=4)

    def variants(self, assignment: str) -> list[dict[str, Any]]:
        return load_json(self.folder / "variants" / f"{assignment}.json")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Admit one run at a time. SQLite's lock ends with its process, however that ends."""
        with closing(sqlite3.connect(self.course / "lock", timeout=0)) as lock:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                raise CommandError(f"another command is grading {self.folder}") from None
            yield

    def _add(self, assignment: str) -> None:
        draws = (
            module_of(assignment).draw(np.random.default_rng(int(seed, 16)))
            for seed in (self.derive(f"{assignment} {number}") for number in range(VARIANTS))
        )
        variants = [{"data": data, "key": key} for data, key in draws]
        save(self.folder / "variants" / f"{assignment}.json", as_json(variants))

        fields = {"term": self.id, "version": version("generalization-notebooks")}
        public = [{"data": variant["data"]} for variant in variants]
        handout = editions.handout(assignment, packed=_pack(public), **fields)
        solved = editions.solutions(assignment, self.watermark, packed=_pack(variants), **fields)
        editions.write(handout, self.folder / "handout" / f"{assignment}.ipynb")
        editions.write(handout, self.path("release", assignment))
        editions.write(solved, self.folder / "solutions" / f"{assignment}.ipynb")

        with Gradebook(self.db_url) as gradebook:
            gradebook.add_assignment(assignment)
        names = {"assignment": assignment, "notebook": assignment, "db_url": self.db_url}
        source = editions.marking(assignment)
        for step in (ComputeChecksums, SaveCells):
            source, _ = step().preprocess(source, {"nbgrader": names})
        editions.write(source, self.path("source", assignment))


def _pack(variants: list[dict[str, Any]]) -> str:
    return base64.b64encode(lzma.compress(as_json(variants), preset=4)).decode()


def as_json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":"), default=lambda array: array.tolist()).encode()


def load_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise CommandError(f"{path} is damaged ({error}): restore it from a backup") from None

"""A term's folder: its secret, its variants, and nbgrader's course inside it."""

import hmac
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from sqlalchemy import URL

from assignments.loading import Checks
from classroom.errors import CommandError

TERM_FORMAT = 2


@dataclass(frozen=True)
class Term:
    folder: Path
    secret: str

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
    def assignments(self) -> list[str]:
        return sorted(path.stem for path in (self.course / "source").glob("*/*.ipynb"))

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

    def checks(self, assignment: str) -> Checks:
        """The term's own copy. A term of format 1 has none, so those stay in the package."""
        path = self.folder / "checks" / f"{assignment}.py"
        if not path.exists() and load_json(self.folder / "term.json")["format"] == 1:
            return Checks.format_1(assignment)
        return Checks.read(path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Admit one run at a time. SQLite's lock ends with its process, however that ends."""
        with closing(sqlite3.connect(self.course / "lock", timeout=0)) as lock:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                raise CommandError(f"another command is grading {self.folder}") from None
            yield


def as_json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":"), default=lambda array: array.tolist()).encode()


def load_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise CommandError(f"{path} is damaged ({error}): restore it from a backup") from None

"""Make a term."""

import os
import secrets
import sysconfig
import tempfile
from importlib.metadata import version
from pathlib import Path

import numpy as np
from nbgrader.api import Gradebook
from nbgrader.preprocessors import ComputeChecksums, SaveCells

from assignments.homework import pack
from assignments.loading import ASSIGNMENTS, Checks, folder_of
from classroom.errors import CommandError
from classroom.homework import editions
from classroom.homework.term import TERM_FORMAT, Term, as_json
from classroom.saving import save

VARIANTS = 256


def create_term(folder: Path) -> Term:
    folder = folder.resolve()
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise CommandError(f"{folder} already exists, and a term is never overwritten")
    folder.mkdir(parents=True, exist_ok=True)
    # nbgrader runs `alembic` to stamp a new gradebook, and the environment may not be active.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    # Built aside, so that an interruption leaves an empty folder and not half a term.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        draft = Term(Path(scratch), secrets.token_hex(32))
        for assignment in ASSIGNMENTS:
            print(f"Drawing {VARIANTS} variants of {assignment}", flush=True)
            _add(draft, assignment)
        for part in draft.folder.iterdir():
            part.rename(folder / part.name)
    save(folder / "term.json", as_json({"format": TERM_FORMAT, "secret": draft.secret}))
    return Term(folder, draft.secret)


def _add(term: Term, assignment: str) -> None:
    checks = Checks.read(folder_of(assignment) / "checks.py")
    save(term.folder / "checks" / f"{assignment}.py", checks.source.encode())
    variants = [
        checks.draw(np.random.default_rng(int(seed, 16)))
        for seed in (term.derive(f"{assignment} {number}") for number in range(VARIANTS))
    ]
    save(term.folder / "variants" / f"{assignment}.json", as_json(variants))

    fields = {"term": term.id, "version": version("generalization-notebooks")}
    private = pack(checks, variants, for_teacher=True)
    handout = editions.handout(assignment, packed=pack(checks, variants), **fields)
    solved = editions.solutions(assignment, term.watermark, packed=private, **fields)
    editions.write(handout, term.folder / "handout" / f"{assignment}.ipynb")
    editions.write(handout, term.path("release", assignment))
    editions.write(solved, term.folder / "solutions" / f"{assignment}.ipynb")

    with Gradebook(term.db_url) as gradebook:
        gradebook.add_assignment(assignment)
    names = {"assignment": assignment, "notebook": assignment, "db_url": term.db_url}
    source = editions.marking(assignment)
    for step in (ComputeChecksums, SaveCells):
        source, _ = step().preprocess(source, {"nbgrader": names})
    editions.write(source, term.path("source", assignment))

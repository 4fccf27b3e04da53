"""Make every edition of an assignment from its one master.

`python -m classroom.homework.editions` rewrites the practice copies in notebooks/homework.
"""

import re
from copy import deepcopy
from importlib.resources import files
from pathlib import Path
from string import Template

import nbformat
from nbformat import NotebookNode

from assignments.homework import HANDOUT_FORMAT
from assignments.loading import ASSIGNMENTS
from classroom.saving import save

BODY = re.compile(r"^( +)### BEGIN SOLUTION\n(.*?)^ +### END SOLUTION$", re.M | re.S)
VALUE = re.compile(r"^(\w+) = (.*)  # SOLUTION$", re.M)
CHECK = re.compile(r'homework\.check\("(\w+)"')
TEXT_STUB = "YOUR ANSWER HERE"


def master(name: str) -> NotebookNode:
    text = (files("assignments") / name / f"{name}.ipynb").read_text("utf-8")
    return nbformat.reads(text, as_version=4)


def role(cell: NotebookNode) -> NotebookNode:
    """nbgrader's record of a cell: `solution` for an answer, `grade` if it carries marks."""
    return cell.metadata.get("nbgrader", {})


def practice(assignment: str) -> NotebookNode:
    """For a learner alone: checks that know the answers, and folded worked solutions."""
    notebook = master(assignment)
    solved = {cell.id: _solved(cell).source for cell in notebook.cells}
    notebook.cells = [_blank(cell) for cell in notebook.cells]
    for cell in notebook.cells:
        question = cell.id.partition("-")[0]
        if _tagged(cell, "worked"):
            code = solved[f"{question}-answer"]
            lead = (
                "This line looks up the answer for your data:\n\n"
                if "homework.answer" in code
                else ""
            )
            cell.source = _folded(
                "Worked solution", f"{cell.source}\n\n{lead}```python\n{code}\n```"
            )
        elif _tagged(cell, "rubric"):
            cell.source = _folded("Mark it yourself", f"> {solved[question]}\n\n{cell.source}")
        elif cell.id == "setup":
            cell.source = cell.source.replace('"checks.py"', f'"{assignment}"')
        cell.metadata = {}
    notebook.cells.insert(_position(notebook, "setup"), _frame("practice-intro"))
    return notebook


def handout(assignment: str, **fields: str) -> NotebookNode:
    """For a class. The fields are `term`, `version` and the `packed` variants."""
    notebook = _for_class(assignment, "handout-intro", fields)
    kept = [cell for cell in notebook.cells if not _tagged(cell, "worked", "rubric")]
    notebook.cells = [*map(_blank, kept), _frame("hand-in")]
    for cell in notebook.cells:
        cell.metadata.deletable = False
        cell.metadata.editable = cell.id == "student-id" or bool(role(cell).get("solution"))
    return notebook


def solutions(assignment: str, watermark: str, **fields: str) -> NotebookNode:
    """For the teacher. Only a cell with the watermark may look up an answer while it is marked."""
    notebook = _for_class(assignment, "solutions-intro", fields)
    notebook.cells = [_solved(cell, f"  # from the key {watermark}") for cell in notebook.cells]
    return notebook


def marking(assignment: str) -> NotebookNode:
    """What nbgrader runs, once a student's answers are in it: hidden checks, and the rubric."""
    notebook = master(assignment)
    cells = [_frame("marking-setup")]
    for cell in map(_blank, notebook.cells):
        if check := CHECK.match(cell.source):
            cell.source = _frame("marking-check", name=check[1]).source
            cell.metadata.question = check[1]
        if not (_tagged(cell, "practice", "worked") or cell.id.endswith(("setup", "hints"))):
            cells.append(cell)
    notebook.cells = cells
    return notebook


def _for_class(assignment: str, intro: str, fields: dict[str, str]) -> NotebookNode:
    notebook = master(assignment)
    setup = _frame("handout-setup", assignment=assignment, **fields)
    setup.metadata.jupyter = {"source_hidden": True}
    at = _position(notebook, "setup")
    notebook.cells[at : at + 1] = [_frame(intro, **fields), setup]
    kept = [cell for cell in notebook.cells if not _tagged(cell, "practice")]
    notebook.cells = [_frame("student-id"), *kept]
    notebook.metadata.generalization = {
        "format": HANDOUT_FORMAT,
        "assignment": assignment,
        "term": fields["term"],
        "needs": fields["version"],
    }
    return notebook


def _frame(cell_id: str, /, **fields: str) -> NotebookNode:
    text = (files("classroom.homework") / "frame.ipynb").read_text("utf-8")
    frame = nbformat.reads(text, as_version=4)
    cell = frame.cells[_position(frame, cell_id)]
    cell.source = Template(cell.source).substitute(fields)
    return cell


def _position(notebook: NotebookNode, cell_id: str) -> int:
    return [cell.id for cell in notebook.cells].index(cell_id)


def _tagged(cell: NotebookNode, *tags: str) -> bool:
    return bool(set(tags) & set(cell.metadata.get("tags", [])))


def _folded(summary: str, text: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{text}\n\n</details>"


def _blank(cell: NotebookNode) -> NotebookNode:
    cell = deepcopy(cell)
    if cell.cell_type == "code":
        cell.source = BODY.sub(r"\1raise NotImplementedError  # your code here", cell.source)
        cell.source = VALUE.sub(r"\1 = ...  # your answer here", cell.source)
        cell.outputs, cell.execution_count = [], None
    elif role(cell).get("solution"):
        cell.source = TEXT_STUB
    return cell


def _solved(cell: NotebookNode, comment: str = "") -> NotebookNode:
    cell = deepcopy(cell)
    cell.source = VALUE.sub(rf"\1 = \2{comment}", BODY.sub(r"\2", cell.source)).strip()
    return cell


def write(notebook: NotebookNode, path: Path) -> None:
    save(path, f"{nbformat.writes(nbformat.from_dict(notebook))}\n".encode())


if __name__ == "__main__":
    for name in ASSIGNMENTS:
        path = Path(str(files("classroom.notebooks.homework"))) / f"{name}.ipynb"
        write(practice(name), path)
        print(path)

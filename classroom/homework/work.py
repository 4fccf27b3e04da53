"""Read a student's file as plain cells, trusting nothing about its form."""

import ast
import json
import re
from dataclasses import dataclass
from typing import Any

from assignments.loading import ASSIGNMENTS, Checks, folder_of
from classroom.homework import limits
from classroom.homework.delivery import Unreadable

SCRIPT_CELL = re.compile(r"^# ?(?:%%|In ?\[[ \d]*\]:).*$", re.M)
SETUP = re.compile(r"Homework\.(?:handout|practice)\(\s*[\"'](\w+)[^()]*\)")
TERM = re.compile(r"\bterm ?= ?[\"'](\w+)")
TYPED_ID = re.compile(r"^STUDENT_ID *=(.*)$", re.M)
PICTURE = re.compile(r"attachment:([^)\s]*)")


@dataclass(frozen=True)
class Cell:
    id: str
    is_code: bool
    source: str


@dataclass(frozen=True)
class Work:
    cells: list[Cell]
    is_script: bool = False

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells if cell.is_code)

    @property
    def assignment(self) -> str | None:
        """Named by the cell that loads the data, or else by the questions that are answered."""
        if (setup := SETUP.search(self.code)) and setup[1] in ASSIGNMENTS:
            return setup[1]
        names = set(re.findall(r"^(?:def )?(\w+)", self.code, re.M))
        checks = {name: Checks.read(folder_of(name) / "checks.py") for name in ASSIGNMENTS}
        counts = {name: len(names & checks[name].questions.keys()) for name in ASSIGNMENTS}
        best = [name for name in counts if counts[name] == max(counts.values())]
        return best[0] if len(best) == 1 else None

    @property
    def term(self) -> str | None:
        """The id of the term that issued this handout. It is empty for a practice copy."""
        setup = SETUP.search(self.code)
        return setup and "".join(TERM.findall(setup[0]))

    @property
    def typed_id(self) -> str:
        """The ID that was in force when the data were loaded."""
        lines = TYPED_ID.findall(self.code.partition("Homework.handout(")[0])
        try:
            return str(ast.literal_eval(lines[-1].strip()[:500])) if lines else ""
        except (ValueError, SyntaxError, TypeError):  # typed without its quotes, perhaps
            return re.sub(r"#.*|[\"'“”]", "", lines[-1][:500]).strip()


def read_work(name: str, content: bytes) -> Work:
    if not content.strip():
        raise Unreadable("empty file")
    try:  # whatever its name says, as browsers add .txt or .json to a notebook
        cells = json.loads(content)["cells"]
        work = Work([_cell(cell) for cell in cells[: limits.CELLS + 1] if isinstance(cell, dict)])
    except (ValueError, LookupError, TypeError, RecursionError):
        suffix = name.rpartition("/")[2].lower().rpartition(".")[2][:10]
        if suffix == "ipynb":
            raise Unreadable("corrupt notebook") from None
        if suffix != "py":
            raise Unreadable(f"not a notebook (.{suffix})") from None
        pieces = SCRIPT_CELL.split(_text(content.decode("utf-8-sig", "replace")))
        work = Work([Cell("", True, piece.strip()) for piece in pieces], is_script=True)
    if len(work.cells) > limits.CELLS:
        raise Unreadable(f"too many cells (over {limits.CELLS})")
    if not any(cell.source for cell in work.cells):
        raise Unreadable("empty notebook")
    return work


def _cell(cell: dict[str, Any]) -> Cell:
    # A pasted cell gets a new id but keeps its metadata, so the metadata come first.
    cell_id = _dig(cell, "metadata", "nbgrader", "grade_id") or cell.get("id")

    def embed(match: re.Match[str]) -> str:
        for kind in ("image/png", "image/jpeg"):
            if data := _text(_dig(cell, "attachments", match[1], kind)):
                cell["attachments"].pop(match[1])  # once each, so that the text cannot balloon
                return f"data:{kind};base64,{re.sub(r'[^A-Za-z0-9+/=]', '', data)}"
        return f"attachment {match[1]}"

    is_code, source = cell.get("cell_type") == "code", _text(cell.get("source"))
    return Cell(_text(cell_id), is_code, source if is_code else PICTURE.sub(embed, source))


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    text = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return text.encode(errors="replace").decode().replace("\r\n", "\n").strip("\n").rstrip()

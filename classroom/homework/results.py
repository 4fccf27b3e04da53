"""Write grades.csv and the feedback pages from the gradebook."""

import csv
import hashlib
import io
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from nbgrader.api import Gradebook

from assignments.homework import plain_id
from classroom.homework import feedback
from classroom.homework.records import UNKNOWN, Record, load_records
from classroom.homework.term import Term, as_json, load_json
from classroom.saving import save

COLUMNS = ["student", "assignment", "score", "max_score", "status", "site_id", "late"]
COLUMNS += [f"q{number}" for number in range(1, 7)] + ["typed_id", "file", "feedback"]
# A spreadsheet starts a cell at a semicolon too, in countries that write decimal commas.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")


def publish(term: Term) -> None:
    records = _without_placed(load_records(term))
    ids = Counter((each.assignment, plain_id(each.current.typed_id)) for each in records)
    namesakes = Counter((each.assignment, each.student.casefold()) for each in records)
    outputs, rows, replies = _Outputs.open(term), [], defaultdict(list)
    with Gradebook(term.db_url) as gradebook:
        for record in records:
            name, upload = record.assignment, record.current
            row = {
                "student": record.student,
                "assignment": name,
                "site_id": record.site_id,
                "late": "yes" if upload.late else "no",
                "typed_id": upload.typed_id,
                "file": upload.path,
            }
            notes = _notes(record)
            state = "unknown assignment" if name == UNKNOWN else "not graded yet"
            if record.graded == upload.digest:
                marks = feedback.Marks.of(
                    gradebook.find_submission_notebook(name, name, record.key)
                )
                state = "needs marking" if None in marks.scores.values() else "graded"
                scores = {"score": marks.total, "max_score": marks.out_of, **marks.scores}
                row |= {key: f"{score:g}" for key, score in scores.items() if score is not None}
                row["feedback"] = f"feedback/{name}/{record.key}.html"
                notebook = term.notebook("autograded", name, record.key)
                outputs.write(row["feedback"], feedback.page(record, notebook, marks, notes))
                replies[name].append((record, term.folder / row["feedback"]))
            if plain_id(upload.typed_id) and ids[name, plain_id(upload.typed_id)] > 1:
                notes.append("ID shared with another submission")
            if not record.site_id and namesakes[name, record.student.casefold()] > 1:
                notes.append("name shared with another submission")
            rows.append(row | {"status": "; ".join([state, *notes])})
    written = outputs.write("grades.csv", _spreadsheet(rows))
    outputs.close()
    for name, pages in replies.items():
        _bundle(term.folder / "feedback" / f"{name}.zip", pages)

    states = Counter(row["status"].partition(";")[0] for row in rows)
    flagged = sum(";" in row["status"] for row in rows)
    tally = ", ".join(f"{state}: {number}" for state, number in states.items()) or "no submissions"
    print(f"{written} ({tally}; with notes: {flagged})")
    if states["needs marking"]:
        print("Scores leave out the written answers until you mark them with `homework mark`.")


def _without_placed(records: list[Record]) -> list[Record]:
    """Drop the rows of unknown files that `--assignment` has since given a place."""
    placed = {
        (upload.path, upload.digest)
        for record in records
        if record.assignment != UNKNOWN
        for upload in (record.current, *record.others)
    }
    return [
        record
        for record in records
        if record.assignment != UNKNOWN
        or (record.current.path, record.current.digest) not in placed
    ]


def _notes(record: Record) -> list[str]:
    upload = record.current
    notes = [upload.problem, *record.notes]
    if upload.quality and not plain_id(upload.typed_id):
        notes.append("ID missing")
    earlier = sum(other.quality == upload.quality for other in record.others)
    if earlier:
        notes.append(f"resubmission (the latest of {earlier + 1} files)")
    unused = [other for other in record.others if other.quality != upload.quality]
    notes += [
        f"also sent {o.path.rpartition('/')[2]}: {o.problem or 'not used'}" for o in unused[:3]
    ]
    if record.replaced_marked_work:
        was = [
            f"{old['question']} had {old['marks']:g}" for old in record.withdrawn if "marks" in old
        ]
        notes.append(f"replaces marked work ({', '.join(was) or 'its marks stand'})")
    return list(filter(None, notes))


def _spreadsheet(rows: list[dict[str, str]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for row in rows:
        texts = ("student", "status", "typed_id", "file")
        writer.writerow(row | {column: FORMULA.sub(r"\1'", row[column]) for column in texts})
    return text.getvalue().encode("utf-8-sig", "replace")  # the mark tells Excel that it is UTF-8


def _bundle(path: Path, pages: list[tuple[Record, Path]]) -> None:
    """One zip for the course site, which reads each student's number from the file's name."""
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for record, page in pages:
            prefix = record.current.reply_prefix
            archive.write(page, f"{prefix}feedback.html" if prefix else page.name)
    save(path, content.getvalue())


@dataclass
class _Outputs:
    """Remembers what we wrote, so that a file which the teacher has changed is never lost."""

    term: Term
    digests: dict[str, str] = field(default_factory=dict)

    @classmethod
    def open(cls, term: Term) -> "_Outputs":
        ledger = term.course / "written.json"
        return cls(term, load_json(ledger) if ledger.exists() else {})

    def close(self) -> None:
        save(self.term.course / "written.json", as_json(self.digests))

    def write(self, name: str, content: bytes) -> Path:
        path, digest = self.term.folder / name, hashlib.sha256(content).hexdigest()
        if path.exists() and self.digests.get(name) == digest:
            return path  # there is no news, so any edits stay where they are
        try:
            found = hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else digest
            if found not in {digest, self.digests.get(name)}:
                aside = path.rename(_unused(path, "edited"))
                print(f"You had edited {path.name}. Your version is now {aside}")
            save(path, content)
        except PermissionError:  # Windows, while a spreadsheet has the file open
            spare = _unused(path, "new")
            save(spare, content)
            print(f"{path.name} is open or read-only, so the new results are in {spare.name}.")
            return spare
        self.digests[name] = digest
        return path


def _unused(path: Path, label: str) -> Path:
    options = (path.with_stem(f"{path.stem}.{label}-{number}") for number in count(1))
    return next(option for option in options if not option.exists())

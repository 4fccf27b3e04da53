"""Grade whatever is pending, without ever losing a teacher's mark."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry

from assignments.homework import variant_number
from classroom.errors import CommandError
from classroom.homework import editions
from classroom.homework.autograde import Job, autograde
from classroom.homework.intake import take_in
from classroom.homework.limits import Limits
from classroom.homework.records import Record, load_records
from classroom.homework.repair import repair
from classroom.homework.results import publish
from classroom.homework.term import Term, as_json
from classroom.homework.work import Work, read_work
from classroom.homework.workers import Failure, run_all

ATTEMPTS = (True, True, False)  # whether to run the code: at the last, save the written answers


def grade(
    term: Term,
    submissions: Path | None,
    assignment: int | None = None,
    again: bool = False,
    limits: Limits = Limits(),  # noqa: B008 (it is frozen)
    jobs: int = 2,
) -> None:
    with term.locked():
        if submissions:
            take_in(term, submissions, assignment)
        records = load_records(term)
        for record in records if again else []:
            record.graded = ""
            record.save(term)
        pending = [record for record in records if record.is_pending]
        print(f"{len(pending)} to grade, {len(records) - len(pending)} unchanged.", flush=True)
        try:
            failed = Batch(term, limits).run(pending, jobs)
        except KeyboardInterrupt:
            print("\nInterrupted. The same command will carry on from here.")
            raise
        finally:
            publish(term)
    if failed:
        raise CommandError(f"{failed} could not be run: see their status, then grade again")


class Batch:
    def __init__(self, term: Term, limits: Limits) -> None:
        self.term, self.limits = term, limits
        self.notebook, self.variants = cache(term.notebook), cache(term.variants)

    def run(self, pending: list[Record], workers: int) -> int:
        """Grade these records, and count those whose code could not be run."""
        records = {(record.assignment, record.key): record for record in pending}
        jobs: Iterator[Job] = map(self.prepare, pending)
        failures: dict[tuple[str, str], str] = {}
        done = 0
        for run_code in ATTEMPTS:
            retry = []
            queue = (replace(job, run_code=job.run_code and run_code) for job in jobs)
            seconds = 2 * self.limits.notebook_seconds
            with closing(run_all(autograde, queue, workers, seconds)) as results:
                for job, result in results:
                    name = job.assignment, job.key
                    record = records[name]
                    if isinstance(result, Failure):
                        failures[name] = result
                        if run_code:
                            retry.append(job)
                            continue
                    if run_code:
                        failures.pop(name, None)
                        record.graded, record.notes = record.current.digest, record.notes + result
                    else:
                        record.notes.append(f"could not be run ({failures[name]})")
                    self._resolve(record)
                    record.save(self.term)
                    done += 1
                    remarks = "; ".join(filter(None, [record.current.problem, *record.notes]))
                    line = (
                        f"[{done}/{len(pending)}] {record.assignment}  {record.student}  {remarks}"
                    )
                    print(line.rstrip(), flush=True)
            jobs = iter(retry)
        return len(failures)

    def prepare(self, record: Record) -> Job:
        term, name, upload = self.term, record.assignment, record.current
        work = Work([])
        if upload.quality:
            work = read_work(upload.path, (record.folder(term) / upload.kept_as).read_bytes())
        template = self.notebook("source", name)
        repaired = repair(work, self.notebook("release", name), template)
        unlocked = term.watermark in work.code
        origins = {
            "a .py script, not a notebook": work.is_script,
            "another term's handout": work.term not in {term.id, "", None},
            "a practice copy, not the handout": work.term == "",
            "copied from the teacher's solutions": unlocked,
        }
        record.notes = [note for note, applies in origins.items() if applies] + repaired.notes
        self._withdraw_marks(
            record, _answers(repaired.notebook, "" if work.cells else upload.digest)
        )
        editions.write(repaired.notebook, term.path("submitted", name, record.key))

        variants = self.variants(name)
        checks = [cell for cell in template.cells if "question" in cell.metadata]
        brief = variants[variant_number(term.id, upload.typed_id, len(variants))] | {
            "checks": term.checks(name).source,
            "seed": int(term.derive(f"{name} hidden"), 16),
            "points": {cell.metadata.question: editions.role(cell).points for cell in checks},
            "unlocked": unlocked,
        }
        return Job(term, name, record.key, as_json(brief), self.limits, run_code=bool(work.cells))

    def _withdraw_marks(self, record: Record, answers: dict[str, str]) -> None:
        """A mark stands while its answer does. Otherwise it moves into the record."""
        changed = {name for name in record.answers if answers[name] != record.answers[name]}
        if record.answers and record.prepared != record.current.digest:
            with Gradebook(self.term.db_url) as gradebook:
                for grade in _entries(gradebook, record, "grades"):
                    if grade.manual_score is not None or grade.extra_credit is not None:
                        record.replaced_marked_work = True
                        if grade.name in changed:
                            marks = {"question": grade.name, "marks": grade.score}
                            record.withdrawn.append(marks)
                            grade.manual_score = grade.extra_credit = None
                for comment in _entries(gradebook, record, "comments"):
                    question = comment.name.partition("-")[0]
                    if comment.manual_comment:
                        record.replaced_marked_work = True
                        if question in changed:
                            remark = {"question": question, "comment": comment.manual_comment}
                            record.withdrawn.append(remark)
                            comment.manual_comment = None
                record.save(self.term)  # before the gradebook forgets them
                gradebook.db.commit()
        record.answers, record.prepared, record.graded = answers, record.current.digest, ""
        record.save(self.term)

    def _resolve(self, record: Record) -> None:
        """nbgrader asks for every standing mark to be confirmed. Its answer has not changed."""
        with Gradebook(self.term.db_url) as gradebook:
            for grade in _entries(gradebook, record, "grades"):
                if grade.manual_score is not None:
                    grade.needs_manual_grade = False
            gradebook.db.commit()


def _entries(gradebook: Gradebook, record: Record, kind: str) -> list:
    name = record.assignment
    try:
        return getattr(gradebook.find_submission_notebook(name, name, record.key), kind)
    except MissingEntry:
        return []


def _answers(notebook: NotebookNode, salt: str) -> dict[str, str]:
    """A digest of all the cells under each question's heading."""
    texts: dict[str, str] = defaultdict(lambda: salt)
    question = ""
    for cell in notebook.cells:
        question = cell.id.partition("-")[0] if cell.id.endswith("-prompt") else question
        texts[question] += cell.source
    return {name: hashlib.sha256(text.encode()).hexdigest()[:16] for name, text in texts.items()}

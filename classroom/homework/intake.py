"""Copy a delivery into the term, and decide which file counts for each student."""

import hashlib
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath

from assignments.homework import plain_id
from assignments.loading import ASSIGNMENTS
from classroom.homework import names
from classroom.homework.delivery import File, Unreadable, delivered
from classroom.homework.records import UNKNOWN, Record, Upload, load_records
from classroom.homework.term import Term
from classroom.homework.work import read_work
from classroom.saving import save


@dataclass(frozen=True)
class Arrival:
    file: File
    sender: names.Sender
    upload: Upload
    assignment: str | None


def take_in(term: Term, source: Path, assignment: int | None) -> None:
    records = defaultdict(list)
    keys = set()
    for record in load_records(term):
        records[record.assignment, _who(record)].append(record)
        keys.add((record.assignment, record.key.casefold()))
    with ExitStack() as stack:
        arrivals = [_inspect(file) for file in delivered(source, term.folder, stack)]
        fallback = ASSIGNMENTS[assignment - 1] if assignment else _prevailing(arrivals)
        for arrival in sorted(arrivals, key=_oldest_first):
            sender, upload = arrival.sender, arrival.upload
            who, name = _who(sender), arrival.assignment or fallback
            if name == UNKNOWN and any(_holds(records[a, who], upload) for a in ASSIGNMENTS):
                continue  # an earlier run was told where it belongs
            namesakes = records[name, who]
            found = _holds(namesakes, upload) or [r for r in namesakes if _same_student(r, upload)]
            if found:
                record = found[0]
                _offer(record, upload)
            else:
                stem = "-".join(filter(None, [names.slug(sender.student), sender.site_id[:20]]))
                options = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
                key = next(key for key in options if (name, key.casefold()) not in keys)
                record = Record(name, key, sender.student, sender.site_id, upload)
                keys.add((name, key.casefold()))
                namesakes.append(record)
            if upload.kept_as and not (record.folder(term) / upload.kept_as).exists():
                save(record.folder(term) / upload.kept_as, arrival.file.read())
            record.save(term)


def _inspect(file: File) -> Arrival:
    sender, content, work, problem = names.sender(file.path), b"", None, ""
    try:
        content = file.read()
        work = read_work(file.path, content)
    except Unreadable as reason:
        problem = str(reason)
    digest = hashlib.sha256(content or problem.encode()).hexdigest()
    suffix = names.slug(PurePosixPath(file.path).suffix or "file")[:10].lower()
    upload = Upload(
        path=file.path,
        digest=digest,
        kept_as=f"{digest[:12]}.{suffix}" if content else "",
        typed_id=work.typed_id if work else "",
        late=sender.late,
        number=sender.upload,
        reply_prefix=sender.reply_prefix,
        quality=2 - work.is_script if work else 0,
        problem=problem,
    )
    number = names.assignment_number(file.path)
    named = ASSIGNMENTS[number - 1] if number else None
    return Arrival(file, sender, upload, (work and work.assignment) or named)


def _oldest_first(arrival: Arrival) -> tuple[int, int, float, str]:
    file = arrival.file
    return arrival.upload.number, names.copy_number(file.path), file.modified, file.path


def _prevailing(arrivals: list[Arrival]) -> str:
    """The assignment that three in four of the recognized files belong to."""
    votes = Counter(arrival.assignment for arrival in arrivals if arrival.assignment)
    return next((name for name, n in votes.items() if n >= 0.75 * votes.total()), UNKNOWN)


def _who(person: Record | names.Sender) -> str:
    return f"/{person.site_id}" if person.site_id else person.student.casefold()


def _holds(records: list[Record], upload: Upload) -> list[Record]:
    return [
        record
        for record in records
        if any(
            (known.path, known.digest) == (upload.path, upload.digest)
            for known in (record.current, *record.others)
        )
    ]


def _same_student(record: Record, upload: Upload) -> bool:
    """Two plain files with one name may be two people. If in doubt, each keeps a row."""
    ids = plain_id(record.current.typed_id), plain_id(upload.typed_id)
    if record.site_id or upload.digest in {old.digest for old in (record.current, *record.others)}:
        return True
    if all(ids):
        return ids[0] == ids[1]
    return PurePosixPath(record.current.path).parent == PurePosixPath(upload.path).parent


def _offer(record: Record, upload: Upload) -> None:
    """The latest file wins, unless it is less readable. An old download never undoes a new one."""
    current = record.current
    known = [each for each in (current, *record.others) if each.digest == upload.digest]
    if known and (upload.digest == current.digest or upload.number <= current.number):
        return
    record.others = [each for each in record.others if each not in known]
    is_older = 0 < upload.number < current.number
    if upload.quality > current.quality or (upload.quality == current.quality and not is_older):
        record.current, upload = upload, current
    record.others.append(upload)

"""Read a delivery: who sent each file, for which assignment, and which files go together."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from assignments.homework import plain_id
from classroom.homework import names
from classroom.homework.assignment import Assignment
from classroom.homework.delivery import File, Unreadable
from classroom.homework.records import UNKNOWN, Fit
from classroom.homework.repair import repair
from classroom.homework.work import Work, read_work

SURELY_ALIKE = 3  # names or cells in common with an assignment: a lesson may share one or two
IMPORTED = re.compile(r"^[ \t]*(?:from +(\w+)|import +([\w., ]+)|%run +(?:-i +)?([\w-]+))", re.M)
QUOTED_FILE = re.compile(r"[\"']([^\"'\n]{1,100}\.\w{1,8})[\"']")
DOCUMENT = re.compile(r"\.(pdf|docx?|odt|rtf|pages|txt|md|html?|png|jpe?g|heic)$", re.I)


@dataclass(eq=False)
class Arrival:
    file: File
    sender: names.Sender
    digest: str
    problem: str = ""
    is_kept: bool = True  # it could be read, so there is something to copy
    typed_id: str = ""
    fits: dict[str, Fit] = field(default_factory=dict)
    shows: str = ""  # the assignment that its content leaves no doubt about
    hints: str = ""  # the one that it is a little like
    uses: set[str] = field(default_factory=set)  # the modules and files that its code names
    assignment: str = UNKNOWN
    is_assumed: bool = False  # nothing but the rest of the delivery says which assignment
    stray: str = ""
    host: "Arrival | None" = None  # without a site's number: the notebook that it came with
    beside: dict[str, "Arrival"] = field(default_factory=dict)
    with_document: bool = False

    @property
    def fit(self) -> Fit:
        return Fit.UNREADABLE if self.problem else self.fits.get(self.assignment, Fit.UNRELATED)

    @property
    def folder(self) -> str:
        return self.file.path.rpartition("/")[0]

    @property
    def order(self) -> tuple[int, int, float, str]:
        file = self.file
        return self.sender.upload, names.copy_number(file.path), file.modified, file.path


def fit_of(work: Work, assignment: Assignment) -> Fit:
    is_copy = work.is_copy_of(assignment)
    if not (is_copy or work.likeness(assignment)) or repair(work, assignment).is_blank:
        return Fit.UNRELATED
    return Fit.HANDOUT if is_copy and not (work.is_script or work.is_practice) else Fit.PARTIAL


def sort_out(
    files: list[File],
    assignments: list[Assignment],
    source: str,
    told: str,
    earlier: list[names.Sender],
) -> list[Arrival]:
    """`source` is the name of the zip or folder, and `told` the assignment that was given."""
    titles = [each.name for each in assignments]
    senders = names.senders([file.path for file in files], titles, earlier)
    arrivals = [_inspect(*pair, assignments) for pair in zip(files, senders, strict=True)]
    _find_hosts(arrivals)
    _assign(arrivals, titles, source, told)
    for parcel in _grouped(arrivals, _parcel):
        for arrival in parcel:
            if not arrival.problem:
                _find_companions(arrival, parcel)
    return sorted(arrivals, key=lambda arrival: (arrival.host is not None, arrival.order))


def _inspect(file: File, sender: names.Sender, assignments: list[Assignment]) -> Arrival:
    content = b""
    try:
        content = file.read()
        work = read_work(file.path, content)
    except Unreadable as reason:
        digest = hashlib.sha256(content or f"{reason} {file.size}".encode()).hexdigest()
        return Arrival(file, sender, digest, str(reason), is_kept=bool(content))
    arrival = Arrival(file, sender, hashlib.sha256(content).hexdigest(), typed_id=work.typed_id)
    if like := work.assignment_among(assignments):
        arrival.hints = like.name
        if work.is_copy_of(like) or work.likeness(like) >= SURELY_ALIKE:
            arrival.shows = like.name
    candidates = [like] if like and arrival.shows else assignments
    arrival.fits = {each.name: fit_of(work, each) for each in candidates}
    modules = re.findall(r"\w[\w-]*", " ".join(map(" ".join, IMPORTED.findall(work.code))))
    arrival.uses = {f"{module}.py" for module in modules} | set(QUOTED_FILE.findall(work.code))
    return arrival


def _grouped(arrivals: Iterable[Arrival], by: Callable[[Arrival], Hashable]) -> list[list[Arrival]]:
    groups = defaultdict(list)
    for arrival in arrivals:
        groups[by(arrival)].append(arrival)
    return list(groups.values())


def _parcel(arrival: Arrival) -> Hashable:
    """The same for all the files that one student surely sent together."""
    sender = arrival.sender
    return (sender.who, sender.download) if sender.site else arrival.host or arrival


def _find_hosts(arrivals: list[Arrival]) -> None:
    """A plain file that is nobody's homework goes with the notebook that it belongs to."""
    plain = [each for each in arrivals if not each.sender.site]
    everything = len(plain)
    for folder in _grouped(plain, lambda arrival: arrival.folder):
        works = [each for each in folder if each.shows and max(each.fits.values()) >= Fit.PARTIAL]
        by_name = {group[0].sender.who: group for group in _grouped(works, lambda w: w.sender.who)}
        for extra in set(folder) - set(works):
            hosts = by_name.get(extra.sender.who, [])
            if not hosts and len(by_name) == 1 and not extra.shows:
                is_own_folder = bool(extra.folder) and works[0].sender.from_folder
                is_code = extra.file.path.lower().endswith(".py") or not extra.problem
                is_used = extra.sender.filename in works[0].uses
                is_scratch = extra.sender.from_folder or extra.sender.filename == "helpers.py"
                if is_used or (is_code and not extra.typed_id and (is_own_folder or is_scratch)):
                    hosts = works
            elif extra.problem and extra.sender.from_folder and len(folder) == everything:
                continue  # hw1.pdf beside hw1.ipynb in one pile: they may be two students'
            ids = {plain_id(each.typed_id) for each in hosts}
            is_one_student = len(hosts) == 1 or (len(ids) == 1 and all(ids))
            if is_one_student and plain_id(extra.typed_id) in {"", *ids}:
                extra.host = max(hosts, key=lambda host: host.order)
    homes = {each.folder: each for each in plain if each.shows and each.sender.from_folder}
    for extra in plain:  # her package or her data, in a folder below the notebook
        for parent in map(str, PurePosixPath(extra.folder).parents if not extra.shows else []):
            host, below = homes.get(parent), extra.file.path.removeprefix(f"{parent}/")
            if host and not host.host and _named(below, host.uses):
                extra.host = host


def _named(path: str, uses: set[str]) -> bool:
    return path in uses or f"./{path}" in uses or f"{path.partition('/')[0]}.py" in uses


def _prevailing(choices: Iterable[str], share: float) -> str:
    votes = Counter(filter(None, choices))
    return next((name for name, n in votes.items() if n >= share * votes.total()), "")


def _assign(arrivals: list[Arrival], titles: list[str], source: str, told: str) -> None:
    """The content decides. A file that was handed in for another assignment is a stray."""
    named = {each: names.assignment_named(each.file.path, titles) or "" for each in arrivals}
    slots = {}  # what each of a site's downloads was for
    for download in _grouped((a for a in arrivals if a.sender.site), lambda a: a.sender.download):
        folder = download[0].sender.download
        shown = [each.shows for each in download if each.shows]
        stated = told or names.assignment_named(f"{source}/{folder}", titles)
        if len(shown) < 3:  # too few to outvote what a student called her file
            shown = [named[each] or each.shows for each in download if each.shows]
        slots[folder] = stated or _prevailing(shown, 0.501)
    for parcel in _grouped(arrivals, _parcel):
        company = _prevailing((each.shows for each in parcel), 1)
        for each in parcel:
            slot = slots[each.sender.download] if each.sender.site else ""
            each.assignment = each.shows or named[each] or company or slot or each.hints or told
            meant = slot or told or named[each]
            each.stray = meant if each.shows and meant != each.shows else ""
    usual = _prevailing((each.assignment for each in arrivals), 0.75)
    for each in arrivals:
        each.is_assumed = not (each.shows or named[each] or told)
        each.assignment = each.assignment or usual or UNKNOWN


def _find_companions(arrival: Arrival, parcel: list[Arrival]) -> None:
    by_name = {PurePosixPath(used).name: used for used in arrival.uses}
    home = PurePosixPath(
        arrival.sender.filename if arrival.sender.site else arrival.file.path
    ).parent
    for other in sorted(parcel, key=lambda each: each.order):
        path = PurePosixPath(other.sender.filename if other.sender.site else other.file.path)
        if other is arrival or not other.is_kept or other.shows and other.fit == Fit.HANDOUT:
            continue
        below = str(path.relative_to(home)) if path.is_relative_to(home) else path.name
        # Canvas renames a second upload of tools.py to tools-1.py.
        spellings = [path.name, re.sub(r"-\d+(?=\.\w+$)", "", path.name)]
        used = next((by_name[each] for each in spellings if each in by_name), "")
        if _named(below, arrival.uses):
            used = below
        if used and re.fullmatch(
            r"(\./)?(\w[^/\\:]*/)*\w[^/\\:]*", used
        ):  # and stays in the folder
            arrival.beside[used] = other
        elif DOCUMENT.search(path.name) and other.assignment == arrival.assignment:
            arrival.with_document = True

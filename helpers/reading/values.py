"""Turn cells into floats. A column is read in the spelling that fits most of its cells."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from functools import lru_cache, partial
from itertools import islice
from math import isnan
from statistics import mode

import numpy as np

from helpers.numerics.checks import Array

MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "none", "?"}
MISSING |= {"-", "--", "–", "—", ".", "..", "#div/0!", "#value!", "#num!", "#ref!"}
DIGITS = r"[1-9]\d?\d?([{0}\s'’]\d\d\d)+|[1-9]\d?([{0}]\d\d)+,\d\d\d|\d*"
NUMBER = {
    mark: re.compile(rf"[-+−]?(?=[{mark}]?\d)({DIGITS.format(other)})([{mark}]\d*)?([eE][-+]?\d+)?")
    for mark, other in (".,", ",.")
}
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
NAME, YEAR = rf"(?P<name>{'|'.join(MONTHS)})[a-z]*\.?", r"(?P<year>\d{4}|\d\d)"
TIME = r"(?P<h>\d\d?):(?P<m>[0-5]\d)(:(?P<s>\d\d(\.\d+)?))?\s?(?P<half>[ap]m)?"
ZONE = r" ?(Z|UTC|(?P<zone>(?P<sign>[-+])\d\d):?(?P<minutes>\d\d)?)?"
DAYS = [
    r"(?P<year>\d{4})([-/M]|\.(?=\d+\.))(?P<month>\d\d?)([-/.](?P<day>\d\d?))?",
    rf"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)[-/.] ?{YEAR}",
    rf"((?P<day>\d\d?)[-. ]*)?{NAME}[- ]?{YEAR}",
    rf"{NAME}[- ](?P<day>\d\d?),?[- ]{YEAR}",
    rf"(?P<year>\d{{4}})[- ]?({NAME}|Q(?P<quarter>[1-4]))",
    r"(?P<month>\d\d?)/(?P<year>\d{4})",
]
DATES = [re.compile(rf"{day}((T|,? +)(?P<time>{TIME}){ZONE})?", re.I) for day in DAYS]
CLOCK, DIGIT = re.compile(TIME, re.I), re.compile(r"\W*\d")
COMPACT_DATE = re.compile(r"((?:18|19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
AS_ISO = "Write dates as year-month-day, such as 2024-01-31"
NO_VALUE = "is not a number or a date, nor is most of its column. Remove any units and symbols"


class Stored(str):
    """A workbook's own number, whose point is always a decimal point."""


class Doubt(ValueError):
    """A cell that stops its column from being read. The arguments are its index and the cause."""


def number(cell: str, mark: str) -> float:
    if isinstance(cell, Stored):
        return float(cell)
    if not NUMBER[mark].fullmatch(cell):
        return np.nan
    return float(re.sub(rf"[^-+\deE{mark}]", "", cell.replace("−", "-")).replace(",", "."))


def hours(cell: str) -> float:
    if not (time := CLOCK.fullmatch(cell)):
        return np.nan
    hour, minute, second = (float(time[part] or 0) for part in "hms")
    hour = hour % 12 + 12 * (time["half"].lower() == "pm") if time["half"] else hour
    return hour + minute / 60 + second / 3600


def years(cell: str, day_first: bool) -> float:
    """A date as its year, plus the share of that year which has passed."""
    if not (match := next(filter(None, (date.fullmatch(cell) for date in DATES)), None)):
        return np.nan
    at = {part: text for part, text in match.groupdict().items() if text}
    if "first" in at:
        order = ("day", "month") if day_first or at["mark"] == "." else ("month", "day")
        at |= zip(order, (at["first"], at["second"]), strict=True)
    month = MONTHS.index(at["name"].lower()) + 1 if "name" in at else at.get("month")
    zone = int(at.get("zone", 0)) + int(at.get("sign", "") + at.get("minutes", "0")) / 60
    try:
        month = int(month or 3 * int(at["quarter"]) - 2)
        moment = datetime(int(at["year"]) or 4, month, int(at.get("day", 1)))
        moment += timedelta(hours=hours(at.get("time", "0:00")) - zone)
        start, end = datetime(moment.year, 1, 1), datetime(moment.year + 1, 1, 1)
    except (ValueError, OverflowError):
        return np.nan
    return moment.year + (moment - start) / (end - start)


SPELLINGS: dict[str, dict[str, Callable[[str], float]]] = {
    "number": {mark: partial(number, mark=mark) for mark in NUMBER},
    "date": {"day": partial(years, day_first=True), "month": partial(years, day_first=False)},
    "time": {"clock": hours},
}
AMBIGUOUS = {
    "number": "is ambiguous: the mark may separate decimals or thousands. Save the file as .xlsx, "
    "or remove the thousands marks, or add a 0 after the decimals",
    "date": f"is ambiguous: the day or the month may come first. {AS_ISO}",
}


@lru_cache(10_000)
def kind(cell: str) -> str:
    if NUMBER["."].fullmatch(cell):  # the usual case, and quicker to see than to read
        return "number"
    for name, spellings in SPELLINGS.items():
        if any(not isnan(read(cell)) for read in spellings.values()):
            return name
    return "missing" if cell.lower() in MISSING or not re.search(r"\w", cell) else "word"


def is_value(cell: str) -> bool:
    return kind(cell) in SPELLINGS


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks for which some cell is proof: 1,5 and 1.234,5 are, but 1,234 is not."""
    texts = (cell for cell in cells if not isinstance(cell, Stored))
    fitting = ([mark for mark in NUMBER if NUMBER[mark].fullmatch(text)] for text in texts)
    return {marks[0] for marks in fitting if len(marks) == 1}


def to_floats(cells: Array, name: str, file_marks: set[str], point_is_usual: bool) -> Array:
    """A column as its usual kind of value, with NaN for each cell that is not one."""
    values, usual = cells, "number"
    if cells.dtype != float:
        if point_is_usual and not any("," in cell and is_value(cell) for cell in cells):
            file_marks = file_marks or {"."}
        usual = mode(list(map(kind, islice(filter(is_value, cells), 100))) or [usual])
        readings = {key: np.array([*map(read, cells)]) for key, read in SPELLINGS[usual].items()}
        # Spellings that differ on a cell are told apart by the other cells, or else by the file.
        stack = np.array(list(readings.values()))
        alone = (~np.isnan(stack)).sum(axis=0) == 1
        proofs = {key: np.isfinite(read[alone]).sum() for key, read in readings.items()}
        proved = {key for key in proofs if proofs[key]} or file_marks & proofs.keys()
        if len(proved) != 1 and (differ := abs(stack[0] - stack[-1]) > 0).any():
            raise Doubt(differ.argmax(), AMBIGUOUS[usual])
        values = readings[max(proofs, key=lambda key: (proofs[key], key in proved))]
    values = np.where(np.isfinite(values), values, np.nan)
    known = ~np.isnan(values)
    # Neither a missing value nor a note below the data counts against the column.
    end = len(known) - known[::-1].argmax() if len(known) else 0
    words = {i: str(cells[i]).lower() for i in np.flatnonzero(~known)}
    faults = [i for i, w in words.items() if w not in MISSING and (i < end or DIGIT.match(w))]
    if len(faults) > known.sum():
        raise Doubt(faults[0], NO_VALUE)
    if usual == "date" and (values < 100).any():
        raise Doubt((values < 100).argmax(), f"has no century. {AS_ISO}")
    if all(COMPACT_DATE.fullmatch(f"{value:.15g}") for value in values[known]):
        return np.array([years(COMPACT_DATE.sub(r"\1-\2-\3", f"{v:.15g}"), True) for v in values])
    if name.lower() == "date" and known.any() and (abs(values[known] - 40_000) <= 20_000).all():
        cause = f"looks like a spreadsheet's count of days. {AS_ISO}, or rename the column"
        raise Doubt(known.argmax(), cause)
    return values

"""Find a table among rows of text: its separator, its row of names and its end."""

import re
import unicodedata
from itertools import pairwise, zip_longest
from statistics import mode
from typing import NamedTuple

from helpers.reading.values import is_value, kind

# Blanks part cells in two ways: any run of them, or only a gap wider than those inside a name.
BLANKS = {" ": re.compile(r'"[^"]*"|\S+'), "  ": re.compile(r"\S+(?: \S+)*")}
SEPARATORS = ["\t", ";", "|", ",", *BLANKS]  # those that also occur inside cells come last
UNIT = re.compile(
    r"[(\[].*|.*[°^].*|\w{1,3}/\w+|[kcm]?[mgsl]|yy+|dd|ppm|deg\w?"
    r"|(kilo|centi|milli)?(second|minute|hour|day|metre|meter|gram|volt|degree)s",
    re.I,
)
YEAR = re.compile(r"(18|19|20)\d\d")


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: tuple[str, ...]  # up to the last that is filled
    length: int

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    def has(self, names: tuple[str, ...]) -> bool:
        return bool(names) and all(any(same_name(c, name) for c in self.cells) for name in names)

    def is_units(self) -> bool:
        units = [bool(UNIT.fullmatch(cell)) for cell in self.cells if re.search(r"\w", cell)]
        rule = re.fullmatch(r"[-=_+|]{4,}", "".join(self.cells))
        return bool(rule or 2 * sum(units) >= len(units) > 0 == sum(map(is_value, self.cells)))


def same_name(cell: str, typed: object) -> bool:
    """Ignore case, stray spaces and quotes, a comment mark, and accents lost by Windows."""
    texts = (re.sub(r"[^ -~]+", "?", t) if "\ufffd" in cell else t for t in (cell, str(typed)))
    found, wanted = (
        unicodedata.normalize("NFKC", t).casefold().lstrip("# ").strip("'") for t in texts
    )
    return found.split() == wanted.split() != []


def usual_length(rows: list[Row]) -> int:
    data = [row for row in rows if row.length > 1 and any(map(is_value, row.cells))]
    return mode([row.length for row in data or rows] or [0])


def value_columns(rows: list[Row]) -> dict[int, str]:
    """The place of each column with more values than words, and its usual kind of value."""
    data, found = [row.cells for row in rows if any(map(is_value, row.cells))], {}
    for place, cells in enumerate(zip_longest(*data, fillvalue="")):
        kinds = ["year" if YEAR.fullmatch(cell) else kind(cell) for cell in cells if is_value(cell)]
        # One value in a long column may be its name.
        if len(kinds) > max(sum(kind(cell) == "word" for cell in cells), len(data) > 2):
            found[place] = mode(kinds)
    return found


def naming(row: Row, columns: dict[int, str]) -> float:
    """How well a row names these columns: 1 for a different word on each, and −1 if it is data."""
    cells = [(cell, columns[place]) for place, cell in enumerate(row.cells) if place in columns]
    words = [cell for cell, _ in cells if kind(cell) == "word"]
    # A year or a date is a name too, if it stands above plain numbers.
    dates = [
        c for c, usual in cells if usual == "number" and (YEAR.fullmatch(c) or kind(c) == "date")
    ]
    values = sum(is_value(cell) for cell, _ in cells) - len(dates)
    if values >= max(1, len(words + dates)):
        return -1
    return (0.7 * len({*words, *dates}) + 0.3 * len(words) + 0.2 * len(dates)) / (len(columns) or 1)


def lacks_first_name(header: Row, rows: list[Row]) -> bool:
    """R and pandas write no name above the rows' names, which open with a word, 0 or 1."""
    short = bool(rows) and header.length + 1 == len(rows[0].cells) == usual_length(rows[:20])
    return short and bool(re.fullmatch(r"[01]|[^\W\d].*", rows[0].cells[0]))


def find_header(rows: list[Row], names: tuple[str, ...], separator: str) -> Row | None:
    """The row with the names asked for, or else the best row of names above the first data."""
    usual = usual_length(rows)
    columns = value_columns([row for row in rows if row.length == usual or not separator])
    scores = {row: naming(row, columns) for row in rows}
    marks = "".join("d" if score < 0 else "-" for score in scores.values())
    start = next((marks.find(run) for run in ("ddd", "dd", "d") if run in marks), 1)
    data, width = rows[start:], max((len(row.cells) for row in rows[start:]), default=0)
    if separator in BLANKS:  # they cut sentences into cells too, so look only near the data
        near = rows[max(0, start - 4) :] + rows[: max(0, start - 4)] * bool(names)
        rows = [row for row in near if row.length == usual or lacks_first_name(row, data)]
    if asked := next((row for row in rows if row.has(names)), None):
        return asked
    # Of equals the lowest wins, unless it holds units, is too wide, or has data right above it.
    after_data = {row.number + 1 for row in rows if scores[row] < 0}
    merits = {
        row: scores[row]
        - 0.45 * (row.is_units() or len(row.cells) > width or row.number in after_data)
        for row in reversed(rows)
        if data and row < data[0] and row.cells[1:] and (scores[row] > 0.3 or len(columns) < 2)
    }
    best = max(merits, key=merits.__getitem__, default=None)
    return best and next(row for row in rows if row.cells == best.cells)


def find_separator(samples: dict[str, list[Row]], names: tuple[str, ...]) -> str:
    """The one that yields the names asked for, or else plenty of values under a header."""
    counts = {
        mark: [(row.length, sum(map(is_value, row.cells))) for row in rows if row.length > 1]
        for mark, rows in samples.items()
        if usual_length(rows) > 1
    }
    if len(counts) < 2:
        return next(iter(counts or samples))
    # Count two values in a row at most, or a separator would gain by cutting numbers in pieces.
    scores = {mark: sum(min(values, 2) for _, values in counts[mark]) for mark in counts}

    def merit(mark: str) -> tuple:
        header, usual = find_header(samples[mark], names, mark), usual_length(samples[mark])
        named = bool(header and header.has(names))
        plenty = scores[mark] >= 0.6 * max(scores.values())
        aligned = sum(values for length, values in counts[mark] if length == usual)
        return named, plenty, bool(header), aligned if mark.isspace() else float("inf")

    return max(counts, key=merit)


def first_table(rows: list[Row], header: Row | None, columns: dict[int, str]) -> list[Row]:
    """A second table opens with a gap or a title, then names. A header may recur."""
    for i, (above, row) in enumerate(pairwise(rows[:-1]), 1):
        gap = above.number + 1 < row.number and not (header and header.cells == row.cells)
        if row.cells[1:] and (gap or len(above.cells) == 1):
            reached = {place: columns[place] for place in columns if place < len(row.cells)}
            if naming(row, reached) > 0.85 and any(naming(r, columns) < 0 for r in rows[:i]):
                return rows[:i]
    return rows

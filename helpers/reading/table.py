"""A table's columns, and the rows that hold an observation in two of them."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, zip_longest

import numpy as np

from helpers.numerics.checks import Array, InputError
from helpers.numerics.oddities import missing_codes
from helpers.reading import layout, summaries
from helpers.reading.layout import Row, same_name
from helpers.reading.sheets import File
from helpers.reading.values import MISSING, Doubt, decimal_marks, is_value, kind, to_floats

SAMPLE = 300  # the rows that settle the layout
PLAIN = re.compile(r"-?(\d+\.?|\.\d)\d*([eE][-+]?\d+)?")
NO_VALUE = "is not a number or a date, nor is most of its column. Remove any units and symbols"


@dataclass(frozen=True)
class Points:
    x: Array
    y: Array
    rows: Array  # their numbers, as a spreadsheet shows them
    warnings: list[str]


class Table:
    """`columns` maps names to places, and `kinds` maps the places of values to their kind."""

    def __init__(self, file: File, sheet: str, names: tuple[str, ...], header: int | None) -> None:
        marks = [""] if sheet else file.separators()
        samples = {mark: file.rows(sheet, mark, SAMPLE + (header or 0)) for mark in marks}
        self.file, self.sheet, self._mark = file, sheet, layout.find_separator(samples, names)
        self._start = rows = samples[self._mark]
        self._top = top = next((row for row in rows if row.number == header), None)
        if header is None:
            self._top = top = layout.find_header(rows, names, self._mark)
        self.header = top.number if top else header or 0
        rows = self._below(rows)
        self.sample = rows = layout.first_table(rows, top, layout.value_columns(rows))
        self._usual = layout.usual_length(rows)
        found = [" ".join(cell.split()) for cell in top.cells] if top else []
        if top and self._mark not in "," and layout.lacks_first_name(top, rows):
            found.insert(0, "")
        widths = [len(row.cells) for row in rows] if sheet else [top.length if top else self._usual]
        self._names = found = found + [""] * (max(widths, default=0) - len(found))
        self.kinds = {p: k for p, k in layout.value_columns(rows).items() if p < len(found)}
        self._cells = list(zip_longest(found, *(row.cells for row in rows), fillvalue=""))
        self.columns = {
            name if name and found.count(name) == 1 else f"{name} (column {p + 1})".strip(): p
            for p, name in enumerate(found)
            if any(self._cells[p])
        }
        self._marks = decimal_marks(cell for p in self.kinds for cell in self._cells[p][1:])

    def matches(self, typed: str) -> list[str]:
        spelled = {label: (label, self._names[place]) for label, place in self.columns.items()}
        alike = [label for label in spelled if any(same_name(s, typed) for s in spelled[label])]
        # A wide table may repeat its first column at the end.
        different = {self._cells[self.columns[label]]: label for label in reversed(alike)}
        return [typed] if typed in self.columns else list(different.values())[::-1]

    def label(self, typed: str) -> str:
        if len(matches := self.matches(typed)) == 1:
            return matches[0]
        problem = "More than one column is" if matches else "No column is"
        known = ", ".join(map(repr, matches or self.columns))
        raise InputError(f"{problem} named {typed!r}. Choose from: {known}.")

    def points(self, x: str, y: str) -> Points:
        """The rows with a value in both columns, and a warning about all the others."""
        x, y, (numbers, columns, notes) = self.label(x), self.label(y), self.body
        labels = (c for p, c in enumerate(columns) if p == 0 or p not in self.kinds)
        after_gap = np.diff(numbers, prepend=numbers[:1]) > 1
        totals = summaries.labelled([c for c in labels if c.dtype != float], after_gap)
        values = np.full((2, len(numbers)), np.nan)
        values[0][~totals], values[1][~totals] = self._floats(x, ~totals), self._floats(y, ~totals)
        if not (kept := ~np.isnan(values).any(axis=0)).any():
            raise InputError(f"No row has a value in both {x!r} and {y!r}.")
        (lacking,), totals[kept] = (
            np.nonzero(~kept & ~totals),
            summaries.totals(values.compress(kept, 1), after_gap[kept]),
        )
        culprits = {
            numbers[i]: columns[self.columns[x if np.isnan(values[0, i]) else y]][i]
            for i in lacking
        }
        lines = {numbers[i]: ", ".join(shown(c[i]) for c in columns) for i in totals.nonzero()[0]}
        notes = notes + dropped(culprits, f"for a missing value in {x!r} or {y!r}", len(kept))
        notes += dropped(lines, "of totals or statistics")
        xs, ys = values.compress(kept & ~totals, 1)
        notes += [
            f"Column {label!r} holds {code:g}, far from its other values. It may be a code for "
            f"“missing”, but was read as a number in {np.sum(column == code):,} of the rows."
            for label, column in {x: xs, y: ys}.items()
            for code in missing_codes(column)
        ]
        return Points(xs, ys, numbers[kept & ~totals], notes)

    @cached_property
    def body(self) -> tuple[Array, list[Array], list[str]]:
        """The rows' numbers, the columns, and warnings about the rows that are not among them."""

        def lines(rows: list[Row]) -> dict[int, str]:
            return {row.number: (self._mark or ", ").join(row.cells) for row in rows}

        above = [
            r
            for r in self._start
            if r.number < self.header and r.cells[1:] and layout.naming(r, self.kinds) < 0
        ]
        notes, places = dropped(lines(above), "above the header"), range(len(self._names))
        if self._marks == {"."} or (self._mark == "," and not self._marks):
            types = [
                float if all(map(PLAIN.fullmatch, self._cells[p][1:])) else object for p in places
            ]
            if grid := self.file.grid(self._mark, self.header, types):
                return self.header + 1 + np.arange(len(grid[0])), grid, notes
        below = self._below(self.file.rows(self.sheet, self._mark))
        rows = layout.first_table(below, self._top, self.kinds)
        notes += dropped(lines(below[len(rows) :]), "below the first table")
        odd = lines([row for row in rows if not self._is_aligned(row)])
        if 2 * len(odd) > len(rows):
            raise InputError(
                f"Row {min(odd)}, like most, does not have the header's {len(places)} cells, so "
                f"its values may be misplaced. Look for a missing or stray {self._mark!r}."
            )
        rows = [row for row in rows if row.number not in odd]
        columns = [
            np.array([r.cells[p] if p < len(r.cells) else "" for r in rows], object) for p in places
        ]
        return (
            np.array([row.number for row in rows]),
            columns,
            notes + dropped(odd, "with too few or too many cells"),
        )

    def _below(self, rows: list[Row]) -> list[Row]:
        return list(dropwhile(lambda row: row.number <= self.header or row.is_units(), rows))

    def _is_aligned(self, row: Row) -> bool:
        """A row of another length counts only if values and words stand where they usually do."""
        width = len(self._names)
        if self.sheet or len(row.cells) <= width <= row.length <= max(width, self._usual):
            return True
        if row.length < width:
            return row.length > max(self.kinds, default=0) or sum(map(is_value, row.cells)) < 2
        values = range(width) if self._mark in layout.BLANKS else self.kinds
        return all(
            p in values if is_value(cell) else p not in self.kinds or kind(cell) != "word"
            for p, cell in enumerate(row.cells)
        )

    def _floats(self, label: str, rows: Array) -> Array:
        numbers, cells = self.body[0][rows], self.body[1][self.columns[label]][rows]
        if cells.dtype != float and not self.sheet:
            cells = np.array(
                [cell.strip() for cell in cells], object
            )  # NumPy's parser keeps blanks
        marks = self._marks
        if not marks and self._mark in (",", *layout.BLANKS):  # no commas, so a point is decimal
            marks = (
                set() if cells.dtype != float and "," in "".join(filter(is_value, cells)) else {"."}
            )
        try:
            values = to_floats(cells, label, marks)
            good, bad = np.flatnonzero(~np.isnan(values)), np.flatnonzero(np.isnan(values))
            # Neither a missing value nor a note below the data counts against the column.
            end, words = good[-1] if len(good) else len(cells), {i: shown(cells[i]) for i in bad}
            faults = [
                i
                for i, word in words.items()
                if word.lower() not in MISSING and (i < end or re.match(r"\W*\d", word))
            ]
            if len(faults) > len(good):
                raise Doubt(faults[0], NO_VALUE)
            return values
        except Doubt as doubt:
            i, cause = doubt.args
            problem = f"Column {label!r}, row {numbers[i]}: {shown(cells[i])!r} {cause}."
            raise InputError(problem) from None


def shown(cell: str | float) -> str:
    return cell.strip()[:60] if isinstance(cell, str) else f"{cell:.15g}"


def dropped(texts: dict[int, str], why: str, among: int = 0) -> list[str]:
    """A warning that counts these rows, if there are any, and quotes the first few that differ."""
    first = {shown(text): number for number, text in reversed(texts.items())}
    quotes = [
        f"{repr(text) if text else 'nothing'} in row {first[text]}"
        for text in sorted(first, key=first.__getitem__)
    ]
    rows = f"of {among:,} rows" if among else "rows" if len(texts) > 1 else "row"
    more = " and others" * (len(quotes) > 5)
    return [f"Dropped {len(texts):,} {rows} {why}: {', '.join(quotes[:5])}{more}."] * bool(texts)

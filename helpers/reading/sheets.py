"""Turn a file into rows of text, unless it holds too much."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np

from helpers.numerics.checks import Array, InputError
from helpers.reading.layout import BLANKS, SEPARATORS, Row
from helpers.reading.values import Stored

MAX_BYTES, MAX_UNPACKED_BYTES = 40_000_000, 150_000_000  # an .xlsx file is a zip archive
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 250_000, 1_000, 2_500_000
SAMPLE_BYTES = 1_000_000
STRIP = np.frompyfunc(str.strip, 1, 1)
SAVE_AGAIN = "Save it as CSV UTF-8 or as .xlsx, without a password."


class TooLarge(InputError):
    """The file is past one of the limits."""


def as_text(cell: object) -> str:
    cell = cell / timedelta(hours=1) if isinstance(cell, timedelta) else cell  # as a time of day
    return "" if cell is None else Stored(cell) if type(cell) in (int, float) else str(cell).strip()


class File:
    """`sheets` has the titles of a workbook's visible sheets. A text file has one, untitled."""

    def __init__(self, data: bytes, name: str, size: int = 0) -> None:
        self._data, self.name, self.sheets, self._book = data, name, [""], None
        self._within(MAX_BYTES, size or len(data), "bytes")  # an upload declares its size
        if data.startswith(b"PK\x03\x04"):
            import openpyxl  # slow to load, and only workbooks need it

            with self._as_workbook():
                size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
                self._within(MAX_UNPACKED_BYTES, size, "bytes when unpacked")
                self._book = openpyxl.load_workbook(io.BytesIO(data), True, data_only=True)
            self.sheets = [s.title for s in self._book.worksheets if s.sheet_state == "visible"]
        elif b"\0" in data:
            raise InputError(f"Cannot read {name}: it is UTF-16, .xls or not a table. {SAVE_AGAIN}")

    @classmethod
    def at(cls, path: str | PathLike[str]) -> "File":
        path = Path(path).expanduser()
        try:
            with path.open("rb") as file:
                return cls(file.read(MAX_BYTES + 1), path.name)
        except FileNotFoundError:
            raise FileNotFoundError(f"There is no file at {path.absolute()}.") from None
        except OSError as error:
            raise InputError(f"Cannot open {path} as a file: {error.strerror}.") from None

    def separators(self) -> list[str]:
        return [mark for mark in SEPARATORS if mark.encode() in self._data[:SAMPLE_BYTES]] or [","]

    def rows(self, sheet: str, separator: str, most: int | None = None) -> list[Row]:
        """The rows that hold anything, or the first `most` of them."""
        if self._book:
            with self._as_workbook():
                self._book[sheet].reset_dimensions()  # the declared size counts empty cells
                return self._filled(self._book[sheet].values, most)
        lines = partial(self._lines, SAMPLE_BYTES if most else None)
        if separator in BLANKS:
            found = (BLANKS[separator].findall(line.lstrip("#% ")) for line in lines())
            return self._filled(([cell.strip('"') for cell in row] for row in found), most)
        read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            return self._filled(read(lines(), strict=True), most)
        # Line by line, a stray quotation mark spoils only its own row.
        longest = csv.field_size_limit()
        return self._filled((next(read([line[:longest].rstrip()])) for line in lines()), most)

    def grid(self, separator: str, header: int, types: Sequence[type]) -> list[Array] | None:
        """A short cut: NumPy reads the columns if every line below the header fits `types`."""
        size = 1 + self._data.rstrip().count(b"\n")
        fits = size <= MAX_ROWS and size * len(types) <= MAX_CELLS and len(types) <= MAX_COLUMNS
        if fits and size > 1 and separator.strip(" ") and float in types:
            with suppress(ValueError, csv.Error):
                rest = self._lines()
                above = csv.reader(rest, delimiter=separator)
                list(islice(above, header))
                fields = [("", kind) for kind in types]
                grid = np.loadtxt(
                    rest, fields, comments=None, delimiter=separator, quotechar='"', ndmin=1
                )
                if len(grid) == size - above.line_num:
                    columns = [grid[name] for name in grid.dtype.names or ()]
                    return [cells if cells.dtype == float else STRIP(cells) for cells in columns]
        return None

    def _lines(self, size: int | None = None) -> Iterator[str]:
        # Digits are the same in UTF-8 and in the Windows encodings, so only an accent can be lost.
        return io.TextIOWrapper(io.BytesIO(self._data[:size].rstrip()), "utf-8-sig", "replace")

    def _filled(self, rows: Iterable[Iterable[object]], most: int | None) -> list[Row]:
        kept, size = [], 0
        for number, row in enumerate(rows, 1):
            if any(cells := list(map(as_text, row))):
                length = len(cells)
                while not cells[-1]:
                    cells.pop()
                kept.append(Row(number, tuple(cells[:MAX_COLUMNS]), length))
                size += len(cells)
                if self._book or not most:  # a sample of text may be cut by the wrong separator
                    self._within(MAX_ROWS, len(kept), "rows")
                    self._within(MAX_COLUMNS, len(cells), "columns")
                    self._within(MAX_CELLS, size, "cells")
                if len(kept) == most:
                    break
        return kept

    def _within(self, limit: int, size: int, unit: str) -> None:
        if size > limit:
            raise TooLarge(
                f"Cannot read {self.name}: it is over the limit of {limit:,} {unit}. "
                "Save the two columns that you need, or a sample of the rows, as a new file."
            )

    @contextmanager
    def _as_workbook(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
                yield
        except TooLarge:
            raise
        except Exception as error:  # a damaged workbook can fail in any of three libraries
            problem = f"Cannot read {self.name} as a workbook ({error}). {SAVE_AGAIN}"
            raise InputError(problem) from None

"""Read two columns of the learner's own file.

`sheets` turns the file into rows of text, `layout` finds the table among them, `table` and
`summaries` pick the rows that are observations, and `values` turns their cells into numbers.
"""

import warnings
from os import PathLike

from helpers.numerics.checks import Array, InputError, whole
from helpers.reading.layout import same_name
from helpers.reading.sheets import File
from helpers.reading.table import Table


def read_xy(
    path: str | PathLike[str], x: str, y: str, sheet: str | None = None, header: int | None = None
) -> tuple[Array, Array]:
    """The columns named `x` and `y` of a text or .xlsx file, as two float arrays.

    `sheet` is a sheet's name, and `header` the number of the row of names, or 0 for none. Both are
    found if left out. A warning reports each row left out, and anything ambiguous is a ValueError.
    """
    points = read_table(File.at(path), (x, y), sheet, header).points(x, y)
    for warning in points.warnings:
        warnings.warn(warning, stacklevel=2)
    return points.x, points.y


def read_table(
    file: File, names: tuple[str, ...] = (), sheet: str | None = None, header: int | None = None
) -> Table:
    """The first table that has these names and two columns of values, or the nearest to that."""
    sheets = [title for title in file.sheets if sheet is None or same_name(title, sheet)]
    if not sheets:
        known = ", ".join(map(repr, filter(None, file.sheets))) or "none"
        raise InputError(f"No sheet of {file.name} is named {sheet!r}. It has: {known}.")
    tables: dict[tuple[bool, bool], Table] = {}
    for title in sheets:
        table = Table(file, title, names, header if header is None else whole("header", header))
        if table.sample and len(table.columns) > 1:
            tables.setdefault((all(map(table.matches, names)), len(table.kinds) > 1), table)
        if (True, True) in tables:
            break
    if not tables:
        place = f" below row {header}" if header else ""
        raise InputError(f"Found no table in {file.name}{place}. It needs two columns of numbers.")
    return tables[max(tables)]

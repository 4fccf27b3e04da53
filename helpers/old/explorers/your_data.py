"""Choose a file and two of its columns, and explore them."""

from os import PathLike
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from helpers.old.explorers.controls import WHOLE_LABEL
from helpers.old.explorers.unknown_target import UnknownTarget
from helpers.old.explorers.view import (
    as_text,
    close_all,
    close_earlier_run,
    heading,
    styled,
    widget_bundle,
)
from helpers.reading import read_table

if TYPE_CHECKING:
    from helpers.reading.table import Table

INVITATION = "Upload a CSV or .xlsx file, or type its path and press Enter."


class YourData:
    """Opens on `path` and its columns `x` and `y` if they are given, and otherwise asks."""

    def __init__(
        self, path: str | PathLike | None = None, x: str | None = None, y: str | None = None
    ) -> None:
        self.explorer: UnknownTarget | None = None
        self._table: Table | None = None
        self._upload = widgets.FileUpload(accept=".csv,.tsv,.txt,.xlsx")
        self._path = widgets.Text(
            str(path or ""), description="path", continuous_update=False, style=WHOLE_LABEL
        )
        self._columns = [widgets.Dropdown(description=name, style=WHOLE_LABEL) for name in "xy"]
        self._status, self._holder = styled(widgets.HTML(), "status"), widgets.Box()
        row = styled(widgets.Box([self._upload, self._path, *self._columns]), "controls")
        self.widget = styled(widgets.VBox([heading(""), row, self._status, self._holder]), "frame")
        self._upload.observe(self._uploaded, "value")
        self._path.observe(lambda change: self._open(change.new.strip().strip('"')), "value")
        for column in self._columns:
            column.observe(lambda _: self._explore(), "value")
        close_earlier_run(self)
        self._open(path, columns=(x, y))

    def close(self) -> None:
        self._show(None, "")
        self._table = None
        close_all(self.widget)

    def _uploaded(self, change: Any) -> None:
        if isinstance(change.new, dict):  # ipywidgets 7, as on Colab
            files = [{"name": name, **file} for name, file in change.new.items()]
        else:
            files = change.new
        for file in files:
            self._open(file["content"], file["name"])

    def _open(self, source: Any, name: str | None = None, columns: tuple = (None, None)) -> None:
        self._table = None
        for column in self._columns:
            column.options = []
        if source is None or source == "":
            return self._show(None, INVITATION)
        try:
            table = read_table(source, name, expected=tuple(filter(None, columns)))
            asked = [table.label(column) if column else None for column in columns]
        except (ValueError, OSError) as problem:
            return self._show(None, str(problem))
        guesses = iter(c for c in [*table.usable, *table.columns] if c not in asked)
        for column, choice in zip(self._columns, asked, strict=True):
            column.options = table.columns
            column.value = choice or next(guesses, table.columns[0])
        self._table = table
        self._explore()

    def _explore(self) -> None:
        if self._table is None:
            return
        x_name, y_name = (column.value for column in self._columns)
        try:
            x, y, dropped = self._table.xy(x_name, y_name)
            explorer = UnknownTarget(x, y, (x_name, y_name))
        except ValueError as problem:
            return self._show(None, str(problem))
        warning = f" Warning: {dropped:,} more were dropped for a missing value." * (dropped > 0)
        self._show(explorer, f"Read {len(x):,} rows of {x_name} and {y_name}.{warning}")

    def _show(self, explorer: UnknownTarget | None, message: str) -> None:
        self._holder.children = [explorer.widget] if explorer else []
        if self.explorer:
            self.explorer.close()
        self.explorer, self._message, self._status.value = explorer, message, as_text(message)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict, dict]:
        data, metadata = self.explorer._repr_mimebundle_() if self.explorer else ({}, {})
        words = "\n".join(filter(None, [self._message, data.get("text/plain")]))
        return data | widget_bundle(self.widget) | {"text/plain": words}, metadata

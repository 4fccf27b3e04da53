"""An explorer's widgets on the page: question, controls, buttons, picture and readout."""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython

Actions = Mapping[str, Callable[[], None]]

# Stock widgets have no names or live regions for screen readers, so a short script adds them.
# A style element's `onload` runs each time the explorer appears. Nothing else depends on it.
_CSS, _SCRIPT = (files(__package__).joinpath(f"view.{e}").read_text("utf-8") for e in ("css", "js"))
_HEAD = f'<style onload="{escape(_SCRIPT)}">{_CSS}</style>'

_opened_by_cell: dict[str, list[tuple[str, Any]]] = {}


def as_text(words: str) -> str:
    """HTML that shows the words as they are. Two bare dollar signs would start a formula."""
    return escape(words).replace("$", "<span>$</span>")


def widget_bundle(widget: widgets.Widget) -> dict[str, Any]:
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    return {"application/vnd.jupyter.widget-view+json": view}


def close_earlier_run(explorer: Any) -> None:
    """Note which notebook cell opened this explorer, and close those from the cell's last run."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    if cell := request.get("metadata", {}).get("cellId"):
        run, opened = request["header"]["msg_id"], _opened_by_cell.get(cell, [])
        _opened_by_cell[cell] = [entry for entry in opened if entry[0] == run] + [(run, explorer)]
        for earlier_run, earlier in opened:
            if earlier_run != run:
                earlier.close()


def styled(widget: widgets.DOMWidget, name: str) -> widgets.DOMWidget:
    widget.add_class(f"explorer-{name}")
    return widget


def _button(label: str, action: Callable[[], None]) -> widgets.Button:
    button = widgets.Button(description=label, layout={"width": "auto"})
    button.on_click(lambda _: action())
    return button


def close_all(widget: widgets.Widget) -> None:
    """Closing a box leaves its children, layout and style open, and they would pile up."""
    parts = [getattr(widget, name) for name in ("layout", "style") if hasattr(widget, name)]
    for part in [*getattr(widget, "children", ()), *parts]:
        close_all(part)
    widget.close()


def heading(words: str) -> widgets.DOMWidget:
    return styled(widgets.HTML(_HEAD + escape(words)), "question")


class View:
    def __init__(
        self, question: str, inputs: Sequence[widgets.DOMWidget], actions: Actions, presets: Actions
    ) -> None:
        lists = [widget for widget in inputs if isinstance(widget, widgets.Dropdown)]
        sliders = [widget for widget in inputs if widget not in lists]
        buttons = lists + [_button(*action) for action in actions.items()]
        buttons += [styled(_button(*preset), "preset") for preset in presets.items()]
        self.picture = styled(widgets.Image(format="png"), "picture")
        self.readout = styled(widgets.HTML(), "readout")
        rows = [
            heading(question),
            styled(widgets.Box(sliders), "controls"),
            styled(widgets.Box(buttons), "buttons"),
            self.picture,
            self.readout,
        ]
        self.box = styled(widgets.VBox(rows), "frame")

    def show(self, png: bytes, words: str) -> None:
        self.picture.value = png
        self.picture.layout.display = None if png else "none"
        self.readout.value = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", as_text(words))

    def close(self) -> None:
        close_all(self.box)

"""Turn the cells of a notebook that has run into the blocks of a page."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode

from classroom.site import prose, recipes
from classroom.site.recorder import EXPLORER, STILL


@dataclass(frozen=True)
class Explorer:
    name: str  # in addresses: its class, with a number from the second one on
    still: Markup
    opening: dict[str, Any]
    recipe: str  # empty if the page cannot rebuild it
    lacks: list[str]


def of(notebook: NotebookNode) -> list[Markup | Explorer]:
    found: list[Markup | Explorer] = []
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            found.append(_text(cell.source))
        elif cell.cell_type == "code" and cell.source.strip():
            shown = [block for output in cell.outputs for block in _output(output, seen)]
            found += [*_code(cell.source, shown), *shown]
    return found


def _text(source: str) -> Markup:
    text = prose.markdown(source)
    for paragraph in text.find_all("p", recursive=False):
        if paragraph.text.startswith("Predict."):
            paragraph["class"] = "predict"
    return Markup(text)


def _code(source: str, shown: list[Markup | Explorer]) -> Iterator[Markup]:
    """A cell that only opens an explorer is left out, and one that only sets up is folded."""
    if any(isinstance(block, Explorer) for block in shown) and recipes.is_plain_call(source):
        return
    code = Markup(prose.code(source))
    if not shown and re.match(r"(import|from) (numpy|helpers)", source):
        yield (
            Markup('<details class="setup"><summary>Imports and setup</summary>%s</details>') % code
        )
    else:
        yield code


def _output(output: NotebookNode, seen: Counter[str]) -> Iterator[Markup | Explorer]:
    data = output.get("data", {})
    if made := data.get(EXPLORER):
        seen[made.name] += 1
        name = made.name if seen[made.name] == 1 else f"{made.name}-{seen[made.name]}"
        yield Explorer(name, Markup(made.still), made.opening, made.recipe, made.lacks)
    elif STILL in data:
        yield Markup(data[STILL].still)
    elif "image/png" in data:
        image = (
            '<img class="picture" alt="A plot by the code above" src="data:image/png;base64,%s">'
        )
        yield Markup(image) % data["image/png"].strip()
    elif "text/html" in data:
        yield Markup(data["text/html"])
    elif "text/markdown" in data:
        yield _text(data["text/markdown"])
    elif output.get("name") != "stderr" and (text := output.get("text") or data.get("text/plain")):
        yield Markup('<pre class="printed" tabindex="0">\n%s</pre>') % text.rstrip()

"""Turn the cells of a notebook that has run into the blocks of a page."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode

from classroom.site import prose, recipes
from classroom.site.recorder import EXPLORER, STILL

ONLY_DRAWS = re.compile(r"figures\.\w+\(.*(\n[ )].*)*")  # one call, on one line or several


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
    for sets_up, cells in groupby(notebook.cells, _only_sets_up):
        if sets_up:
            found.append(_folded("Imports and setup", "\n\n".join(cell.source for cell in cells)))
            continue
        for cell in cells:
            if cell.cell_type == "markdown":
                found.append(_text(cell.source))
            elif cell.cell_type == "code" and cell.source.strip():
                shown = [block for output in cell.outputs for block in _output(output, seen)]
                found += [*_code(cell.source, shown), *shown]
    return found


def _only_sets_up(cell: NotebookNode) -> bool:
    imports = re.match(r"(import|from) (numpy|helpers)", cell.source)
    return cell.cell_type == "code" and bool(imports) and not cell.outputs


def _folded(summary: str, source: str) -> Markup:
    fold = Markup('<details class="folded-code"><summary>%s</summary>%s</details>')
    return fold % (summary, Markup(prose.code(source)))


def _text(source: str) -> Markup:
    text = prose.markdown(source)
    for paragraph in text.find_all("p", recursive=False):
        if paragraph.text.startswith("Predict."):
            paragraph["class"] = "predict"
    return Markup(text)


def _code(source: str, shown: list[Markup | Explorer]) -> Iterator[Markup]:
    """A cell that only opens an explorer is left out, and one that only draws is folded."""
    if any(isinstance(block, Explorer) for block in shown) and recipes.is_plain_call(source):
        return
    if ONLY_DRAWS.fullmatch(source.strip()):
        yield _folded("Code for the picture", source)
    else:
        yield Markup(prose.code(source))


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

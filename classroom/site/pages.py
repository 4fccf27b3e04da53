"""Write one page for each notebook, and check that every link between them leads somewhere."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from math_core import LatexError
from nbformat import NotebookNode

from classroom.errors import CommandError
from classroom.saving import save
from classroom.site import blocks, lite, notebooks, prose
from classroom.site.runtime import Runtime

SOURCES = "_sources"
NUMBERED_TITLE = re.compile(r"(?:(\w+) )?(\d+)[.:] (.+)")  # "2. The U-curve", "Homework 2: …"

_TEMPLATES = Environment(
    loader=PackageLoader("classroom.site", ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True)
class Parts:
    """What the build has put beside the pages."""

    static: str
    fonts: bool
    python: Runtime | None


@dataclass(frozen=True)
class Page:
    notebook: str
    kind: str  # "Lesson" or "Homework"
    number: str
    title: str
    anchor: str
    sections: dict[str, str]  # anchor: heading
    blocks: list[Markup | blocks.Explorer]

    @property
    def address(self) -> str:
        return prose.page_of(self.notebook)


def write(site: Path, course: Mapping[str, NotebookNode], parts: Parts) -> None:
    pages = [_page(name, notebook) for name, notebook in course.items()]
    lessons = [page for page in pages if "/" not in page.notebook]
    homework = [page for page in pages if "/" in page.notebook]
    written = {}
    for page in pages:
        written[page.address] = _TEMPLATES.get_template("page.html").render(
            page=page,
            lessons=lessons,
            homework=homework,
            parts=parts,
            root="../" * page.notebook.count("/"),
            explorers=[block for block in page.blocks if isinstance(block, blocks.Explorer)],
            editor=lite.address(page.notebook),
            download=f"{SOURCES}/{page.notebook}",
        )
    written["index.html"] = written[lessons[0].address]
    for address, html in written.items():
        save(site / address, html.encode())
    _check_links(site, written)


def _page(name: str, notebook: NotebookNode) -> Page:
    try:
        body = blocks.of(notebooks.without(notebook, "notebook-only"))
    except LatexError as error:
        raise CommandError(f"{name} has a formula that cannot be typeset: {error}") from None
    opening = BeautifulSoup(body[0] if body and isinstance(body[0], str) else "", "html.parser")
    if opening.h1 is None:
        raise CommandError(f"{name} must start with a Markdown cell that has a `# Title`.")
    heading = opening.h1.extract()
    body[0] = Markup(opening)
    numbered = NUMBERED_TITLE.fullmatch(heading.text)
    kind, number, title = numbered.groups("Lesson") if numbered else ("", "", heading.text)
    text = BeautifulSoup("".join(block for block in body if isinstance(block, str)), "html.parser")
    sections = {str(section["id"]): section.text for section in text.select("h2[id]")}
    return Page(name, kind, number, title, str(heading["id"]), sections, body)


def _check_links(site: Path, written: Mapping[str, str]) -> None:
    pages = {address: BeautifulSoup(html, "html.parser") for address, html in written.items()}
    broken = []
    for address, page in pages.items():
        for link in page.select("a[href], img[src]"):
            target = urlsplit(str(link.get("href") or link["src"]))
            if target.scheme or target.netloc or address == "index.html":
                continue
            file = posixpath.join(posixpath.dirname(address), unquote(target.path))
            file = posixpath.normpath(file) if target.path else address
            anchor = unquote(target.fragment)
            if not (site / file).is_file() or (
                anchor and file in pages and not pages[file].find(id=anchor)
            ):
                broken.append(f"  {Path(address).stem}.ipynb links to {target.geturl()}")
    if broken:
        raise CommandError("\n".join(["the site was not built. These lead nowhere:", *broken]))

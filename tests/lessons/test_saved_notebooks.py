"""What is committed is what the code gives today, and it reads well with no kernel."""

import re
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import matplotlib
import nbformat
import numpy as np
import pytest
from PIL import Image

from classroom.refresh import LESSONS, executed

ROOT = Path(__file__).parents[2]
STALE = "stale: run `python3 run.py refresh`"


@pytest.fixture(params=LESSONS[1:], ids=lambda path: path.stem)
def path(request):
    return request.param


def prose(path):
    if path.suffix == ".md":
        return path.read_text("utf-8")
    return "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown")


def blurred(png):
    return np.array(Image.open(BytesIO(b64decode(png))).convert("L").reduce(20), int)


@pytest.mark.slow
@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_outputs_are_current_and_free_of_warnings(path):
    saved, fresh = nbformat.read(path, 4), executed(path)
    # Another Matplotlib sets text a little differently.
    tolerance = 25 if matplotlib.__version_info__[:2] == (3, 11) else 80
    for old, new in zip(saved.cells, fresh.cells, strict=True):
        assert old.get("execution_count") == new.get("execution_count"), STALE
        for before, now in zip(old.get("outputs", []), new.get("outputs", []), strict=True):
            assert now.get("name") != "stderr", now.text
            pictures = [output.get("data", {}).pop("image/png", None) for output in (before, now)]
            assert before == now, STALE
            if any(pictures):
                assert np.abs(blurred(pictures[0]) - blurred(pictures[1])).max() < tolerance, STALE


def test_no_widget_state_or_local_path_is_saved(path):
    notebook, text = nbformat.read(path, 4), path.read_text("utf-8")
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata and "vnd.jupyter.widget" not in text
    assert str(ROOT) not in text and "ipykernel_" not in text


def test_a_lesson_has_its_parts(path):
    cells = nbformat.read(path, 4).cells
    assert "bring the sliders to life" in cells[1].source
    assert all(
        words in prose(path) for words in ["## Takeaways", "## Going further", "**Predict.**"]
    )
    assert sum(cell.source.startswith("explorers.") for cell in cells) >= 2
    for cell in cells:
        assert cell.metadata.slideshow.slide_type in {"slide", "fragment", "skip", "-"}
        if "**Predict.**" in cell.source:
            assert cell.source.index("**Predict.**") < cell.source.index("<details>")
        if any(output.output_type == "stream" for output in cell.get("outputs", [])):
            assert "nbval-check-output" in cell.metadata.tags
        if cell.source.startswith("explorers."):
            assert "text/markdown" in cell.outputs[-1].data


def test_the_numbers_in_a_lessons_prose_have_a_test(path):
    assert "lesson.quotes(" in (Path(__file__).parent / f"test_{path.stem}.py").read_text("utf-8")


@pytest.mark.parametrize(
    "page", [*LESSONS, ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor and target.suffix == ".ipynb":
            assert anchor in [
                h.replace(" ", "-") for h in re.findall(r"(?m)^#+ (.*)", prose(target))
            ]

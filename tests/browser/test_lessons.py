"""Each lesson in JupyterLab, as it is saved and then live."""

import nbformat
import pytest
from playwright.sync_api import expect

from classroom.refresh import LESSONS
from tests.browser.hands import CUT_OFF, at_rest, changes, serious_faults
from tests.browser.lab import Notebook

pytestmark = pytest.mark.slow


def position(handle):
    low, now, high = (
        float(handle.get_attribute(f"aria-value{end}")) for end in ("min", "now", "max")
    )
    return (now - low) / (high - low)


def work_every_slider(frame):
    frame.scroll_into_view_if_needed()
    assert frame.bounding_box()["height"] < 590, "too tall for a notebook in a 1280×720 window"
    assert not frame.evaluate(CUT_OFF)
    for slider in frame.locator(".widget-hslider").all():
        handle = slider.get_by_role("slider", name=slider.locator(".widget-label").inner_text())
        key = "ArrowLeft" if position(handle) > 0.5 else "ArrowRight"
        changes(frame, lambda handle=handle, key=key: handle.press(key))
    at_rest(frame)
    changes(frame, frame.get_by_role("button", name="Reset").click)


@pytest.mark.parametrize("path", LESSONS[1:], ids=lambda path: path.stem)
def test_a_lesson_saved_and_live(browser, server, path):
    cells = nbformat.read(path, 4).cells
    pictures = sum("image/png" in o.get("data", {}) for c in cells for o in c.get("outputs", []))
    live = sum(c.source.startswith("explorers.") and "YourData" not in c.source for c in cells)
    with Notebook(browser, server, path.name) as notebook:
        expect(notebook.page.locator(".jp-OutputArea-output img")).to_have_count(pictures)
        notebook.run_all()
        drawn = notebook.explorers.filter(has=notebook.page.locator(".gen-svg"))
        expect(drawn).to_have_count(live)
        for frame in drawn.all():
            work_every_slider(frame)
        assert not notebook.errors
        assert not serious_faults(notebook.page)

"""From a key press or a drag to a new picture, in JupyterLab and Chromium, for lesson 2."""

import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import nbformat

from benchmarks.measure import ROOT, against, header, row
from classroom.refresh import METADATA
from helpers.explorers import UCurve
from tests.browser.lab import Notebook, chromium, jupyterlab

SETUP = f"%cd -q {ROOT}\nfrom benchmarks import peers\nfrom helpers.explorers import UCurve\n"
WAYS = {
    "ours": "UCurve()",
    "interact": "peers.with_interact(UCurve(), 'sample_size')",
    "ipympl": "peers.with_ipympl(UCurve(), 'sample_size')",
}
# A picture has arrived when an <img> has loaded it, a canvas has it, or our SVG is laid out.
WATCH = """() => {
    window.arrivals = [];
    const note = () => arrivals.push(performance.now());
    document.addEventListener("load", event => event.target.tagName === "IMG" && note(), true);
    for (const canvas of document.querySelectorAll(".gen-canvas"))
        new MutationObserver(() => note(canvas.getBoundingClientRect()))
            .observe(canvas, {childList: true});
    const context = CanvasRenderingContext2D.prototype, draw = context.drawImage;
    context.drawImage = function (source, ...rest) {
        if (source instanceof HTMLImageElement) note();
        return draw.call(this, source, ...rest);
    };
    for (const kind of ["keydown", "mouseup"])
        addEventListener(kind, () => window.acted = performance.now(), true);
}"""


def key_step(page: Any) -> float:
    page.evaluate("arrivals.length = 0")
    page.keyboard.press("ArrowRight")
    page.wait_for_timeout(700)  # asking any sooner would take time from what we measure
    page.wait_for_function("() => arrivals.length")
    return page.evaluate("arrivals[0] - acted")


def drag(page: Any, slider: Any, direction: int) -> tuple[int, float]:
    """The pictures that arrive during a one-second drag, and the wait for the last one."""
    handle, track = (slider.locator(part).bounding_box() for part in (".noUi-handle", ".noUi-base"))
    x, y = handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2
    end = track["x"] + track["width"] * (0.5 + 0.42 * direction)
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate("arrivals.length = 0")
    start = time.perf_counter()
    while (done := time.perf_counter() - start) < 1:
        page.mouse.move(x + done * (end - x), y)
        time.sleep(0.005)
    page.mouse.up()
    page.wait_for_timeout(3000)
    frames, lag = page.evaluate(
        "[arrivals.filter(t => t <= acted).length, arrivals.at(-1) - acted]"
    )
    return frames, max(lag, 0)


def measure(notebook: Notebook, way: str) -> list[float]:
    page = notebook.page
    notebook.run_all()
    slider = page.locator(".widget-hslider").nth(int(way == "ours"))
    slider.locator(".noUi-handle").focus()
    page.wait_for_timeout(3000)
    page.evaluate(WATCH)
    step, drags = median(key_step(page) for _ in range(15)), []
    for direction in (1, -1, 1, -1, 1):
        drags.append(drag(page, slider, direction))
        if way == "ours":
            expected = UCurve(sample_size=int(slider.locator(".widget-readout").inner_text()))
            assert page.locator(".gen-readout").inner_text() == expected.readout, "a stale picture"
    return [step, *map(median, zip(*drags, strict=True))]


def main() -> None:
    results = {}
    header("Way", "Key press to picture, ms", "Pictures in a 1 s drag", "Wait after it, ms")
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        jupyterlab(Path(folder)) as server,
    ):
        for way, code in WAYS.items():
            cells = [nbformat.v4.new_code_cell(SETUP + code)]
            notebook = nbformat.v4.new_notebook(cells=cells, metadata=METADATA)
            nbformat.write(notebook, Path(folder) / f"{way}.ipynb")
            with Notebook(browser, server, f"{way}.ipynb", device_scale_factor=2) as opened:
                results[way] = measure(opened, way)
            row(way, *(f"{value:.0f}" for value in results[way]))
    for peer, target in [("interact", 0.14), ("ipympl", 0.6)]:
        ratio = results["ours"][0] / results[peer][0]
        print(f"\nA step takes {ratio:.2f} of {peer}'s time ({against(ratio, target)}).", end="")
    frames = results["ours"][1] / max(results["interact"][1], 1)
    print(f"\nA drag shows {frames:.1f} times interact's pictures ({against(frames, 3, False)}).")


if __name__ == "__main__":
    main()
